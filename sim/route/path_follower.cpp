#include "tickmarch/sim/route/path_follower.h"

#include <algorithm>
#include <utility>

#include "tickmarch/maps/bounds.h"

namespace tickmarch::sim {

PathFollower::PathFollower(const Setup& setup, const NavGraphs& graphs, Units& units,
                           OrderQueues& orders, RequestQueue& requests, Mover& mover,
                           LinkTurns& links, UnitTrace& trace)
    : setup_(setup),
      graphs_(graphs),
      units_(units),
      orders_(orders),
      requests_(requests),
      mover_(mover),
      links_(links),
      trace_(trace) {}

void PathFollower::start(UnitId unit) {
  drop_bypass(unit);
  if (const Corridor* old = corridor(unit); old && !is_near_goal(unit, old->asked_goal())) {
    drop_corridor(unit);
  }
  if (corridor(unit) == nullptr) states_[unit].corner = CornerKind::None;
  states_[unit].searches_alone = false;
  leads_[unit] = {};
  if (TraceEvent* event = trace_.add(unit, TraceKind::SetOut))
    event->goal = orders_.goal_of(unit).at;
  need_route_.push_back(unit);
}

void PathFollower::stop(UnitId unit) {
  mover_.halt(unit);
  mover_.limit_pace(unit, kNoPaceLimit);
  requests_.cancel(unit);
  drop_bypass(unit);
  drop_corridor(unit);
  states_[unit].corner = CornerKind::None;
}

void PathFollower::finish(UnitId unit, FollowEvent::Kind ending) {
  trace_.add(unit, ending == FollowEvent::Kind::GaveUp ? TraceKind::GaveUp : TraceKind::Arrived);
  units_.fire(unit, PathEvent::Ended);
  stop(unit);
  events_.push_back({ending, unit});
}

void PathFollower::disturb(UnitId unit, bool reached) {
  states_[unit].reached |= reached;
  // One that is led would get the same first corner again.
  if (reached || states_[unit].is_led == 0 || leads_[unit].until <= next_tick_)
    ask_for_corners(unit);
}

void PathFollower::ask_for_corners(UnitId unit) {
  units_.fire(unit, PathEvent::Disturbed);
  if (!std::exchange(states_[unit].awaits_corners, true))
    need_corners_[units_.player[unit]].push_back(unit);
}

void PathFollower::swap_slots(UnitId unit, UnitId other) {
  UnitOrder &order = orders_.current(unit), &its = orders_.current(other);
  std::swap(order.formation_slot, its.formation_slot);
  std::swap(order.has_formation_slot, its.has_formation_slot);
  std::swap(order.slot_in_crowd, its.slot_in_crowd);
  for (const UnitId one : {unit, other}) {
    states_[one].corner = CornerKind::Crowd;
    ask_for_corners(one);
  }
}

void PathFollower::reached_corner(UnitId unit) {
  if (!on_corridor(unit)) return guesser_.ask(unit);
  if (states_[unit].is_led != 0) return ask_for_corners(unit);
  if (states_[unit].corner == CornerKind::End && is_routed(unit) && !orders_.passes_through(unit)) {
    return finish(unit, FollowEvent::Kind::Arrived);
  }
  disturb(unit, true);
}

bool PathFollower::is_routed(UnitId unit) const {
  const PathState state = units_.path_state(unit);
  return (state == PathState::ReadyToMove || state == PathState::NeedUpdate) && on_corridor(unit);
}

// Whether a route to that place will do until the unit has one to its goal.
bool PathFollower::is_near_goal(UnitId unit, Place place) const {
  const Vec2 goal = orders_.goal_of(unit).at;
  return length_squared(place.at - goal) <=
         std::max(squared(3 * kCell), length_squared(units_.at(unit) - goal) / squared(8));
}

void PathFollower::drop_corridor(UnitId unit) {
  FollowState& state = states_[unit];
  if (state.corridor == kNone) return;
  corridors_.leave(state.corridor, unit);
  state = {.searches_alone = state.searches_alone, .awaits_corners = state.awaits_corners};
  events_.push_back({FollowEvent::Kind::NewLeg, unit});
}

void PathFollower::send_by(std::span<const UnitId> units, Bypass bypass) {
  const std::uint32_t id = bypass.via_count != 0 && !units.empty() ? bypasses_.acquire() : kNone;
  if (id != kNone) bypasses_[id] = {std::move(bypass), static_cast<std::uint32_t>(units.size())};
  for (const UnitId unit : units) {
    drop_bypass(unit);
    bypass_of_[unit] = id;
    units_.fire(unit, PathEvent::Ordered);
    need_route_.push_back(unit);
  }
}

void PathFollower::drop_bypass(UnitId unit) {
  const std::uint32_t id = std::exchange(bypass_of_[unit], kNone);
  if (id != kNone && --bypasses_[id].unit_count == 0) bypasses_.release(id);
}

// Searches again. The unit walks on along its corridor meanwhile, unless the caller has dropped it.
void PathFollower::reroute(UnitId unit) {
  units_.fire(unit, PathEvent::RouteLost);
  if (units_.path_state(unit) == PathState::NeedInitPath) need_route_.push_back(unit);
  if (corridor(unit) == nullptr) guesser_.ask(unit);
}

void PathFollower::search_again(UnitId unit) {
  drop_bypass(unit);
  drop_corridor(unit);
  states_[unit].searches_alone = true;
  reroute(unit);
}

void PathFollower::retry(UnitId unit) {
  const PathState state = units_.path_state(unit);
  if (state == PathState::Computing || state == PathState::NeedInitPath) {
    drop_corridor(unit);
    return reroute(unit);
  }
  search_again(unit);
  events_.push_back({FollowEvent::Kind::RouteFailed, unit});
}

void PathFollower::request_detour(const Query& query, std::span<const UnitId> units,
                                  Blockers blockers, Tick now) {
  for (const UnitId unit : units) units_.fire(unit, PathEvent::Requested);
  requests_.submit(query, units, now, std::move(blockers));
}

// Units with the same key, and the same bypass, share a search.
std::uint32_t PathFollower::request_key(UnitId unit) const {
  return walking_party(orders_.current(unit), units_.body(unit)) << 1 |
         (states_[unit].searches_alone ? 1 : 0);
}

Query PathFollower::query_for(UnitId unit) const {
  const OrderGroup& group = orders_.group_of(unit);
  const ProfileId profile = units_.body(unit).profile;
  Query query{profile, Sharing::Nearby, group.origin, orders_.goal_of(unit)};
  if (bypass_of_[unit] != kNone)
    query.goal = bypasses_[bypass_of_[unit]].bypass.onward.points[0].place;
  if (states_[unit].searches_alone) {
    query.sharing = Sharing::None;  // a shared route may be what failed it
  } else if (group.kind == OrderKind::Formation) {
    query.sharing = Sharing::All;
  }
  return query;
}

void PathFollower::request_routes(Tick now) {
  keyed_.clear();
  for (const UnitId unit : need_route_) {
    if (units_.path_state(unit) != PathState::NeedInitPath || units_.held(unit)) continue;
    units_.fire(unit, PathEvent::Requested);
    keyed_.add(request_key(unit), unit);
    if (corridor(unit) == nullptr) guesser_.ask(unit);
  }
  for_each_run(keyed_.sort(), [&](std::span<const KeySort::Item> party) {
    need_route_.clear();
    for (const KeySort::Item item : party) need_route_.push_back(item.value);
    submit(need_route_, now);
  });
  need_route_.clear();
}

// An army is split between a few bypasses at most.
void PathFollower::submit(std::span<UnitId> party, Tick now) {
  while (!party.empty()) {
    const std::uint32_t bypass = bypass_of_[party.front()];
    std::size_t count = 0;
    for (UnitId& unit : party) {
      if (bypass_of_[unit] == bypass) std::swap(party[count++], unit);
    }
    requests_.submit(query_for(party.front()), party.first(count), now);
    party = party.subspan(count);
  }
}

void PathFollower::trace_route(SearchJob& job, const SearchJob::Member& member) {
  const std::vector<Waypoint>& points = job.route(member.start).points;
  const TraceKind found = job.blockers.empty() ? TraceKind::Routed : TraceKind::Detoured;
  const TraceKind missed = job.blockers.empty() ? TraceKind::NoRoute : TraceKind::NoDetour;
  TraceEvent* event = trace_.add(member.unit, points.empty() ? missed : found);
  if (event == nullptr) return;
  event->goal = orders_.goal_of(member.unit).at;
  event->group_size = orders_.group_of(member.unit).member_count;
  for (const Waypoint& point : points) event->route.push_back(point.place.at);
}

void PathFollower::take_routes(SearchJob& job) {
  corridor_of_start_.assign(job.route_count(), kNone);
  // A slot may have changed hands during the search, and no two players may share a corridor.
  const auto asker = std::ranges::find_if(
      job.members, [&](const SearchJob::Member& member) { return requests_.still_wanted(member); });
  const PlayerId player =
      units_.player[(asker != job.members.end() ? *asker : job.members[0]).unit];
  for (const SearchJob::Member& member : job.members) {
    const UnitId unit = member.unit;
    const bool wanted = requests_.still_wanted(member);
    // A search that began before the unit's latest order is still better than a guess, if its goal
    // is close to the new one. A unit that has joined a horde meanwhile has no order.
    const bool will_do = !wanted && units_.path_state(unit) == PathState::Computing &&
                         job.blockers.empty() && corridor(unit) == nullptr &&
                         units_.player[unit] == player && graphs_.id_of(player) == job.graph &&
                         units_.body(unit).profile == job.query.profile &&
                         orders_.current(unit).group != kNone && is_near_goal(unit, job.query.goal);
    if (!wanted && !will_do) continue;
    if (wanted) units_.fire(unit, PathEvent::Routed);
    trace_route(job, member);
    const std::uint32_t bypass = wanted && job.blockers.empty() ? bypass_of_[unit] : kNone;
    if (bypass != kNone) {
      events_.push_back({FollowEvent::Kind::RouteBlocked, unit});
      // An edit, or a one-way link, has kept it from the bypass.
      const std::vector<Waypoint>& points = job.route(member.start).points;
      if (points.empty() || points.back().place.at != job.query.goal.at) {
        drop_bypass(unit);
        reroute(unit);
        continue;
      }
    }
    if (job.route(member.start).points.empty()) {
      // A unit with no way round the blockers keeps the corridor that it had, in case they move.
      if (wanted && job.blockers.empty()) {
        retry(unit);
      } else {
        ask_for_corners(unit);
      }
      continue;
    }
    std::uint32_t& id = corridor_of_start_[member.start];
    if (id == kNone) {
      id = corridors_.acquire();
      const bool in_ranks =
          orders_.group_of(unit).kind == OrderKind::Formation && job.blockers.empty();
      corridors_[id].reset(job.route(member.start), job.query.profile, job.query.goal,
                           orders_.current(unit).width, in_ranks, job.blockers);
      if (bypass != kNone)
        corridors_[id].continue_by(bypasses_[bypass].bypass, orders_.goal_of(unit));
      if (const Body& body = units_.body(unit); !body.flies)
        corridors_.watch(id, job.graph, body.radius, !setup_.map.links.empty());
    }
    drop_corridor(unit);
    states_[unit].corridor = id;
    corridors_.join(id, unit);
    ask_for_corners(unit);
  }
}

void PathFollower::react_to_edit(const GraphEdit& edit) {
  const bool blocks = edit.edit.kind == maps::EditKind::Block;
  const CellRect cells = edit.edit.cells;
  keyed_.clear();
  corridors_.for_each_near(edit, [&](Corridors::Id id) {
    blocks ? find_blocked(id, cells) : find_shortened(id, cells);
  });
  const TraceKind kind = blocks ? TraceKind::RouteBlocked : TraceKind::ShortcutOpened;
  for (const KeySort::Item item : keyed_.sort()) {
    const UnitId unit = item.value;
    if (TraceEvent* event = trace_.add(unit, kind)) event->cells = cells;
    if (is_routed(unit)) drop_bypass(unit);
    if (blocks) {
      drop_corridor(unit);
      events_.push_back({FollowEvent::Kind::RouteBlocked, unit});
    }
    reroute(unit);
  }
}

// This and the next add the corridor's walkers whom the edit concerns to keyed_.
void PathFollower::find_blocked(Corridors::Id id, CellRect cells) {
  const Corridor& way = corridors_[id];
  std::uint32_t leg = kNone;
  corridors_.for_each_walker(id, [&](UnitId unit) {
    if (leg == kNone) leg = way.last_leg_near(cells, units_.body(unit).radius + way.width());
    if (leg != 0 && leg >= states_[unit].cursor) keyed_.add(unit, unit);
  });
}

void PathFollower::find_shortened(Corridors::Id id, CellRect cells) {
  const Corridor& way = corridors_[id];
  const Vec2 goal = way.asked_goal().at;
  const bool reaches_goal = way.end().at == goal;
  const Coord onward = maps::distance_to(goal, cells);
  corridors_.for_each_walker(id, [&](UnitId unit) {
    // Traffic decides whether a short cut is worth leaving a bypass for.
    if (reaches_goal && way.has_via_from(states_[unit].cursor)) return;
    // No way through the cells costs less than this, unless it takes a link. What is left of the
    // route costs no more than the whole did.
    const Coord through = maps::distance_to(units_.at(unit), cells) + onward;
    if (through < way.cost() || !reaches_goal || !setup_.map.links.empty()) keyed_.add(unit, unit);
  });
}

// In each round the players who still wait share what is left, so what one leaves the others use.
void PathFollower::update_corners(Work budget, Tick now,
                                  std::span<const std::uint16_t> stalled_ticks,
                                  ThreadPool& threads) {
  constexpr int kMostRounds = 4;
  next_tick_ = now + 1;
  budget -= std::min(crowds_.advance(budget / 2, threads), budget / 2);
  for (const UnitId unit : crowds_.woken()) {
    if (on_corridor(unit) && !orders_.current(unit).slot_in_crowd) ask_for_corners(unit);
  }
  for (int round = 0; round < kMostRounds && budget > 0; ++round) {
    const Work asking =
        std::ranges::count_if(need_corners_, [](const auto& line) { return !line.empty(); });
    picks_.clear();
    for (PlayerId player = 0; player <= kMaxPlayers; ++player) {
      if (!need_corners_[player].empty()) add_picks(player, budget / asking);
    }
    if (picks_.tasks().empty()) return;
    picks_.run(now, leads_, stalled_ticks, threads);
    budget -= commit_picks(threads);
  }
}

// Takes from the head of the player's line as many units as the share is likely to pay for.
void PathFollower::add_picks(PlayerId player, Work share) {
  constexpr Work kTypicalPickWork = 64;
  std::vector<UnitId>& line = need_corners_[player];
  const Work count = std::min<Work>(std::ssize(line), share / kTypicalPickWork + 1);
  for (Work i = 0; i < count; ++i) {
    const UnitId unit = line[i];
    if (Corridor* way = corridor(unit); way == nullptr) {
      states_[unit].awaits_corners = false;
      if (units_.path_state(unit) == PathState::NeedUpdate) reroute(unit);
    } else if (mover_.ejecting(unit) || units_.player[unit] != player) {
      // The slot may have changed hands while it was in the line.
      need_corners_[units_.player[unit]].push_back(unit);
    } else {
      FollowState served = states_[unit];
      served.awaits_corners = false;
      picks_.add({.unit = unit,
                  .payer = player,
                  .corridor = way,
                  .state = served,
                  .allowance = share / count});
    }
  }
  line.erase(line.begin(), line.begin() + count);
}

// Returns the work spent. Those whom the budget did not reach go back to the head of their line.
Work PathFollower::commit_picks(ThreadPool& threads) {
  constexpr std::uint32_t kCommitsPerJob = 128;
  const std::span<PickBatch::Task> tasks = picks_.tasks();
  threads.run_each(tasks.size(), kCommitsPerJob, [&](std::uint32_t, std::uint32_t i) {
    if (!is_plain(tasks[i])) return;
    take_corners(tasks[i]);
    tasks[i].is_committed = true;
  });
  Work work = 0;
  for (std::size_t i = 0; i < tasks.size();) {
    const PlayerId player = tasks[i].payer;
    unserved_.clear();
    for (; i < tasks.size() && tasks[i].payer == player; ++i) {
      PickBatch::Task& task = tasks[i];
      if (task.entered_crowd) task.corridor->enters_crowd = true;
      if (task.waits_for_crowd) crowds_.wait(task.unit);
      if (task.stage != PickBatch::Stage::Done) {
        unserved_.push_back(task.unit);
      } else if (!task.is_committed) {
        commit(task);
      } else if (task.pick.new_leg) {
        events_.push_back({FollowEvent::Kind::NewLeg, task.unit});
      }
      work += task.work;
    }
    std::vector<UnitId>& line = need_corners_[player];
    line.insert(line.begin(), unserved_.begin(), unserved_.end());
  }
  return work;
}

// Whether take_corners() is all that the pick needs, and changes nothing that another unit shares.
bool PathFollower::is_plain(const PickBatch::Task& task) const {
  return task.stage == PickBatch::Stage::Done && task.pick.outcome == Pick::Outcome::Walking &&
         mover_.awake().test(task.unit) &&
         (bypass_of_[task.unit] == kNone ||
          task.corridor->is_short_of_via(states_[task.unit].cursor, units_.at(task.unit)));
}

void PathFollower::take_corners(const PickBatch::Task& task) {
  states_[task.unit] = task.state;
  mover_.head_for(task.unit, task.pick.corners);
  units_.fire(task.unit, PathEvent::CornersTaken);
}

void PathFollower::commit(PickBatch::Task& task) {
  const UnitId unit = task.unit;
  // A unit that is waiting for a new route may still be walking its old one.
  const bool route_is_current = units_.path_state(unit) == PathState::NeedUpdate;
  const Corridor* way = task.corridor;
  FollowState& state = states_[unit];
  const bool was_led = state.is_led != 0;
  if (route_is_current && !way->is_short_of_via(state.cursor, units_.at(unit))) drop_bypass(unit);
  if (task.pick.outcome == Pick::Outcome::AtLink) {
    PickInput input = picks_.input_for(task);
    input.links = &links_;
    input.skips_crowd = true;
    task.pick = pick_corners(input, task.state, task.work);
  }
  const Pick& pick = task.pick;
  state = task.state;
  if (pick.new_leg) events_.push_back({FollowEvent::Kind::NewLeg, unit});
  switch (pick.outcome) {
    case Pick::Outcome::WaitsAtLink:
      events_.push_back({FollowEvent::Kind::WaitsAtLink, unit});
      [[fallthrough]];
    case Pick::Outcome::Walking:
      if (pick.hop_to) {
        mover_.teleport(unit, *pick.hop_to);
        leads_[unit] = {};
      }
      return take_corners(task);
    case Pick::Outcome::NearCrowd:
    case Pick::Outcome::AtLink:  // neither is the last word of a pick
    case Pick::Outcome::Lost:
      trace_.add(unit, TraceKind::LostRoute);
      if (!was_led) return retry(unit);
      drop_corridor(unit);  // which has not failed it
      return reroute(unit);
    case Pick::Outcome::Arrived:
      const bool stops_short = way->is_detour() && way->asked_goal() != orders_.goal_of(unit);
      if (route_is_current && !stops_short) return finish(unit, FollowEvent::Kind::Arrived);
      if (stops_short) trace_.add(unit, TraceKind::DetourEnded);
      drop_corridor(unit);
      return reroute(unit);
  }
}

void PathFollower::guess_corners(ThreadPool& threads) {
  const auto needs_guess = [&](UnitId unit) {
    const PathState state = units_.path_state(unit);
    return state != PathState::Finish && state != PathState::WaitingForDestination &&
           !on_corridor(unit) && orders_.current(unit).group != kNone && !units_.held(unit);
  };
  guesser_.answer(threads, needs_guess, [&](UnitId unit, Vec2 corner) {
    states_[unit].corner = CornerKind::Guess;
    if (corner == units_.at(unit)) return mover_.halt(unit);
    mover_.head_for(unit, {corner, corner, units_.body(unit).step});
  });
}

}  // namespace tickmarch::sim
