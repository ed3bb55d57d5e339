// Describes a match as a client is told of it. A bot starts from the same description, so that it
// plays alike beside the simulation and behind a client.
#pragma once

#include "tickmarch/net/types.h"
#include "tickmarch/server/game/replay/contents.h"
#include "tickmarch/server/game/simulation.h"

namespace tickmarch::server {

// In both, the players have their teams but no names.
net::MatchInfo match_info(const Simulation& simulation);
net::MatchInfo match_info(const ReplayStart& start, const ModeRegistry& modes);

}  // namespace tickmarch::server
