#include "tickmarch/server/game/scenario/mode_registry.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "tickmarch/maps/formats/text.h"
#include "tickmarch/server/game/scenario/mode_check.h"

namespace tickmarch::server {
namespace {

Result<void> check_mode(const game::ModeInfo& mode, const std::vector<std::string_view>& known) {
  if (!mode.make) return fail("it has no make()");
  return check_names("name", {mode.name}, 1, known).and_then([&] { return check_lists(mode); });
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
