#include "tickmarch/server/game/scenario/mode_registry.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "tickmarch/maps/formats/text.h"
#include "tickmarch/server/game/rules/unit_types.h"

namespace tickmarch::server {
namespace {

// Names become flags' values, JSON keys and CSV headers.
Result<void> check_names(const char* what, const std::vector<std::string>& names, std::size_t most,
                         std::set<std::string_view> taken = {}) {
  if (names.size() > most) return fail(fmt::format("it has more than {} {}s", most, what));
  for (const std::string& name : names) {
    const bool plain =
        !name.empty() && name.size() <= kMaxNameBytes && name[0] >= 'a' &&
        name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-") == std::string::npos;
    if (!plain) {
      return fail(
          fmt::format("the {} {} must be a small letter and then up to {} of a-z, 0-9, _ and -",
                      what, maps::quote(name), kMaxNameBytes - 1));
    }
    if (!taken.insert(name).second)
      return fail(fmt::format("the {} {} is taken", what, maps::quote(name)));
  }
  return {};
}

Result<void> check_mode(const game::ModeInfo& mode, const std::vector<std::string_view>& known) {
  if (!mode.make) return fail("it has no make()");
  std::vector<std::string> fields;
  fields.reserve(mode.unit_fields.size());
  for (const game::Field& field : mode.unit_fields) fields.push_back(field.name);
  for (const Result<void>& valid :
       {check_names("name", {mode.name}, 1, {known.begin(), known.end()}),
        check_names("order", mode.orders, kMaxOwnKinds, {kOrderNames.begin(), kOrderNames.end()}),
        check_names("notice", mode.notices, kMaxOwnKinds, {kEventNames.begin(), kEventNames.end()}),
        check_names("unit field", fields, kMaxFields),
        check_names("player field", mode.player_fields, kMaxFields, {"player", "team"})}) {
    if (!valid) return valid;
  }
  return {};
}

}  // namespace

Result<void> ModeRegistry::add(game::ModeInfo mode) {
  if (const Result<void> valid = check_mode(mode, names()); !valid) {
    return fail(fmt::format("the mode {}: {}", maps::quote(mode.name), valid.error()));
  }
  modes_.push_back(std::move(mode));
  return {};
}

Result<const game::ModeInfo*> ModeRegistry::find(std::string_view name) const {
  const auto found = std::ranges::find(modes_, name, &game::ModeInfo::name);
  if (found != modes_.end()) return &*found;
  return fail(fmt::format("this program has no mode {}, only {}", maps::quote(name),
                          fmt::join(names(), ", ")));
}

std::vector<std::string_view> ModeRegistry::names() const {
  std::vector<std::string_view> names;
  names.reserve(modes_.size());
  for (const game::ModeInfo& mode : modes_) names.emplace_back(mode.name);
  return names;
}

Result<SharedRules> ModeRegistry::rules_in(const std::filesystem::path& file) const {
  return file.empty() ? default_rules_ : load_rules(file);
}

}  // namespace tickmarch::server
