// The game content that a program offers. Scenario files and replays name their mode, and the
// engine finds it here, since it knows no game of its own.
#pragma once

#include <array>
#include <cstddef>
#include <deque>
#include <filesystem>
#include <string_view>
#include <utility>
#include <vector>

#include "tickmarch/server/game/rules/rules_file.h"
#include "tickmarch/server/mode.h"

namespace tickmarch::server {

inline constexpr std::size_t kMaxOwnKinds = 256;  // of a mode's orders, and again of its notices
inline constexpr std::size_t kMaxFields = 32;     // of a unit, and again of a player

// The built-in kinds, indexed by sim::OrderKind and by game::EventKind. A mode cannot take these.
inline constexpr std::array<std::string_view, 7> kOrderNames = {
    "move", "stop", "hold", "patrol", "follow", "formation", "surrender"};
inline constexpr std::array<std::string_view, 3> kEventNames = {"arrived", "gave_up", "removed"};
inline constexpr std::array<std::string_view, 1> kEffectNames = {"reveal"};

class ModeRegistry {
 public:
  // The defaults are for a scenario that names no mode, or no rules.
  ModeRegistry(game::ModeInfo default_mode, SharedRules default_rules)
      : modes_{std::move(default_mode)}, default_rules_(std::move(default_rules)) {}

  // Refuses a name that is taken, and anything past the limits.
  Result<void> add(game::ModeInfo mode);
  // The error lists the known modes. Both results last as long as the registry.
  Result<const game::ModeInfo*> find(std::string_view name) const;
  std::vector<std::string_view> names() const;

  const game::ModeInfo& default_mode() const { return modes_.front(); }
  const SharedRules& default_rules() const { return default_rules_; }
  // As load_rules(), but an empty path gives the default rules.
  Result<SharedRules> rules_in(const std::filesystem::path& file) const;

 private:
  std::deque<game::ModeInfo> modes_;
  SharedRules default_rules_;
};

}  // namespace tickmarch::server
