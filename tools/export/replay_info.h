#pragma once

#include <string>

#include "tickmarch/server/game/replay/replay.h"

namespace tickmarch::tools {

// The map, the players, the length and the result: a line for each fact, or one JSON object.
std::string replay_info_text(const server::Replay& replay, bool as_json);

}  // namespace tickmarch::tools
