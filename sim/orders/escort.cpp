// The two orders that need steering on the way: following, and keeping formation.
#include <algorithm>

#include "tickmarch/sim/orders/orders.h"
#include "tickmarch/sim/route/routing.h"

namespace tickmarch::sim {
namespace {

constexpr Tick kEscortEvery = 4;

void track_leader(State& state, OrderGroup& task) {
  const bool walking = state.units.walking(task.leader);
  const Place leader = state.units.place(task.leader);
  // A standing leader is jostled by its followers, which must not set them off again.
  const Coord slack = walking ? 0 : crowd_radius(task.area) / 2 + kCell / 2;
  if (within(task.goal.at, leader.at, slack)) return;
  task.goal = leader;
  task.goal_tick = state.tick;
}

void keep_following(State& state, UnitId unit) {
  const OrderGroup& task = state.task_of(unit);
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
  } else if (journey.corridor != kNone && state.units.path_state(unit) != PathState::Computing &&
             !state.corridors[journey.corridor].is_detour() &&
             !within(state.corridors[journey.corridor].asked_goal().at, task.goal.at, apart / 8)) {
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
  return state.journeys[unit].corridor != kNone && aim != Aim::Nothing && aim != Aim::Guess &&
         !state.corridors[state.journeys[unit].corridor].is_detour();
}

// A choke shuffles a file. Rather than overtake, its units trade places in the ranks.
void close_files(State& state, std::span<const UnitId> marchers) {
  auto& by_progress = state.scratch.keyed_units;
  by_progress.clear();
  for (const UnitId unit : marchers) {
    if (state.journeys[unit].aim == Aim::End) continue;
    const UnitOrder& assignment = state.tasks.current(unit);
    by_progress.push_back(
        {std::uint64_t{assignment.task} << 32 | state.units.body(unit).radius << 9 |
             assignment.lane,
         static_cast<std::uint32_t>(std::max(distance_along_trail(state, unit), 0)), unit});
  }
  std::ranges::sort(by_progress);
  for (std::size_t i = 1; i < by_progress.size(); ++i) {
    UnitOrder& ahead = state.tasks.current(by_progress[i - 1].unit);
    UnitOrder& behind = state.tasks.current(by_progress[i].unit);
    if (by_progress[i - 1].key == by_progress[i].key && ahead.depth > behind.depth)
      std::swap(ahead, behind);
  }
}

using Lagging = std::span<const State::Scratch::KeyedUnit>;

// `formation` is in order of lag, the front first.
void keep_in_step(State& state, Lagging formation) {
  const auto lag = [&](std::size_t i) { return static_cast<Coord>(formation[i].second_key); };
  OrderGroup& task = state.task_of(formation.front().unit);
  // It waits for most of those who are with it, and not at all for a straggler.
  const Coord together = 2 * task.formation_radius + 8 * kCell, median = lag(formation.size() / 2);
  std::size_t first = 0, last = formation.size() - 1;
  while (lag(first) < median - together) ++first;
  while (lag(last) > median + together) --last;
  const Coord most = lag(last - (last - first) / 4);
  // The last may be of the slowest kind, and close up only if the rest ease off a little.
  const Coord reference = most + std::clamp(lag(last) - most - kCell / 4, 0,
                                            task.pace * state.setup.ticks_per_second / 8);

  std::int64_t x = 0, y = 0;
  for (std::size_t i = 0; i < formation.size(); ++i) {
    const UnitId unit = formation[i].unit;
    // A gap closes in about a second. Those behind can only close one if they are faster.
    const Coord catching_up = i < first ? 0 : (lag(i) - reference) / state.setup.ticks_per_second;
    state.mover.limit_pace(unit, std::max(task.pace + catching_up, task.pace / 2));
    x += state.units.x[unit];
    y += state.units.y[unit];
  }
  task.origin = {{static_cast<Coord>(x / std::ssize(formation)),
                  static_cast<Coord>(y / std::ssize(formation))},
                 state.units.height[formation[formation.size() / 2].unit]};
}

void keep_formations(State& state, std::span<const UnitId> marchers) {
  close_files(state, marchers);
  auto& by_lag = state.scratch.keyed_units;
  by_lag.clear();
  for (const UnitId unit : marchers) {
    by_lag.push_back({state.tasks.current(unit).task,
                      static_cast<std::uint32_t>(std::max(lag_of(state, unit), 0)), unit});
  }
  std::ranges::sort(by_lag);
  for (std::size_t first = 0, end = 0; first < by_lag.size(); first = end) {
    while (end < by_lag.size() && by_lag[end].key == by_lag[first].key) ++end;
    keep_in_step(state, Lagging(by_lag).subspan(first, end - first));
  }
}

}  // namespace

void escort(State& state) {
  if (!state.tasks.any_escorted() || state.tick % kEscortEvery != 0) return;
  std::vector<UnitId>& marchers = state.scratch.units;
  marchers.clear();
  for (UnitId unit = 0; unit < state.units.size(); ++unit) {
    if (state.tasks.current(unit).task == kNone) continue;
    OrderGroup& task = state.task_of(unit);
    if (task.kind == OrderKind::Follow &&
        state.units.generation[task.leader] != task.leader_generation) {
      end_journey(state, unit, Ending::GaveUp);
    } else if (task.kind == OrderKind::Follow) {
      track_leader(state, task);
      keep_following(state, unit);
    } else if (task.kind == OrderKind::Formation && is_marching(state, unit)) {
      marchers.push_back(unit);
    }
  }
  keep_formations(state, marchers);
}

}  // namespace tickmarch::sim
