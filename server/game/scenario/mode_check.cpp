#include "tickmarch/server/game/scenario/mode_check.h"

#include <fmt/core.h>

#include <array>
#include <set>

#include "tickmarch/maps/formats/text.h"
#include "tickmarch/server/game/scenario/mode_registry.h"
#include "tickmarch/server/game/text/names.h"

namespace tickmarch::server {

Result<void> check_names(const char* what, const std::vector<std::string>& names, std::size_t most,
                         std::span<const std::string_view> taken) {
  if (names.size() > most) return fail(fmt::format("it has more than {} {}s", most, what));
  std::set<std::string_view> known(taken.begin(), taken.end());
  for (const std::string& name : names) {
    if (!is_plain_name(name))
      return fail(fmt::format("the {} {} must be {}", what, maps::quote(name), kPlainNameRule));
    if (!known.insert(name).second)
      return fail(fmt::format("the {} {} is taken", what, maps::quote(name)));
  }
  return {};
}

Result<void> check_lists(const game::ModeInfo& mode) {
  constexpr std::size_t kMaxChoices = 8, kMaxOptions = 32;
  constexpr std::array<std::string_view, 2> kResultKeys = {"player", "team"};
  const auto names_of = [](const auto& list) {
    std::vector<std::string> names;
    names.reserve(list.size());
    for (const auto& item : list) names.push_back(item.name);
    return names;
  };
  for (const Result<void>& valid :
       {check_names("order", mode.orders, kMaxOwnKinds, kOrderNames),
        check_names("notice", mode.notices, kMaxOwnKinds, kEventNames),
        check_names("effect", mode.effects, kMaxOwnKinds, kEffectNames),
        check_names("unit field", names_of(mode.unit_fields), kMaxFields),
        check_names("player field", mode.player_fields, kMaxFields, kResultKeys),
        check_names("side", mode.sides, sim::kMaxPlayers - 1),
        check_names("choice", names_of(mode.choices), kMaxChoices)}) {
    if (!valid) return valid;
  }
  for (const game::Choice& choice : mode.choices) {
    if (choice.options.empty())
      return fail("the choice " + maps::quote(choice.name) + " has no options");
    if (Result<void> valid = check_names("option", choice.options, kMaxOptions); !valid)
      return valid;
  }
  return {};
}

}  // namespace tickmarch::server
