// Between the simulation's types and the network's, which do not know each other.
#pragma once

#include "tickmarch/net/types.h"
#include "tickmarch/server/game/scenario/scenario.h"
#include "tickmarch/server/mode.h"

namespace tickmarch::server {

net::Order to_wire(sim::Order order);
net::Area to_wire(CellRect cells);
// The players have their teams, but no names.
net::MatchInfo match_info(const Scenario& scenario, const game::ModeInfo& mode, int player_count);

}  // namespace tickmarch::server
