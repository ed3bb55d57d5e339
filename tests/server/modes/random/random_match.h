// A small match that a seed decides, with values at the ends of their ranges as often as between.
#pragma once

#include "tickmarch/maps/random.h"
#include "tickmarch/server/game/simulation.h"

namespace tickmarch::server {

// The seed's three lowest bits choose the skirmish, the navmesh and fog.
std::shared_ptr<const Scenario> random_scenario(std::uint64_t seed);
// Only orders that the match accepts.
sim::TickInput random_input(const Simulation& match, Random& random);

}  // namespace tickmarch::server
