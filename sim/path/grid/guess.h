#pragma once

#include "tickmarch/sim/path/grid/nearest_node.h"

namespace tickmarch::sim::grid {

// A point a few cells along the likely route, in a straight line from `from`. It looks two chunks
// ahead and trusts the landmarks for the rest.
Vec2 guess(const GridProfile& profile, Vec2 from, Vec2 goal);

}  // namespace tickmarch::sim::grid
