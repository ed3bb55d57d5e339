// Between the simulation's types and the network's, which do not know each other.
#pragma once

#include "tickmarch/net/types.h"
#include "tickmarch/server/scenario/scenario.h"

namespace tickmarch::server {

net::Order to_wire(sim::Order order);
// An error is the reason, in words for the player.
Result<sim::Order> from_wire(net::Order order, sim::PlayerId player);

net::Area to_wire(CellRect cells);
net::MatchInfo match_info(const Scenario& scenario);

}  // namespace tickmarch::server
