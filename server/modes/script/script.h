// Game modes in Lua. See docs/lua.md.
//
// sandbox/ is a metered, deterministic Lua that knows nothing of the game, and api/ is what a
// script can call. The files here load a script, and run it as a Mode.
#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "tickmarch/server/game/scenario/mode_registry.h"
#include "tickmarch/server/modes/script/sandbox/limits.h"

namespace tickmarch::script {

struct Options {
  server::ScriptPrinter print;  // its lines are "FILE:LINE: text", made printable
  Limits limits;
  // Told as the script begins and ends each stretch of work, for a caller that has a clock.
  std::function<void(bool is_running)> watch;
};

// Each runs the script once, for its table. An error begins with the file, and the line if it has
// one. The names that the mode declares are left for the registry to check.
Result<game::ModeInfo> load_mode(const std::filesystem::path& file, const Options& options = {});
// From ModeInfo::script and the mode's name, as a replay has them. It reads no file and is silent.
Result<game::ModeInfo> load_recorded_mode(const game::ModeInfo& recorded,
                                          const Limits& limits = Limits().for_replay());

// The API as a file for the Lua language server.
std::string annotations();

}  // namespace tickmarch::script
