#include "tickmarch/server/game/scenario/mode_registry.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <deque>
#include <set>

#include "tickmarch/maps/formats/text.h"
#include "tickmarch/net/types.h"
#include "tickmarch/server/modes/skirmish/skirmish.h"

namespace tickmarch::server {
namespace {

constexpr std::size_t kMostKinds = 256;  // of orders, and again of notices

// Units move as they are told, and nothing else happens.
game::ModeInfo sandbox_mode() {
  return {.name = "sandbox", .make = [] { return std::make_unique<game::Mode>(); }, .lobby = false};
}

std::deque<game::ModeInfo>& modes() {
  static std::deque<game::ModeInfo> known{sandbox_mode(), skirmish_mode()};
  return known;
}

// Names become flags' values, JSON keys and CSV headers.
Result<void> check_names(const char* what, const std::vector<std::string>& names, std::size_t most,
                         std::set<std::string> taken = {}) {
  if (names.size() > most) return fail(fmt::format("it has more than {} {}s", most, what));
  for (const std::string& name : names) {
    const bool plain =
        !name.empty() && name.size() <= net::kMaxNameBytes && name[0] >= 'a' &&
        name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-") == std::string::npos;
    if (!plain) {
      return fail(
          fmt::format("the {} {} must be a small letter and then up to {} of a-z, 0-9, _ and -",
                      what, maps::quote(name), net::kMaxNameBytes - 1));
    }
    if (!taken.insert(name).second)
      return fail(fmt::format("the {} {} is taken", what, maps::quote(name)));
  }
  return {};
}

Result<void> check(const game::ModeInfo& mode) {
  if (!mode.make) return fail("it has no make()");
  const std::vector<std::string> known = mode_names();
  std::vector<std::string> fields;
  fields.reserve(mode.unit_fields.size());
  for (const game::Field& field : mode.unit_fields) fields.push_back(field.name);
  for (const Result<void>& valid :
       {check_names("name", {mode.name}, 1, {known.begin(), known.end()}),
        check_names("order", mode.orders, kMostKinds,
                    {"move", "stop", "hold", "patrol", "follow", "formation", "surrender"}),
        check_names("notice", mode.notices, kMostKinds, {"arrived", "gave_up", "removed"}),
        check_names("unit field", fields, net::kMaxFields),
        check_names("player field", mode.player_fields, net::kMaxFields, {"player", "team"})}) {
    if (!valid) return valid;
  }
  return {};
}

}  // namespace

Result<void> add_mode(game::ModeInfo mode) {
  if (const Result<void> valid = check(mode); !valid) {
    return fail(fmt::format("the mode {}: {}", maps::quote(mode.name), valid.error()));
  }
  modes().push_back(std::move(mode));
  return {};
}

Result<const game::ModeInfo*> find_mode(std::string_view name) {
  const auto found = std::ranges::find(modes(), name, &game::ModeInfo::name);
  if (found != modes().end()) return &*found;
  return fail(fmt::format("this program has no mode {}, only {}", maps::quote(name),
                          fmt::join(mode_names(), ", ")));
}

std::vector<std::string> mode_names() {
  std::vector<std::string> names;
  for (const game::ModeInfo& mode : modes()) names.push_back(mode.name);
  return names;
}

}  // namespace tickmarch::server
