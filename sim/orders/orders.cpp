#include "tickmarch/sim/orders/orders.h"

#include <algorithm>

#include "tickmarch/sim/route/routing.h"

namespace tickmarch::sim {
namespace {

// Fewer find their own way side by side.
constexpr std::size_t kSmallestGroupWithLanes = 8;

bool has_destination(OrderKind kind) { return kind != OrderKind::Stop && kind != OrderKind::Hold; }

bool is_busy(const State& state, UnitId unit) {
  return state.units.path_state(unit) != PathState::WaitingForDestination;
}

// Which way a walk from one place to another leads at first.
Vec2 first_direction(const State& state, ProfileId profile, Place from, Place to) {
  constexpr int kGuesses = 5;
  constexpr Coord kFarEnough = 16 * kCell;
  Place reached = from;
  for (int i = 0; i < kGuesses && reached != to && within(from.at, reached.at, kFarEnough); ++i) {
    reached = state.navigator().guess(profile, reached, to);
  }
  const Vec2 way = reached.at != from.at ? reached.at - from.at : to.at - from.at;
  return way == Vec2{} ? Vec2{0, -kDirection} : with_length(way, kDirection);
}

// Where the unit will be when the order begins.
Place starting_place(const State& state, const Order& order, UnitId unit) {
  const UnitOrder& before = state.tasks.last(unit);
  if (!order.queued || !is_busy(state, unit) || before.task == kNone)
    return state.units.place(unit);
  const OrderGroup& task = state.tasks[before.task];
  if (task.kind == OrderKind::Formation) return {before.post, task.goal.height};
  return task.kind == OrderKind::Move ? task.goal : state.units.place(unit);
}

// Fills scratch.group, and returns the middle of it.
Place gather_group(State& state, const Order& order) {
  std::vector<UnitId>& ids = state.scratch.units;
  ids = order.units;
  if (!std::ranges::is_sorted(ids)) std::ranges::sort(ids);
  ids.erase(std::unique(ids.begin(), ids.end()), ids.end());

  std::int64_t start_x = 0, start_y = 0, now_x = 0, now_y = 0;
  for (const UnitId unit : ids) {
    const Vec2 start = starting_place(state, order, unit).at;
    start_x += start.x;
    start_y += start.y;
    now_x += state.units.x[unit];
    now_y += state.units.y[unit];
  }
  const auto mean = [&](std::int64_t sum) { return static_cast<Coord>(sum / std::ssize(ids)); };
  const Vec2 middle{mean(start_x), mean(start_y)}, middle_now{mean(now_x), mean(now_y)};
  state.scratch.group.clear();
  for (const UnitId unit : ids) {
    // Those that will start from one shared waypoint pass it in the shape that they have now.
    const Vec2 start = starting_place(state, order, unit).at;
    state.scratch.group.push_back(
        {unit, state.units.body(unit).radius,
         start != middle ? start - middle : state.units.at(unit) - middle_now});
  }
  return {middle, starting_place(state, order, ids.front()).height};
}

void lay_out(State& state, const Order& order, OrderGroup& task) {
  const std::span<Marcher> group = state.scratch.group;
  const bool formation = order.kind == OrderKind::Formation;
  if (!formation && group.size() < kSmallestGroupWithLanes) return;
  std::int64_t area = 0;
  Coord slowest = Mover::kNoLimit;
  for (const Marcher& marcher : group) {
    const Body& body = state.units.body(marcher.unit);
    area += squared(body.radius);

    slowest = std::min(slowest, body.step);
  }
  const ProfileId profile = state.units.profile(group.front().unit);
  const MarchPlan plan{first_direction(state, profile, task.origin, task.goal),
                       -first_direction(state, profile, task.goal, task.origin), task.goal.at,
                       task.origin.at};
  task.arriving = plan.arriving;
  if (!formation) return assign_lanes(group, plan, crowd_radius(area));

  const Vec2 facing = order.facing == Vec2{}
                          ? plan.arriving
                          : with_length(scaled(order.facing, 256, 1), kDirection);
  task.pace = slowest;
  task.formation_radius = assign_ranks(group, plan, facing);
}

void stop_walking(State& state, UnitId unit) {
  state.units.fire(unit, PathEvent::Ended);
  state.mover.halt(unit);
  state.queue.cancel(unit);
  drop_trail(state, unit);
  state.journeys[unit].aim = Aim::Nothing;
  state.finished.push_back(unit);
}

void begin_current_task(State& state, UnitId unit) {
  const OrderKind kind = state.task_of(unit).kind;
  state.journeys[unit].returning = false;
  state.mover.set_holding(unit, kind == OrderKind::Hold);
  state.mover.limit_pace(unit,
                         kind == OrderKind::Formation ? state.task_of(unit).pace : Mover::kNoLimit);
  if (has_destination(kind)) return set_out(state, unit);
  state.note(unit, TraceKind::Stood);
  stop_walking(state, unit);
}

void begin_next_task(State& state, UnitId unit) {
  state.tasks.advance(unit, state.units.body(unit).radius);
  begin_current_task(state, unit);
}

}  // namespace

void apply_order(State& state, const Order& order) {
  const Place middle = gather_group(state, order);
  const bool follows = order.kind == OrderKind::Follow;
  const GroupId id =
      state.tasks.create(order, state.setup.team_of(order.player),
                         follows ? state.units.generation[order.target] : 0, state.tick);
  OrderGroup& task = state.tasks[id];
  ++task.member_count;  // so that it outlives those who leave it on the way to rejoining
  task.origin = middle;
  if (follows) task.goal = state.units.place(order.target);
  if (has_destination(order.kind)) lay_out(state, order, task);

  for (Marcher& marcher : state.scratch.group) {
    const UnitId unit = marcher.unit;
    const Coord radius = state.units.body(unit).radius;
    const bool queues = order.queued && is_busy(state, unit);
    // Clicking again on the same spot changes nothing for one who is still on the way there.
    if (state.tasks.current(unit).task == id && is_busy(state, unit) &&
        state.tasks.queued_count(unit) == 0 && state.units.path_state(unit) != PathState::Finish)
      continue;
    if (!queues) state.tasks.clear_queued(unit, radius);
    marcher.assignment.task = id;
    state.tasks.enqueue(unit, radius, marcher.assignment);
    if (queues) {
      want_corners(state, unit);  // it need not stop at its goal any more
      continue;
    }
    begin_next_task(state, unit);
  }
  --task.member_count;
}

void drop_orders(State& state, UnitId unit) {
  const Coord radius = state.units.body(unit).radius;
  state.tasks.clear_queued(unit, radius);
  stop_walking(state, unit);
  state.units.fire(unit, PathEvent::Released);
  state.tasks.advance(unit, radius);
}

void set_out(State& state, UnitId unit) {
  Journey& journey = state.journeys[unit];
  if (journey.corridor != kNone &&
      !is_near_goal(state, unit, state.corridors[journey.corridor].asked_goal())) {
    drop_trail(state, unit);
  }
  const Aim aim = journey.corridor == kNone ? Aim::Nothing : journey.aim;
  journey = {.corridor = journey.corridor,
             .cursor = journey.cursor,

             .aim = aim,
             .reached = journey.reached,
             .returning = journey.returning,
             .listed = journey.listed,
             .started_tick = state.tick};
  state.tasks.set_arrived(unit, state.units.body(unit).radius, false);
  state.mover.set_priority(unit, state.task_of(unit).priority - (journey.returning ? 1 : 0));
  if (TraceEvent* entry = state.note(unit, TraceKind::SetOut)) entry->goal = state.goal_of(unit).at;
  state.mover.allow_escape(unit);
  state.units.fire(unit, PathEvent::Ordered);
  state.wanting_routes.push_back(unit);
}

bool passes_through(const State& state, UnitId unit) {
  const OrderKind kind = state.task_of(unit).kind;
  return kind == OrderKind::Patrol ||
         (kind == OrderKind::Move && state.tasks.queued_count(unit) != 0);
}

void end_journey(State& state, UnitId unit, Ending ending) {
  const OrderKind kind = state.task_of(unit).kind;
  state.note(unit, ending == Ending::GaveUp ? TraceKind::GaveUp : TraceKind::Arrived);
  stop_walking(state, unit);
  if (ending == Ending::GaveUp) {
    state.tasks.set_arrived(unit, state.units.body(unit).radius, false);
    state.task_of(unit).gave_up_tick = state.tick;
    state.events.push_back({EventKind::GaveUp, unit});
    return;
  }
  state.tasks.set_arrived(unit, state.units.body(unit).radius, true);

  if (kind == OrderKind::Move || kind == OrderKind::Formation) {
    state.events.push_back({EventKind::Arrived, unit});
  }
}

void release_finished(State& state) {
  // Beginning a queued stop adds to the list, and is seen to in the same pass.
  for (std::size_t i = 0; i < state.finished.size(); ++i) {
    const UnitId unit = state.finished[i];
    const PathState path_state = state.units.path_state(unit);
    if (path_state != PathState::Finish && path_state != PathState::WaitingForDestination) continue;
    state.units.fire(unit, PathEvent::Released);
    Journey& journey = state.journeys[unit];
    if (state.tasks.queued_count(unit) != 0) {
      begin_next_task(state, unit);
    } else if (!state.tasks.arrived(unit)) {
      state.tasks.advance(unit, state.units.body(unit).radius);
    } else if (state.task_of(unit).kind == OrderKind::Patrol) {
      // A return that takes no time means that both ends are one place.
      if (journey.returning && state.tick - journey.started_tick <= 1) continue;
      journey.returning = !journey.returning;
      set_out(state, unit);
    }
  }
  state.finished.clear();
}

}  // namespace tickmarch::sim
