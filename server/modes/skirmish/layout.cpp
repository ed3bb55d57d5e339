#include "tickmarch/server/modes/skirmish/layout.h"

#include <algorithm>
#include <functional>

namespace tickmarch::skirmish {
namespace {

constexpr const char *kUpgradesField = "upgrades", *kCarryingField = "carrying",
                     *kReadyAtField = "ready_at", *kFactionChoice = "faction";

template <class NameOf = std::identity>
int index_named(const auto& list, std::string_view name, NameOf name_of = {}) {
  return static_cast<int>(std::ranges::find(list, name, name_of) - list.begin());
}

}  // namespace

void add_what_rules_define(game::ModeInfo& mode, const game::Rules& rules) {
  for (const game::Ability& ability : rules.abilities) mode.orders.push_back(ability.name);
  mode.player_fields.insert(mode.player_fields.end(), rules.resources.begin() + 1,
                            rules.resources.end());
  if (!rules.upgrades.empty()) mode.player_fields.emplace_back(kUpgradesField);
  if (rules.resources.size() > 1) mode.unit_fields.push_back({kCarryingField});
  if (!rules.abilities.empty()) mode.unit_fields.push_back({.name = kReadyAtField, .secret = true});
  if (rules.factions.empty()) return;
  game::Choice& choice = mode.choices.emplace_back(game::Choice{kFactionChoice});
  for (const game::Faction& faction : rules.factions) choice.options.push_back(faction.name);
}

Layout::Layout(const game::Rules& rules, const game::ModeInfo& mode)
    : rules_(&rules),
      first_ability_(rules.abilities.empty() ? 0
                                             : index_named(mode.orders, rules.abilities[0].name)),
      second_resource_(
          rules.resources.size() > 1 ? index_named(mode.player_fields, rules.resources[1]) : 0),
      upgrades_(index_named(mode.player_fields, kUpgradesField)),
      carrying_(index_named(mode.unit_fields, kCarryingField, &game::Field::name)),
      ready_at_(index_named(mode.unit_fields, kReadyAtField, &game::Field::name)),
      faction_(index_named(mode.choices, kFactionChoice, &game::Choice::name)) {}

}  // namespace tickmarch::skirmish
