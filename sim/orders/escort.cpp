// The two orders that need steering on the way: following, and keeping formation.
#include <algorithm>

#include "tickmarch/sim/orders/orders.h"
#include "tickmarch/sim/route/routing.h"

namespace tickmarch::sim {
namespace {

constexpr Tick kEscortEvery = 4;

void track_leader(State& state, Task& task) {
  const bool walking = state.units.walking(task.leader);
  const Place leader = state.units.place(task.leader);
  // A standing leader is jostled by its followers, which must not set them off again.
  const Coord slack = walking ? 0 : crowd_radius(task.area) / 2 + kCell / 2;
  if (within(task.goal.at, leader.at, slack)) return;
  task.goal = leader;
  task.goal_tick = state.tick;
}

void keep_following(State& state, UnitId unit) {
  const Task& task = state.task_of(unit);
  const Body& body = state.units.body(unit);
  const Coord apart = distance(state.units.at(unit), task.goal.at);
  const Coord close =
      following_distance(state, unit) + 2 * body.step * static_cast<Coord>(kEscortEvery);
  const Coord leader_pace = length(state.mover.velocity(task.leader));
  // Matching its pace keeps a faster follower from stopping and starting at its heels.
  const bool in_train = state.units.walking(task.leader) && apart < close;
  state.mover.limit_pace(unit, in_train ? std::max(leader_pace, body.step / 4) : Mover::kNoLimit);

  const Journey& journey = state.journeys[unit];
  if (state.units.path_state(unit) == PathState::WaitingForDestination) {
    if (task.goal_tick == state.tick) set_out(state, unit);
  } else if (journey.trail != kNone && state.units.path_state(unit) != PathState::Computing &&
             !state.trails[journey.trail].is_detour() &&
             !within(state.trails[journey.trail].asked_goal().at, task.goal.at, apart / 8)) {
    set_out(state, unit);
  }
}

// How far the middle of the formation has to go, if this unit is in its place.
Coord lag_of(const State& state, UnitId unit) {
  const Journey& journey = state.journeys[unit];
  if (journey.aim == Aim::End) return state.mover.distance_to_go(unit);
  return distance_along_trail(state, unit) - state.tasks.current(unit).depth;
}

bool is_marching(const State& state, UnitId unit) {
  const Aim aim = state.journeys[unit].aim;
  return state.journeys[unit].trail != kNone && aim != Aim::Nothing && aim != Aim::Guess &&
         !state.trails[state.journeys[unit].trail].is_detour();
}

// A choke shuffles a file. Rather than overtake, its units trade places in the ranks.
void close_files(State& state, std::span<const UnitId> marchers) {
  auto& by_progress = state.scratch.keyed_units;
  by_progress.clear();
  for (const UnitId unit : marchers) {
    if (state.journeys[unit].aim == Aim::End) continue;
    const Assignment& assignment = state.tasks.current(unit);
    by_progress.push_back(
        {std::uint64_t{assignment.task} << 32 | assignment.lane,
         static_cast<std::uint32_t>(std::max(distance_along_trail(state, unit), 0)), unit});
  }
  std::ranges::sort(by_progress);
  for (std::size_t i = 1; i < by_progress.size(); ++i) {
    Assignment& ahead = state.tasks.current(by_progress[i - 1].unit);
    Assignment& behind = state.tasks.current(by_progress[i].unit);
    if (by_progress[i - 1].key == by_progress[i].key && ahead.depth > behind.depth)
      std::swap(ahead, behind);
  }
}

void keep_in_step(State& state, UnitId unit, const State::Scratch::Tally& tally) {
  const Coord pace = state.task_of(unit).pace;
  // Closing a gap takes about this many ticks. Those behind can only do so if they are faster.
  const auto ticks = static_cast<Coord>(state.ticks_in(1000));
  const auto behind = static_cast<Coord>(lag_of(state, unit) - tally.lag / tally.count);
  state.mover.limit_pace(unit, std::max(pace + behind / ticks, pace / 3 + 1));
}

}  // namespace

void escort(State& state) {
  if (!state.tasks.any_escorted() || state.tick % kEscortEvery != 0) return;
  auto& tallies = state.scratch.tallies;
  tallies.assign(state.tasks.id_limit(), {});
  std::vector<UnitId>& marchers = state.scratch.units;
  marchers.clear();
  for (UnitId unit = 0; unit < state.units.size(); ++unit) {
    const TaskId id = state.tasks.current(unit).task;
    if (id == kNone) continue;
    Task& task = state.tasks[id];
    if (task.kind == OrderKind::Follow) {
      if (tallies[id].count++ == 0) track_leader(state, task);
      keep_following(state, unit);
    } else if (task.kind == OrderKind::Formation && is_marching(state, unit)) {
      tallies[id].x += state.units.x[unit];
      tallies[id].y += state.units.y[unit];
      tallies[id].lag += lag_of(state, unit);
      ++tallies[id].count;
      marchers.push_back(unit);
    }
  }
  close_files(state, marchers);
  for (const UnitId unit : marchers) {
    const auto& tally = tallies[state.tasks.current(unit).task];
    state.task_of(unit).origin = {
        {static_cast<Coord>(tally.x / tally.count), static_cast<Coord>(tally.y / tally.count)},
        state.units.height[unit]};
    keep_in_step(state, unit, tally);
  }
}

}  // namespace tickmarch::sim
