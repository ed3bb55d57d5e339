// Where in its group each unit of an order walks.
#pragma once

#include <span>
#include <vector>

#include "tickmarch/sim/orders/tasks.h"

namespace tickmarch::sim {

struct Marcher {
  UnitId unit;
  Vec2 offset;  // from the middle of the group, when the order begins
  Assignment assignment;
};

// `setting_out` is the direction in which the group leaves. Lanes keep the units side by side in
// the order that they stand in, so that an army does not string out into a file.
void assign_lanes(std::span<Marcher> group, Vec2 setting_out, std::int64_t area);

struct FormationPlan {
  Vec2 setting_out, arriving, facing;  // directions
  Vec2 goal;
  Coord spacing;
};

// Ranks about twice as wide as deep. Each unit gets the place in them, and then the final post,
// that takes the least crossing of others. Reorders the group, and returns the formation's radius.
Coord assign_ranks(std::span<Marcher> group, const FormationPlan& plan);

}  // namespace tickmarch::sim
