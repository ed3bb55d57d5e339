// A small match that a seed decides, with values at the ends of their ranges as often as between.
#pragma once

#include "tickmarch/maps/random.h"
#include "tickmarch/server/game/simulation.h"

namespace tickmarch::server {

// The seed's four lowest bits choose the skirmish, the navmesh, fog and a mode that meddles.
std::shared_ptr<const Scenario> random_scenario(std::uint64_t seed);
// Some of its orders are invalid, and some come in bursts that fill a queue or empty a purse.
sim::TickInput random_input(const Simulation& match, Random& random);

}  // namespace tickmarch::server
