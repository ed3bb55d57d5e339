#include <cstdlib>
#include <string>

#include "tickmarch/sim/orders/orders.h"

namespace tickmarch::sim {
namespace {

constexpr Coord kFurthest = maps::kMaxMapSide * kCell;

bool in_range(Coord value) { return value >= -kFurthest && value <= kFurthest; }

tl::unexpected<std::string> refuse(UnitId unit, const std::string& why) {
  return fail("unit " + std::to_string(unit) + " " + why);
}

Result<void> check_aim(const State& state, const Order& order) {
  switch (order.kind) {
    case OrderKind::Stop:
    case OrderKind::Hold:
      return {};
    case OrderKind::Follow:
      if (!state.units.exists(order.target)) return refuse(order.target, "does not exist");
      return {};
    case OrderKind::Formation:
      if (!in_range(order.facing.x) || !in_range(order.facing.y)) {
        return fail("the facing is longer than the largest map");
      }
      [[fallthrough]];
    case OrderKind::Move:
    case OrderKind::Patrol:
      if (state.terrain.contains(cell_of(order.to.at)) && in_range(order.to.height)) return {};
      return fail("the target is outside the map, which is " +
                  std::to_string(state.terrain.width()) + " by " +
                  std::to_string(state.terrain.height()) + " cells");
    case OrderKind::Surrender:
      break;
  }
  return fail("unknown kind of order " + std::to_string(static_cast<int>(order.kind)));
}

}  // namespace

Result<void> check_order(const State& state, const Order& order) {
  if (order.units.empty()) return fail("the order names no units");
  if (order.units.size() > kMaxUnits) {
    return fail("the order names more than " + std::to_string(kMaxUnits) + " units");
  }
  for (const UnitId unit : order.units) {
    if (!state.units.exists(unit)) return refuse(unit, "does not exist");
    if (state.units.player[unit] != order.player) {
      return refuse(unit, "belongs to player " + std::to_string(state.units.player[unit]));
    }
    if (!state.units.mobile(unit)) return fail("a structure cannot move");
    // These name no id, since a player under fog knows the unit by another.
    if (order.kind == OrderKind::Follow && unit == order.target) {
      return fail("a unit cannot follow itself");
    }
    if (order.queued && state.tasks.queued_count(unit) >= kMaxQueuedOrders) {
      return fail("a unit already has " + std::to_string(kMaxQueuedOrders) + " queued orders");
    }
  }
  return check_aim(state, order);
}

}  // namespace tickmarch::sim
