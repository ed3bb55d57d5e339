// The question and the answer of the path query nearest_goal(). Lengths are in 1/1024 of a cell.
#pragma once

#include <cstddef>
#include <cstdint>

#include "tickmarch/maps/geometry.h"

namespace tickmarch::sim {

// The places whose distance from a box lies in a range, such as those from which a unit can dig a
// mine or fire at a foe. The box may be a point, and the unit need not be able to enter it. A place
// may be above or below it by `max_distance` and two cells more.
struct Goal {
  Vec2 low, high;  // the box's corners
  Coord height = 0;
  Coord min_distance = 0, max_distance = 0;
};

enum class GoalStatus : std::uint8_t {
  Found,
  Unreachable,  // no goal can be reached for the cost
  Unknown,      // the work ran out, or the nav graph is being repaired
};

// Unless a goal was found, this names the one that is nearest in a straight line.
struct NearestGoal {
  GoalStatus status = GoalStatus::Unreachable;
  std::size_t index = 0;
  Place place;            // where the walk reaches the goal
  std::int64_t cost = 0;  // of the walk; a cell of plain ground costs kCell
  std::int64_t work = 0;  // that searching took, in the units of the path budget
};

}  // namespace tickmarch::sim
