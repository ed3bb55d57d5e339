#include "tickmarch/sim/stuck/stuck_recovery.h"

#include <algorithm>

namespace tickmarch::sim {

bool StuckRecovery::corridor_ends_at_goal(UnitId unit) const {
  return follower.corridor(unit)->asked_goal() == orders.goal_of(unit);
}

bool StuckRecovery::in_a_queue(UnitId unit) const {
  return orders.group_of(unit).member_count > 1 &&
         detector.in_a_queue(unit, orders.current(unit).group, now);
}

// Whether the unit has been pushed onto ground that costs much more than its route's.
bool StuckRecovery::on_costly_ground(UnitId unit) const {
  const int factor = mover.ground_factor(unit);
  return factor > 1 &&
         factor * kCell >
             follower.corridor(unit)->portal(follower.state(unit).cursor).leg_price * 3 / 2;
}

// The distance from its goal within which a plain move promises to leave a unit.
Coord StuckRecovery::gathering_radius(UnitId unit) const {
  return kCell * 3 / 2 +
         2 * isqrt(orders.group_of(unit).member_count * squared(units.body(unit).radius));
}

Coord StuckRecovery::settling_radius(UnitId unit) const {
  return gathering_radius(unit) * tuning.settle_sixteenths / 16;
}

// To the end of its corridor, which is the middle of its crowd.
Coord StuckRecovery::walk_to_end(UnitId unit) const {
  return follower.state(unit).corner == CornerKind::End
             ? distance(units.at(unit), follower.corridor(unit)->end().at)
             : mover.distance_to_go(unit);
}

// While its group still comes in, a unit may stop only as far out as those that have arrived could
// fill. Any further out, it would block the way for the rest.
bool StuckRecovery::is_near_enough(UnitId unit) const {
  const Coord filled =
      crowd_radius(orders.group_of(unit).arrived_area) * 3 / 2 + 4 * units.body(unit).radius;
  const Coord settling = settling_radius(unit);
  return corridor_ends_at_goal(unit) &&
         walk_to_end(unit) <= (in_a_queue(unit) ? std::min(filled, settling) : settling);
}

// A unit stops when it meets one of its group that has arrived, unless that would leave a tail.
bool StuckRecovery::joins_crowd(UnitId unit, UnitId other) const {
  const OrderGroup& group = orders.group_of(unit);
  if (detector.stalled_for(unit, tuning.long_settle_ms) && !in_a_queue(unit)) return true;
  if (!corridor_ends_at_goal(unit)) return false;
  if (detector.stalled_ticks()[unit] != 0 && is_near_enough(unit)) return true;
  const Coord radius = units.body(unit).radius, walk = walk_to_end(unit);
  // A heavy unit stops early, or it would plough its way in.
  if (!mover.can_push(other, unit)) return walk <= settling_radius(unit);
  if (orders.current(unit).has_formation_slot && follower.state(unit).corner == CornerKind::End) {
    return mover.distance_to_go(unit) <= 4 * radius;
  }
  // With no formation slot, it joins a crowd that grows from the middle.
  const Coord near = group.kind == OrderKind::Follow ? orders.following_distance(unit) : 2 * radius;
  return walk <= crowd_radius(group.arrived_area) + near;
}

// Separate orders to nearly one spot cannot all be met, so their units need not fight over it.
bool StuckRecovery::shares_goal_with(UnitId unit, UnitId other) const {
  return units.player[other] == units.player[unit] &&
         follower.state(unit).corner == CornerKind::End && detector.stalled_ticks()[unit] != 0 &&
         orders.group_of(unit).member_count == 1 &&
         within(orders.group_of(unit).goal.at, orders.group_of(other).goal.at,
                gathering_radius(unit));
}

void StuckRecovery::bumped(UnitId unit, UnitId other) const {
  if (!follower.is_routed(unit)) return;
  const UnitOrder& order = orders.current(unit);
  if (orders.current(other).arrived && !orders.passes_through(unit) &&
      orders.group_of(unit).kind != OrderKind::Formation) {
    const bool of_its_group = orders.current(other).group == order.group;
    if (of_its_group ? joins_crowd(unit, other) : shares_goal_with(unit, other)) {
      return follower.finish(unit, FollowEvent::Kind::Arrived);
    }
    // It goes round the crowd, to where that is thinner.
    if (of_its_group && order.width == 0) mover.veer(unit);
  }
  if (mover.can_push(unit, other)) return;
  const Coord touching = units.body(unit).radius + units.body(other).radius;
  if (follower.state(unit).corner == CornerKind::End &&
      within(mover.corner(unit), units.at(other), touching)) {
    return follower.finish(unit, FollowEvent::Kind::Arrived);  // its spot is taken
  }
  if (!detector.take_detour_turn(unit, order.group, now)) return;
  if (TraceEvent* event = trace.add(unit, TraceKind::HeldUp)) event->other = other;
  detours.ask(unit);
}

void StuckRecovery::check_progress(UnitId unit) const {
  using enum ProgressCheck::Verdict;
  if (!units.walking(unit) || !follower.is_routed(unit) || mover.ejecting(unit)) return;
  const OrderGroup& group = orders.group_of(unit);
  const auto [verdict, held_up] = detector.check(unit,
                                                 {.group = orders.current(unit).group,
                                                  .alone = group.member_count == 1,
                                                  .to_go = mover.distance_to_go(unit),
                                                  .free_pace = mover.free_pace(unit),
                                                  .toward_goal = corridor_ends_at_goal(unit),
                                                  .giving_way = mover.giving_way(unit),
                                                  .turning = mover.turning(unit)},
                                                 now);
  // It may have been pushed past its corner or out of sight of it, or another may stand on it.
  if (held_up || on_costly_ground(unit)) {
    const Body& body = units.body(unit);
    follower.disturb(unit, held_up && follower.state(unit).corner != CornerKind::End &&
                               within(units.at(unit), mover.corner(unit), body.radius + body.step));
  }
  if (verdict == NewBest) {
    mover.allow_escape(unit);
    follower.made_progress(unit);
  }
  if (verdict < Stalled) return;

  if (mover.giving_way(unit)) trace.add(unit, TraceKind::GaveWay);
  const int settle_ms =
      group.kind == OrderKind::Formation ? tuning.long_settle_ms : tuning.settle_ms;
  if (detector.stalled_for(unit, settle_ms) && is_near_enough(unit)) {
    follower.finish(unit, FollowEvent::Kind::Arrived);
  } else if (verdict == GiveUp) {
    follower.finish(unit, FollowEvent::Kind::GaveUp);
  } else if (verdict != Stalled) {
    trace.add(unit, TraceKind::Stalled);
    verdict == TryDetour ? detours.ask(unit) : follower.retry(unit);
  }
}

}  // namespace tickmarch::sim
