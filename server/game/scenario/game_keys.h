// The keys of a scenario that say which game is played. These throw JsonError.
#pragma once

#include "tickmarch/server/game/scenario/scenario.h"
#include "tickmarch/server/game/text/json.h"
#include "tickmarch/server/mode.h"

namespace tickmarch::server {

// Reads the mode, the fog, the teams, the seed, and the types or the rules that give them.
const game::ModeInfo& read_game(const Json& root, const std::filesystem::path& folder,
                                Scenario& scenario);

std::filesystem::path file_named(const Json& name, const std::filesystem::path& folder);

}  // namespace tickmarch::server
