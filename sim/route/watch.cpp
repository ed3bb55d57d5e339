#include <algorithm>

#include "tickmarch/sim/orders/orders.h"
#include "tickmarch/sim/route/routing.h"

namespace tickmarch::sim {
namespace {

constexpr Tick kLookEvery = 8;
constexpr int kGiveUpMs = 15'000;
// How much longer it waits while its group is getting on, or while it lets another by.
constexpr int kPatienceInAQueue = 20;
constexpr int kRetryMs = 5'000;
constexpr int kMostDetoursForNoGain = 6;

bool trail_ends_at_goal(const State& state, UnitId unit) {
  return state.corridors[state.journeys[unit].corridor].asked_goal() == state.goal_of(unit);
}

// The distance from its goal within which a plain move promises to leave a unit.
Coord gathering_radius(const State& state, UnitId unit) {
  return kCell * 3 / 2 +
         2 * isqrt(state.task_of(unit).member_count * squared(state.units.body(unit).radius));
}

void reached_corner(State& state, UnitId unit) {
  Journey& journey = state.journeys[unit];
  if (journey.aim == Aim::Guess || journey.aim == Aim::Nothing) {
    state.wanting_guesses.push_back(unit);
  } else if (journey.aim == Aim::End && is_routed(state, unit) && !passes_through(state, unit)) {
    end_journey(state, unit, Ending::Arrived);
  } else {
    journey.reached = true;
    want_corners(state, unit);
  }
}

// Whether its group is getting on, so that it only has to wait its turn.
bool in_a_queue(const State& state, UnitId unit) {
  const OrderGroup& task = state.task_of(unit);
  return task.member_count > 1 && state.journeys[unit].detours <= kMostDetoursForNoGain / 2 &&
         state.tick - task.progress_tick < state.ticks_in(3000);
}

Coord walk_to_end(const State& state, UnitId unit) {
  const Journey& journey = state.journeys[unit];
  return journey.aim == Aim::End
             ? distance(state.units.at(unit), state.corridors[journey.corridor].end().at)
             : state.mover.distance_to_go(unit);
}

// Stopping further out than those who have arrived could fill would block the way for the rest.
bool is_near_enough(const State& state, UnitId unit) {
  const Coord filled =
      crowd_radius(state.task_of(unit).arrived_area) * 3 / 2 + 4 * state.units.body(unit).radius;
  const Coord promised = gathering_radius(state, unit) * 13 / 16;
  return trail_ends_at_goal(state, unit) &&
         walk_to_end(state, unit) <=
             (in_a_queue(state, unit) ? std::min(filled, promised) : promised);
}

// A unit stops when it meets one of its group that has arrived, unless that would leave a tail.
bool joins_crowd(const State& state, UnitId unit, UnitId other) {
  const OrderGroup& task = state.task_of(unit);
  const Journey& journey = state.journeys[unit];
  if (journey.stalled_ticks >= state.ticks_in(4000) && !in_a_queue(state, unit)) return true;
  if (!trail_ends_at_goal(state, unit)) return false;
  if (journey.stalled_ticks != 0 && is_near_enough(state, unit)) return true;
  const Coord radius = state.units.body(unit).radius, walk = walk_to_end(state, unit);
  // A heavy unit would plough its way in.
  if (!state.mover.can_push(other, unit)) return walk <= gathering_radius(state, unit) * 13 / 16;
  if (state.tasks.current(unit).has_post != 0 && journey.aim == Aim::End) {
    return state.mover.distance_to_go(unit) <= 4 * radius;
  }
  // With no post, it joins a crowd that grows from the middle.
  const Coord near = task.kind == OrderKind::Follow ? following_distance(state, unit) : 2 * radius;
  return walk <= crowd_radius(task.arrived_area) + near;
}

// Separate orders to nearly one spot cannot all be met, and need not fight over it.
bool shares_goal_with(const State& state, UnitId unit, UnitId other) {
  return state.units.player[other] == state.units.player[unit] &&
         state.journeys[unit].aim == Aim::End && state.journeys[unit].stalled_ticks != 0 &&
         state.task_of(unit).member_count == 1 &&
         within(state.task_of(unit).goal.at, state.task_of(other).goal.at,
                gathering_radius(state, unit));
}

void bumped(State& state, UnitId unit, UnitId other) {
  if (!is_routed(state, unit)) return;
  if (state.tasks.arrived(other) && !passes_through(state, unit) &&
      state.task_of(unit).kind != OrderKind::Formation) {
    const bool of_its_group = state.tasks.current(other).task == state.tasks.current(unit).task;
    if (of_its_group ? joins_crowd(state, unit, other) : shares_goal_with(state, unit, other)) {
      return end_journey(state, unit, Ending::Arrived);
    }
    // Round the crowd, to where it is thinner.
    if (of_its_group && state.tasks.current(unit).width == 0) state.mover.veer(unit);
  }
  if (state.mover.can_push(unit, other)) return;
  const Coord touching = state.units.body(unit).radius + state.units.body(other).radius;
  if (state.journeys[unit].aim == Aim::End &&
      within(state.mover.corner(unit), state.units.at(other), touching)) {
    return end_journey(state, unit, Ending::Arrived);  // the spot is taken
  }
  OrderGroup& task = state.task_of(unit);
  if (state.journeys[unit].stalled_ticks >= state.ticks_in(400) &&
      state.tick >= task.next_detour_tick && state.journeys[unit].detours < kMostDetoursForNoGain) {
    task.next_detour_tick = state.tick + state.ticks_in(1500);
    if (TraceEvent* entry = state.note(unit, TraceKind::HeldUp)) entry->other = other;
    state.wanting_detours.push_back(unit);
  }
}

void made_progress(State& state, UnitId unit, Coord to_go, bool held_up) {
  Journey& journey = state.journeys[unit];
  journey.stalled_ticks = 0;
  const bool toward_goal = trail_ends_at_goal(state, unit);
  if (!held_up && (!toward_goal || to_go < journey.best_ever))
    state.task_of(unit).progress_tick = state.tick;
  // A unit can gain on each of many corridors and get nowhere, so only a new record restores hope.
  if (!toward_goal || to_go > journey.best_ever - kCell / 2) return;
  journey.best_ever = to_go;
  journey.despair = 0;
  state.mover.allow_escape(unit);
  journey.searches = journey.detours = 0;
}

void stalled(State& state, UnitId unit) {
  Journey& journey = state.journeys[unit];
  OrderGroup& task = state.task_of(unit);
  if (state.mover.giving_way(unit)) {
    task.progress_tick = state.tick;
    state.note(unit, TraceKind::GaveWay);
  }
  const bool turning = state.mover.turning(unit);
  const bool excused = in_a_queue(state, unit) || turning || state.mover.giving_way(unit);
  if (!turning) {
    journey.stalled_ticks =
        static_cast<std::uint16_t>(std::min<Tick>(journey.stalled_ticks + kLookEvery, UINT16_MAX));
  }
  const Tick retry_every = state.ticks_in(kRetryMs) * kPatienceInAQueue;
  const std::uint32_t retries_before = journey.despair / retry_every;
  // Once one of a group has given up, the rest soon do.
  journey.despair +=
      kLookEvery *
      (excused ? 1 : kPatienceInAQueue * (task.gave_up_tick > task.progress_tick ? 4 : 1));

  // One in formation tries longer for its own post.
  const int enough_ms = task.kind == OrderKind::Formation ? 4000 : 2000;
  if (is_near_enough(state, unit) && journey.stalled_ticks >= state.ticks_in(enough_ms)) {
    end_journey(state, unit, Ending::Arrived);
  } else if (journey.despair >= state.ticks_in(kGiveUpMs) * kPatienceInAQueue) {
    end_journey(state, unit, Ending::GaveUp);
  } else if (journey.despair / retry_every != retries_before) {
    state.note(unit, TraceKind::Stalled);
    // What is in the way may be others who are just as stuck, such as an enemy in a narrow lane.
    if (journey.detours >= kMostDetoursForNoGain / 2) return retry(state, unit);
    state.wanting_detours.push_back(unit);
  }
}

bool on_dear_ground(const State& state, UnitId unit) {
  const Journey& journey = state.journeys[unit];
  const int factor = state.mover.ground_factor(unit);
  return factor > 1 &&
         factor * kCell >
             state.corridors[journey.corridor].portal(journey.cursor).leg_price * 3 / 2;
}

void look_at(State& state, UnitId unit) {
  if (!state.units.walking(unit) || !is_routed(state, unit) || state.mover.buried(unit)) return;
  Journey& journey = state.journeys[unit];
  const Coord to_go = state.mover.distance_to_go(unit);
  const Coord free_walk = state.mover.free_pace(unit) * static_cast<Coord>(kLookEvery);
  const bool held_up = journey.last - to_go < free_walk / 2;
  journey.last = to_go;
  // It may have been pushed past its corner, or out of sight of it.
  if (held_up && journey.aim != Aim::End &&
      within(state.units.at(unit), state.mover.corner(unit),
             state.units.body(unit).radius + state.units.body(unit).step)) {
    journey.reached = true;  // or as near as it can, with another on the spot
  }
  if (held_up || on_dear_ground(state, unit)) want_corners(state, unit);
  if (journey.best == kFarAway) {
    journey.best = to_go;
  } else if (to_go <= journey.best - std::min(kCell / 4, free_walk / 2)) {
    journey.best = to_go;
    made_progress(state, unit, to_go, held_up);
  } else if (held_up) {
    stalled(state, unit);
  }
}

}  // namespace

bool is_routed(const State& state, UnitId unit) {
  const PathState path_state = state.units.path_state(unit);
  const Aim aim = state.journeys[unit].aim;
  return (path_state == PathState::ReadyToMove || path_state == PathState::NeedUpdate) &&
         aim != Aim::Nothing && aim != Aim::Guess;
}

void watch_walkers(State& state) {
  for (const Signal& signal : state.mover.signals()) {
    if (signal.kind == Signal::Kind::ReachedCorner) {
      reached_corner(state, signal.unit);
    } else {
      bumped(state, signal.unit, signal.other);
    }
  }
  state.mover.awake().for_each([&](UnitId unit) { look_at(state, unit); }, state.tick % kLookEvery,
                               kLookEvery);
}

}  // namespace tickmarch::sim
