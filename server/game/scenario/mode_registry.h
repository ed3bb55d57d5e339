// The game content that a program offers. Scenario files and replays name their mode, and the
// engine finds it here, since it knows no game of its own.
#pragma once

#include <array>
#include <cstddef>
#include <deque>
#include <filesystem>
#include <functional>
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

// Where a mode is named, a name with this ending is the path of a script.
inline constexpr std::string_view kScriptEnding = ".lua";
inline constexpr const char* kNoScripts = "this program was built without Lua";

// Takes each line that a script prints. Matches call it from their own threads.
using ScriptPrinter = std::function<void(std::string_view)>;

// How a program makes modes of scripts. The engine itself runs none.
struct ScriptLoader {
  std::function<Result<game::ModeInfo>(const std::filesystem::path&, const ScriptPrinter&)>
      from_file;
  std::function<Result<game::ModeInfo>(const game::ModeInfo& recorded)> from_replay;
};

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

  void set_script_loader(ScriptLoader loader) { script_loader_ = std::move(loader); }
  void set_script_printer(ScriptPrinter print) { script_printer_ = std::move(print); }
  // As find(), but it also takes the path of a script, which it reads anew.
  Result<game::ModeInfo> open(const std::string& name_or_script) const;
  // The mode of a replay: that of its own script, or else the one of its name.
  Result<game::ModeInfo> open_recorded(const game::ModeInfo& recorded) const;

  const game::ModeInfo& default_mode() const { return modes_.front(); }
  const SharedRules& default_rules() const { return default_rules_; }
  // As load_rules(), but an empty path gives the default rules.
  Result<SharedRules> rules_in(const std::filesystem::path& file) const;
  // The same, but an empty path gives the mode's own rules, if it has any.
  Result<SharedRules> rules_for(const game::ModeInfo& mode,
                                const std::filesystem::path& file) const;

 private:
  std::deque<game::ModeInfo> modes_;
  SharedRules default_rules_;
  ScriptLoader script_loader_;
  ScriptPrinter script_printer_;
};

}  // namespace tickmarch::server
