#pragma once

#include "tickmarch/sim/path/grid/nearest_node.h"

namespace tickmarch::sim::grid {

// For a unit that is waiting for its search: a point that it can walk straight to, probably along
// its route. This follows the landmarks greedily for a few steps, and does not search.
Vec2 guess(const GridProfile& profile, Vec2 from, Vec2 goal);

}  // namespace tickmarch::sim::grid
