#include <algorithm>

#include "tickmarch/sim/orders/orders.h"
#include "tickmarch/sim/route/routing.h"

namespace tickmarch::sim {
namespace {

constexpr int kMostSearchesForNoGain = 12;
constexpr Coord kShortestStationGap = 5 * kCell;

// Units with the same key share a search. The region keeps apart those who reach different places.
std::uint64_t request_key(const State& state, UnitId unit) {
  const Journey& journey = state.journeys[unit];
  const ProfileId profile = state.units.profile(unit);
  const bool alone = state.task_of(unit).member_count == 1;
  const std::uint32_t region =
      alone ? 0 : state.navigator().region(profile, state.units.place(unit));
  return std::uint64_t{state.tasks.current(unit).task} << 39 |
         std::uint64_t{profile % kProfilesPerChart} << 34 | std::uint64_t{journey.returning} << 33 |
         std::uint64_t{journey.searches != 0} << 32 | region;
}

Query query_for(const State& state, UnitId unit) {
  const OrderGroup& task = state.task_of(unit);
  const ProfileId profile = state.units.profile(unit);
  Query query{profile, Sharing::Nearby, task.origin, state.goal_of(unit)};
  if (state.journeys[unit].searches != 0) {
    query.sharing = Sharing::None;  // a shared route may be what failed it
  } else if (task.kind == OrderKind::Formation &&
             state.navigator().region(profile, task.origin) ==
                 state.navigator().region(profile, state.units.place(unit))) {
    query.sharing = Sharing::All;
  }
  return query;
}

std::uint32_t make_trail(State& state, SearchJob& job, const SearchJob::Member& member) {
  const Coord width = state.tasks.current(member.unit).width;
  const std::uint32_t id = state.corridors.acquire();
  Corridor& corridor = state.corridors[id];
  corridor.reset(job.route(member.start), job.query.profile, job.query.goal, width, job.blockers);
  if (state.task_of(member.unit).kind == OrderKind::Formation && job.blockers.empty()) {
    corridor.want_stations(std::max(kShortestStationGap, width / 2));
  }
  return id;
}

// A search that began before the unit's latest order is still better than a guess, if it is close.
bool can_use_late_route(const State& state, const SearchJob& job, UnitId unit) {
  return state.units.path_state(unit) == PathState::Computing && job.blockers.empty() &&
         job.query.profile == state.units.profile(unit) && state.journeys[unit].corridor == kNone &&
         is_near_goal(state, unit, job.query.goal);
}

void note_route(State& state, SearchJob& job, const SearchJob::Member& member) {
  const std::vector<Waypoint>& points = job.route(member.start).points;
  const TraceKind found = job.blockers.empty() ? TraceKind::Routed : TraceKind::Detoured;
  const TraceKind missed = job.blockers.empty() ? TraceKind::NoRoute : TraceKind::NoDetour;
  TraceEvent* entry = state.note(member.unit, points.empty() ? missed : found);
  if (entry == nullptr) return;
  entry->goal = state.goal_of(member.unit).at;
  entry->group_size = state.task_of(member.unit).member_count;
  for (const Waypoint& point : points) entry->route.push_back(point.place.at);
}

}  // namespace

void request_routes(State& state) {
  auto& keyed = state.scratch.keyed_units;
  keyed.clear();
  keyed.reserve(state.wanting_routes.size());
  for (const UnitId unit : state.wanting_routes) {
    if (state.units.path_state(unit) != PathState::NeedInitPath) continue;
    state.units.fire(unit, PathEvent::Requested);
    keyed.push_back({request_key(state, unit), 0, unit});
    if (state.journeys[unit].corridor == kNone) state.wanting_guesses.push_back(unit);
  }
  state.wanting_routes.clear();

  std::ranges::sort(keyed);
  std::vector<UnitId>& group = state.scratch.units;
  for (std::size_t i = 0; i < keyed.size();) {
    group.clear();
    for (const std::uint64_t key = keyed[i].key; i < keyed.size() && keyed[i].key == key; ++i) {
      group.push_back(keyed[i].unit);
    }
    state.queue.submit(query_for(state, group.front()), group, state.tick);
  }
}

void take_routes(State& state, SearchJob& job) {
  std::vector<std::uint32_t>& corridors = state.scratch.indices;
  corridors.assign(job.route_count(), kNone);
  for (const SearchJob::Member& member : job.members) {
    const UnitId unit = member.unit;
    const bool wanted = state.queue.still_wanted(member);
    if (wanted) {
      state.units.fire(unit, PathEvent::Routed);
    } else if (!can_use_late_route(state, job, unit)) {
      continue;
    }
    note_route(state, job, member);
    if (job.route(member.start).points.empty()) {
      // No way round the blockers leaves it the corridor that it had, in case they move.
      if (wanted && job.blockers.empty()) {
        retry(state, unit);
      } else {
        want_corners(state, unit);
      }
      continue;
    }
    if (corridors[member.start] == kNone) corridors[member.start] = make_trail(state, job, member);
    drop_trail(state, unit);
    Journey& journey = state.journeys[unit];
    journey.corridor = corridors[member.start];
    ++state.corridors[journey.corridor].walker_count;
    want_corners(state, unit);
  }
}

void guess_corners(State& state) {
  std::erase_if(state.wanting_guesses, [&](UnitId unit) {
    const PathState path_state = state.units.path_state(unit);
    return path_state == PathState::Finish || path_state == PathState::WaitingForDestination ||
           (state.journeys[unit].aim != Aim::Nothing && state.journeys[unit].aim != Aim::Guess);
  });
  const std::vector<UnitId>& waiting = state.wanting_guesses;
  std::vector<Vec2>& guesses = state.scratch.points;
  guesses.resize(waiting.size());
  constexpr std::uint32_t kGuessesPerJob = 128;
  state.threads.run_parts(
      waiting.size(), kGuessesPerJob, [&](std::uint32_t, std::uint32_t begin, std::uint32_t end) {
        for (std::uint32_t i = begin; i < end; ++i) {
          const UnitId unit = waiting[i];
          const ProfileId profile = state.units.profile(unit);
          guesses[i] =
              state.navigator().guess(profile, state.units.place(unit), state.goal_of(unit)).at;
        }
      });
  for (std::size_t i = 0; i < waiting.size(); ++i) {
    const UnitId unit = waiting[i];
    state.journeys[unit].aim = Aim::Guess;
    if (guesses[i] == state.units.at(unit)) {
      state.mover.halt(unit);
    } else {
      state.mover.head_for(unit, {guesses[i], guesses[i], state.units.body(unit).step});
    }
  }
  state.wanting_guesses.clear();
}

void drop_trail(State& state, UnitId unit) {
  Journey& journey = state.journeys[unit];
  if (journey.corridor == kNone) return;
  if (--state.corridors[journey.corridor].walker_count == 0)
    state.corridors.release(journey.corridor);
  journey.corridor = kNone;
  journey.cursor = 0;
  journey.aim = Aim::Nothing;
  journey.reached = false;
  journey.last = journey.best = kFarAway;
}

bool is_near_goal(const State& state, UnitId unit, Place place) {
  const Vec2 goal = state.goal_of(unit).at;
  return within(place.at, goal, std::max(3 * kCell, distance(state.units.at(unit), goal) / 8));
}

void reroute(State& state, UnitId unit) {
  state.units.fire(unit, PathEvent::Disturbed);
  state.units.fire(unit, PathEvent::RouteLost);
  if (state.units.path_state(unit) == PathState::NeedInitPath) state.wanting_routes.push_back(unit);
  if (state.journeys[unit].corridor == kNone) state.wanting_guesses.push_back(unit);
}

void retry(State& state, UnitId unit) {
  drop_trail(state, unit);
  const bool awaits_route = state.units.path_state(unit) == PathState::Computing ||
                            state.units.path_state(unit) == PathState::NeedInitPath;
  if (!awaits_route && ++state.journeys[unit].searches > kMostSearchesForNoGain) {
    return end_journey(state, unit, Ending::GaveUp);
  }
  reroute(state, unit);
}

}  // namespace tickmarch::sim
