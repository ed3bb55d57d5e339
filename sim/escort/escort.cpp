#include "tickmarch/sim/escort/escort.h"

#include <algorithm>

namespace tickmarch::sim {

void Escort::update(Tick now) {
  if (!queues_.any_escorted() || now % setup_.tuning.escort_ticks != 0) return;
  marching_.clear();
  for (UnitId unit = 0; unit < units_.size(); ++unit) {
    if (queues_.current(unit).group == kNone) continue;
    OrderGroup& group = queues_.group_of(unit);
    if (group.kind == OrderKind::Follow &&
        units_.generation[group.leader] != group.leader_generation) {
      follower_.finish(unit, FollowEvent::Kind::GaveUp);
    } else if (group.kind == OrderKind::Follow) {
      track_leader(group, now);
      keep_following(unit, now);
    } else if (group.kind == OrderKind::Formation && follower_.on_corridor(unit) &&
               !follower_.corridor(unit)->is_detour()) {
      marching_.push_back(unit);
    }
  }
  close_files();
  keep_formations();
}

void Escort::track_leader(OrderGroup& group, Tick now) const {
  const Place leader = units_.place(group.leader);
  // A standing leader is jostled by its followers, which must not set them off again.
  const Coord slack = units_.walking(group.leader) ? 0 : crowd_radius(group.area) / 2 + kCell / 2;
  if (within(group.goal.at, leader.at, slack)) return;
  group.goal = leader;
  group.goal_tick = now;
}

void Escort::keep_following(UnitId unit, Tick now) {
  const OrderGroup& group = queues_.group_of(unit);
  const Coord step = units_.body(unit).step, apart = distance(units_.at(unit), group.goal.at);
  const Coord close =
      queues_.following_distance(unit) + 2 * step * static_cast<Coord>(setup_.tuning.escort_ticks);
  // Matching the leader's pace keeps a faster follower from stopping and starting at its heels.
  const bool in_train = units_.walking(group.leader) && apart < close;
  const Coord leader_pace = length(mover_.velocity(group.leader));
  mover_.limit_pace(unit, in_train ? std::max(leader_pace, step / 4) : kNoPaceLimit);

  const Corridor* corridor = follower_.corridor(unit);
  if (units_.path_state(unit) == PathState::WaitingForDestination) {
    if (group.goal_tick == now) orders_.walk_again(unit);
  } else if (corridor != nullptr && units_.path_state(unit) != PathState::Computing &&
             !corridor->is_detour() &&
             !within(corridor->asked_goal().at, group.goal.at, apart / 8)) {
    orders_.walk_again(unit);
  }
}

Coord Escort::distance_along_corridor(UnitId unit) const {
  const std::uint32_t cursor = follower_.state(unit).cursor;
  return cursor == 0 ? mover_.distance_to_go(unit)
                     : follower_.corridor(unit)->distance_to_end(cursor, units_.at(unit));
}

// A choke shuffles the units of a file. They then trade places in the ranks, and do not overtake.
void Escort::close_files() {
  ranked_.clear();
  for (const UnitId unit : marching_) {
    if (follower_.state(unit).corner == CornerKind::End) continue;
    const UnitOrder& order = queues_.current(unit);
    const std::uint64_t file =
        std::uint64_t{order.group} << 32 | units_.body(unit).radius << 9 | order.lane;
    ranked_.push_back({file, std::max(distance_along_corridor(unit), 0), unit});
  }
  std::ranges::sort(ranked_);
  for (std::size_t i = 1; i < ranked_.size(); ++i) {
    UnitOrder &ahead = queues_.current(ranked_[i - 1].unit),
              &behind = queues_.current(ranked_[i].unit);
    if (ranked_[i - 1].key == ranked_[i].key && ahead.depth > behind.depth)
      std::swap(ahead, behind);
  }
}

void Escort::keep_formations() {
  ranked_.clear();
  for (const UnitId unit : marching_) {
    // How far the middle of the formation would have to go, if this unit were in its place.
    const Coord to_go = follower_.state(unit).corner == CornerKind::End
                            ? mover_.distance_to_go(unit)
                            : distance_along_corridor(unit) - queues_.current(unit).depth;
    ranked_.push_back({queues_.current(unit).group, std::max(to_go, 0), unit});
  }
  std::ranges::sort(ranked_);
  for (std::size_t first = 0, end = 0; first < ranked_.size(); first = end) {
    while (end < ranked_.size() && ranked_[end].key == ranked_[first].key) ++end;
    keep_in_step(std::span(ranked_).subspan(first, end - first));
  }
}

void Escort::keep_in_step(std::span<const Ranked> formation) {
  const auto lag = [&](std::size_t i) { return formation[i].to_go; };
  OrderGroup& group = queues_.group_of(formation.front().unit);
  // The formation waits for three quarters of those who are with it, and not at all for stragglers.
  const Coord together = 2 * group.formation_radius + 8 * kCell, median = lag(formation.size() / 2);
  std::size_t first = 0, last = formation.size() - 1;
  while (lag(first) < median - together) ++first;
  while (lag(last) > median + together) --last;
  const Coord most = lag(last - (last - first) / 4);
  // The last unit may be of the slowest type, which can close up only if the rest ease off a
  // little.
  const Coord reference =
      most + std::clamp(lag(last) - most - kCell / 4, 0, group.pace * setup_.ticks_per_second / 8);

  for (std::size_t i = 0; i < formation.size(); ++i) {
    // This pace closes a gap in about a second, if the unit can go that fast.
    const Coord catching_up = i < first ? 0 : (lag(i) - reference) / setup_.ticks_per_second;
    mover_.limit_pace(formation[i].unit, std::max(group.pace + catching_up, group.pace / 2));
  }
  group.origin = {mean_of(formation, [&](const Ranked& member) { return units_.at(member.unit); }),
                  units_.height[formation[formation.size() / 2].unit]};
}

}  // namespace tickmarch::sim
