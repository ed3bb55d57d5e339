// Path smoothing by line of sight (string pulling): removes the corners of a route that a straight
// line can skip.
#pragma once

#include <cstdint>

#include "tickmarch/sim/path/grid/grid_collider.h"

namespace tickmarch::sim::grid {

// Makes points final until there are `wanted`, as Navigator::tighten() describes. A shortcut is
// taken only if the unit clears every wall and it costs no more than what it replaces. Smoothing
// stops at a leg of the rough route that is not walkable.
Work smooth(const GridCollider& collider, Route& route, std::uint32_t wanted);

}  // namespace tickmarch::sim::grid
