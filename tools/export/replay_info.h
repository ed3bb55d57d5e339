#pragma once

#include <string>

#include "tickmarch/server/game/replay/replay.h"

namespace tickmarch::tools {

// The report of `replay info`: the map, players, length and result, as lines of text or one JSON
// object.
std::string replay_info_text(const server::Replay& replay, bool as_json);

}  // namespace tickmarch::tools
