// Where in its group each unit of an order walks.
#pragma once

#include <span>
#include <vector>

#include "tickmarch/sim/orders/order_queues.h"

namespace tickmarch::sim {

struct Marcher {
  UnitId unit;
  Coord radius;
  Vec2 offset;  // from the middle of the group, when the order begins
  UnitOrder assignment;
};

struct MarchPlan {
  Vec2 setting_out, arriving;  // directions
  Vec2 goal, origin;
};

// Lanes keep the units side by side in the order that they stand in, so that an army does not
// string out into a file. `radius` is that of the group when packed. Reorders the group.
void assign_lanes(std::span<Marcher> group, const MarchPlan& plan, Coord radius);

// Where a unit stands, from the middle of a round crowd. The first to come go to the far side, so
// that nobody has to push through.
Vec2 place_in_crowd(Coord radius, Vec2 arriving, int lane, std::int64_t area_before,
                    std::int64_t area);

// Ranks about twice as wide as deep, in a block for each size of unit, the largest at the back.
// Each unit gets the place in them, and then the final post, that takes the least crossing of
// others. Reorders the group, and returns the formation's radius.
Coord assign_ranks(std::span<Marcher> group, const MarchPlan& plan, Vec2 facing);

}  // namespace tickmarch::sim
