// Describes a match as a client is told of it. A bot starts from the same description, so that it
// plays alike beside the simulation and behind a client.
#pragma once

#include "tickmarch/net/types.h"
#include "tickmarch/server/game/replay/contents.h"
#include "tickmarch/server/game/simulation.h"

namespace tickmarch::server {

// In both, the seats have their teams but no names. The mode's sides follow them.
net::MatchInfo match_info(const Simulation& simulation);
net::MatchInfo match_info(const ReplayStart& start, const ModeRegistry& modes);

// Takes a row that is indexed by PlayerStatus, or an empty one for all zeros.
net::PlayerStatus player_status_of(std::span<const std::int32_t> row);

// The player is left for TeamView::translate() to set.
sim::Order from_wire(net::Order order);

}  // namespace tickmarch::server
