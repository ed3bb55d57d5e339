// Where each unit of an order walks within its group, and where it stands at the end.
//
// A plain move gives its units lanes, side by side in the order in which they stand, so that an
// army does not string out into a file. A formation gives them places in ranks.
#pragma once

#include <span>
#include <utility>

#include "tickmarch/sim/orders/order_queues.h"

namespace tickmarch::sim {

// A unit that is being given an order.
struct Marcher {
  UnitId unit;
  const Body* body;
  Vec2 offset;  // from the middle of the group, when the order begins
  UnitOrder order;
};

// Fills in each marcher's order, and the group's direction, pace and radius. The group's kind,
// origin and goal must be set. `facing` is as in Order. Reorders the marchers.
void lay_out(const Navigator& navigator, Vec2 facing, OrderGroup& group,
             std::span<Marcher> marchers);

// A large crowd is cut into strips along its direction, and each fills by itself, so that it has no
// holes though the lanes arrive at different times. A unit takes the strip of its lane, or a near
// one that is much emptier. Returns the `lane` and the `area_before` for place_in_crowd().
std::pair<int, std::int64_t> take_place_in_strip(OrderGroup& group, int lane,
                                                 std::int64_t area_before);

// Where a unit stands, from the middle of a round crowd of that radius. `area_before` of the
// crowd's `area` has been given out already. The first to come go to the far side, so that nobody
// has to push through.
Vec2 place_in_crowd(Coord radius, Vec2 arriving, int lane, std::int64_t area_before,
                    std::int64_t area);

}  // namespace tickmarch::sim
