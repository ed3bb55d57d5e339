#include "tickmarch/sim/orders/order_system.h"

#include <algorithm>
#include <string>

namespace tickmarch::sim {
namespace {

bool has_goal(OrderKind kind) { return kind != OrderKind::Stop && kind != OrderKind::Hold; }

bool fits_any_map(Coord value) {
  return value >= -maps::kMaxMapSide * kCell && value <= maps::kMaxMapSide * kCell;
}

}  // namespace

Result<void> OrderSystem::check(const Order& order) const {
  if (order.units.empty()) return fail("the order names no units");
  if (order.units.size() > kMaxUnits) {
    return fail("the order names more than " + std::to_string(kMaxUnits) + " units");
  }
  for (const UnitId unit : order.units) {
    if (Result<void> own = units_.check_can_be_sent(unit, order.player); !own) return own;
    // These name no id, since a player under fog knows the unit by another.
    if (order.kind == OrderKind::Follow && unit == order.target) {
      return fail("a unit cannot follow itself");
    }
    if (order.queued && order_count(unit) > kMaxQueuedOrders) {
      return fail("a unit already has " + std::to_string(kMaxQueuedOrders) + " queued orders");
    }
  }
  return check_target(order);
}

Result<void> OrderSystem::check_target(const Order& order) const {
  const maps::Terrain& map = setup_.map.terrain;
  switch (order.kind) {
    case OrderKind::Stop:
    case OrderKind::Hold:
      return {};
    case OrderKind::Follow:
      return units_.check_exists(order.target);
    case OrderKind::Formation:
      if (!fits_any_map(order.facing.x) || !fits_any_map(order.facing.y)) {
        return fail("the facing is longer than the largest map");
      }
      [[fallthrough]];
    case OrderKind::Move:
    case OrderKind::Patrol:
      if (map.contains(cell_of(order.to.at)) && fits_any_map(order.to.height)) return {};
      return fail("the target is outside the map, which is " + std::to_string(map.width()) +
                  " by " + std::to_string(map.height()) + " cells");
    case OrderKind::Surrender:
      break;
  }
  return fail("unknown kind of order " + std::to_string(static_cast<int>(order.kind)));
}

// Where the unit will be when the order begins.
Place OrderSystem::starting_place(const Order& order, UnitId unit) const {
  if (!order.queued || !must_wait(unit)) return units_.place(unit);
  const UnitOrder& before = queues_.last(unit);
  if (before.group == kNone) return units_.place(unit);
  const OrderGroup& group = queues_[before.group];
  if (group.kind == OrderKind::Formation) return {before.formation_slot, group.goal.height};
  // An order with no walk need not name a place, and then has (0, 0).
  const bool has_place = queues_.is_open_ended(before.group) && group.goal.at != Vec2{};
  return group.kind == OrderKind::Move || has_place ? group.goal : units_.place(unit);
}

// Puts the units in layout_, and returns the middle of their starting places.
Place OrderSystem::gather_marchers(const Order& order) {
  using Marcher = GroupLayout::Marcher;
  const std::span<Marcher> marchers = layout_.begin(order.units);
  for (Marcher& marcher : marchers) marcher.offset = starting_place(order, marcher.unit).at;
  const Vec2 middle = mean_of(marchers, [](const Marcher& marcher) { return marcher.offset; });
  const Vec2 middle_now =
      mean_of(marchers, [&](const Marcher& marcher) { return units_.at(marcher.unit); });
  for (Marcher& marcher : marchers) {
    // Units that will start from one shared waypoint pass it in the shape that they have now.
    marcher.offset =
        marcher.offset != middle ? marcher.offset - middle : units_.at(marcher.unit) - middle_now;
  }
  return {middle, starting_place(order, marchers.front().unit).height};
}

void OrderSystem::apply(const Order& order, const ModeOrder* mode_order) {
  give(order, mode_order, false);
}

void OrderSystem::divert(const Order& errand) {
  const UnitId unit = errand.units.front();
  if (is_current_under_way(unit) && queues_.mode_order(queues_.current(unit).group) != nullptr) {
    queues_.set_arrived(unit, false);
    queues_.push_front(unit, queues_.current(unit));
    queues_.set_diverted(unit, true);
  }
  give(errand, nullptr, queues_.diverted(unit));
}

void OrderSystem::give(const Order& order, const ModeOrder* mode_order, bool is_errand) {
  const Place middle = gather_marchers(order);
  const GroupId id = queues_.group_for(order, mode_order, setup_.team_of(order.player));
  OrderGroup& group = queues_[id];
  // The extra count keeps the group alive while its members leave it only to join it again.
  const std::span<const GroupLayout::Marcher> marchers = layout_.marchers();
  if (group.member_count++ == 0)
    events_.push_back({OrderEvent::Kind::NewGroup, marchers.front().unit, id});
  group.origin = middle;
  if (order.kind == OrderKind::Follow) group.goal = units_.place(order.target);
  if (has_goal(order.kind)) layout_.lay_out(graphs_.of(order.player), order.facing, group);

  const bool is_plain = mode_order == nullptr && !is_errand;
  for (const GroupLayout::Marcher& marcher : marchers) {
    const UnitId unit = marcher.unit;
    // Clicking again on the same spot changes nothing for a unit that is still on its way there.
    if (queues_.current(unit).group == id && has_order(unit) &&
        units_.path_state(unit) != PathState::Finish &&
        (is_errand || queues_.queued_count(unit) == 0)) {
      continue;
    }
    const UnitOrder part = layout_.order_of(marcher, id, group);
    const bool waits = order.queued && must_wait(unit);
    if (!waits && !is_errand) queues_.clear_queued(unit);
    if (is_plain && !waits) {
      unannounced_.reset(unit);
      queues_.replace_current(unit, part);
      move(unit);
      continue;
    }
    is_errand ? queues_.push_front(unit, part) : queues_.push_back(unit, part);
    if (waits) {
      events_.push_back({OrderEvent::Kind::Queued, unit});
    } else {
      is_errand ? advance_and_move(unit) : begin_next_order(unit);
    }
  }
  group.peak_area = std::max(group.peak_area, group.area);
  --group.member_count;
}

void OrderSystem::resume(UnitId unit) {
  if (!queues_.diverted(unit) || queues_.is_open_ended(queues_.queued(unit, 0).group)) return;
  queues_.set_diverted(unit, false);
  advance_and_move(unit);
}

void OrderSystem::end_order(UnitId unit, std::uint32_t index) {
  if (!is_current_under_way(unit)) {
    queues_.erase_queued(unit, index);
  } else if (index != 0) {
    queues_.erase_queued(unit, index - 1);
  }
  if (index != 0) return;
  queues_.set_diverted(unit, false);
  unannounced_.reset(unit);
  if (queues_.queued_count(unit) != 0) return begin_next_order(unit);
  // A unit that has arrived is left as it is, so that the rest of its group can gather round it.
  if (!queues_.current(unit).arrived || !ends_on_arrival(queues_.group_of(unit).kind)) {
    stand(unit, OrderEvent::Kind::Stand);
    queues_.drop_current(unit);
  }
  units_.fire(unit, PathEvent::Released);
}

void OrderSystem::clear(UnitId unit) {
  queues_.clear_queued(unit);
  queues_.drop_current(unit);
  unannounced_.reset(unit);
  units_.fire(unit, PathEvent::Ended);
  units_.fire(unit, PathEvent::Released);
}

void OrderSystem::regroup(UnitId unit, const std::function<void()>& change) {
  std::vector<GroupId> made;
  queues_.regroup(unit, change, made);
  for (const GroupId group : made) events_.push_back({OrderEvent::Kind::NewGroup, unit, group});
}

void OrderSystem::begin_next_order(UnitId unit) {
  const GroupId next = queues_.queued(unit, 0).group;
  unannounced_.assign(unit, queues_.mode_order(next) != nullptr);
  if (unannounced_.test(unit)) begun_.push_back(unit);
  queues_.is_open_ended(next) ? queues_.set_diverted(unit, true) : advance_and_move(unit);
}

void OrderSystem::advance_and_move(UnitId unit) {
  queues_.advance(unit);
  move(unit);
}

// Sets the unit walking or standing, as its current order says.
void OrderSystem::move(UnitId unit) {
  const OrderKind kind = queues_.group_of(unit).kind;
  if (has_goal(kind)) return set_out(unit, OrderEvent::Kind::Walk);
  stand(unit, kind == OrderKind::Hold ? OrderEvent::Kind::Hold : OrderEvent::Kind::Stand);
}

void OrderSystem::stand(UnitId unit, OrderEvent::Kind kind) {
  units_.fire(unit, PathEvent::Ended);
  events_.push_back({kind, unit});
  finished(unit, false);
}

void OrderSystem::set_out(UnitId unit, OrderEvent::Kind kind) {
  queues_.set_arrived(unit, false);
  units_.fire(unit, PathEvent::Ordered);
  events_.push_back({kind, unit});
}

void OrderSystem::finished(UnitId unit, bool arrived) {
  queues_.set_arrived(unit, arrived);
  finished_.push_back(unit);
}

void OrderSystem::begin_next_orders(Tick now) {
  // A stop finishes as soon as it begins, so the list can grow during this loop.
  for (std::size_t next = 0; next < finished_.size();) {
    const UnitId unit = finished_[next++];
    units_.fire(unit, PathEvent::Released);
    if (has_order(unit)) continue;  // it was given a new one meanwhile
    UnitOrder& order = queues_.current(unit);
    if (has_next(unit)) {
      begin_next_order(unit);
    } else if (!order.arrived) {
      queues_.drop_current(unit);
    } else if (queues_.group_of(unit).kind == OrderKind::Patrol) {
      // If the way back took no time, both ends are one place, and the patrol ends.
      if (order.returning && now - turned_tick_[unit] <= 1) continue;
      turned_tick_[unit] = now;
      order.returning = !order.returning;
      walk_again(unit);
    }
  }
  finished_.clear();
}

bool OrderSystem::busy(UnitId unit) const {
  if (!has_order(unit)) return false;
  if (units_.path_state(unit) != PathState::Finish || has_next(unit)) return true;
  return queues_.current(unit).arrived && queues_.group_of(unit).kind == OrderKind::Patrol;
}

// A follower that has caught up with its leader is at rest, but is still following.
bool OrderSystem::is_current_under_way(UnitId unit) const {
  if (queues_.diverted(unit) || queues_.current(unit).group == kNone) return false;
  return has_order(unit) ||
         (queues_.current(unit).arrived && queues_.group_of(unit).kind == OrderKind::Follow);
}

GroupId OrderSystem::order_at(UnitId unit, std::uint32_t index) const {
  if (!is_current_under_way(unit)) return queues_.queued(unit, index).group;
  return (index == 0 ? queues_.current(unit) : queues_.queued(unit, index - 1)).group;
}

UnitId OrderSystem::take_begun() {
  while (!begun_.empty()) {
    const UnitId unit = begun_.back();
    begun_.pop_back();
    if (!unannounced_.test(unit)) continue;
    unannounced_.reset(unit);
    return unit;
  }
  return kNone;
}

}  // namespace tickmarch::sim
