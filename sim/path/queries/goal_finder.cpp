#include "tickmarch/sim/path/queries/goal_finder.h"

#include <algorithm>
#include <tuple>

#include "tickmarch/maps/bounds.h"
#include "tickmarch/sim/path/path_result.h"

namespace tickmarch::sim {
namespace {

// A straight line is taken at once if no other way can save more than this.
constexpr std::int64_t kGoodEnough = 4 * kCell;
// A query that allows no longer walk than this is left to the cell search.
constexpr std::int64_t kMostByCells = 32 * kCell;
// For any other, the cell search goes first if a goal is this near, and looks for a detour this
// long. Beyond that, the navigator's search is cheaper.
constexpr std::int64_t kNearGoal = 6 * kCell, kShortDetour = 6 * kCell;
constexpr Coord kLastStep = kCell * 3 / 2;
// One search answers for the places on a goal's edge that are this near and in a straight line.
constexpr Coord kSameSide = 8 * kCell;
constexpr Coord kSameFloor = 2 * kCell;

Vec2 box_point(const Goal& goal, Vec2 at) { return maps::Box{goal.low, goal.high}.nearest(at); }

// In a straight line.
Coord distance_to_goal(const Goal& goal, Vec2 at) {
  const Coord apart = distance(at, box_point(goal, at));
  return std::max({0, apart - goal.max_distance, goal.min_distance - apart});
}

// The point of the goal that is nearest in a straight line.
Vec2 goal_point(const Goal& goal, Vec2 at) {
  const Vec2 base = box_point(goal, at), away = at - base;
  const Coord apart = length(away);
  if (apart > goal.max_distance) return base + scaled(away, goal.max_distance, apart);
  if (apart >= goal.min_distance) return at;
  return apart == 0 ? Vec2{goal.high.x + goal.min_distance, at.y}
                    : base + scaled(away, goal.min_distance, apart);
}

bool at_goal_height(const Goal& goal, Coord height) {
  return std::abs(height - goal.height) - kSameFloor <= goal.max_distance;
}

}  // namespace

GoalFinder::InLine GoalFinder::find_in_line(Place from, std::span<const Goal> goals,
                                            std::int64_t max_cost) {
  if (goals.empty()) return {{.place = from}, true};
  from_ = from;
  goals_ = goals;
  max_cost_ = std::min(max_cost, kUnlimitedWork);
  best_ = {.cost = INT64_MAX};
  for (std::size_t index = 0; index < goals.size(); ++index) {
    const Coord apart = distance_to_goal(goals[index], from.at);
    if (apart < best_.cost) best_ = {.index = index, .cost = apart};
  }
  best_.place = {goal_point(goals[best_.index], from.at), goals[best_.index].height};
  find_shortcuts();
  least_cost_ = std::min(best_.cost, least_by_link(from.at));

  try_straight(from, 0, best_.index);
  best_.work = 0;
  const bool found = best_.status == GoalStatus::Found;
  InLine line{best_, (found && best_.cost <= least_cost_ + kGoodEnough) || least_cost_ > max_cost_};
  if (!found && !line.is_settled) line.way.status = GoalStatus::Unknown;
  return line;
}

NearestGoal GoalFinder::find(Place from, std::span<const Goal> goals, std::int64_t max_cost,
                             Work max_work) {
  const InLine line = find_in_line(from, goals, max_cost);
  if (line.is_settled || max_work <= 0) return line.way;

  max_work_ = max_work;
  const auto found = [&] { return best_.status == GoalStatus::Found; };
  bool finished = true;
  if (max_cost_ <= kMostByCells) {
    finished = search_cells(max_cost_);
  } else {
    const std::int64_t short_walk = least_cost_ + kShortDetour;
    if (least_cost_ <= kNearGoal) finished = search_cells(short_walk);
    if (finished && !(found() && least_cost_ <= kNearGoal && best_.cost <= short_walk))
      finished = search_graph();
  }
  if (!finished && !found()) best_.status = GoalStatus::Unknown;
  return best_;
}

Coord GoalFinder::least_distance(Vec2 from) const {
  Coord least = INT32_MAX;
  for (const Goal& goal : goals_) least = std::min(least, distance_to_goal(goal, from));
  return least;
}

// The links that could be on the way. After its first link a walk may take another, so the rest
// costs no less than the straight line to a goal, or the cheapest hop.
void GoalFinder::find_shortcuts() {
  shortcuts_.clear();
  std::int64_t cheapest_hop = INT32_MAX;
  for (const maps::Link& link : links_) cheapest_hop = std::min(cheapest_hop, hop_cost(link));
  for (const maps::Link& link : links_) {
    if (distance(from_.at, link.from.at) + hop_cost(link) > max_cost_) continue;
    const std::int64_t rest = std::min<std::int64_t>(least_distance(link.to.at), cheapest_hop);
    shortcuts_.push_back({link.from.at, hop_cost(link) + rest});
  }
}

std::int64_t GoalFinder::least_by_link(Vec2 from) const {
  std::int64_t least = kUnlimitedWork;
  for (const Shortcut& shortcut : shortcuts_)
    least = std::min(least, distance(from, shortcut.entrance) + shortcut.least_rest);
  return least;
}

std::int64_t GoalFinder::to_beat() const {
  return best_.status == GoalStatus::Found ? best_.cost : max_cost_ + 1;
}

void GoalFinder::offer(std::size_t index, Place place, std::int64_t cost) {
  if (cost < to_beat()) best_ = {GoalStatus::Found, index, place, cost, best_.work};
}

void GoalFinder::try_straight(Place from, std::int64_t so_far, std::size_t index) {
  const Goal& goal = goals_[index];
  Place to{goal_point(goal, from.at), from.height};
  std::optional<std::int64_t> cost;
  if (!is_on_floors() || at_goal_height(goal, from.height))
    cost = to == from ? 0 : navigator_.line_cost(profile_, from, to, best_.work);
  if (!cost && is_on_floors() && to.height != goal.height) {
    to.height = goal.height;
    cost = navigator_.line_cost(profile_, from, to, best_.work);
  }
  if (!cost) return;
  // A straight walk counts however slow its ground is.
  if (so_far == 0 && distance(from.at, to.at) <= max_cost_) max_cost_ = std::max(max_cost_, *cost);
  offer(index, to, so_far + *cost);
}

bool GoalFinder::search_cells(std::int64_t limit) {
  const std::function<std::int64_t(Vec2)> estimate = [this](Vec2 at) {
    best_.work += std::ssize(goals_) + std::ssize(shortcuts_);
    return std::min<std::int64_t>(least_distance(at), least_by_link(at));
  };
  cells_->begin({.from = from_, .limit = std::min(limit, to_beat()), .estimate = &estimate});
  bool finished = true;
  while (const std::optional<CellSearch::Step> step = cells_->next()) {
    if (step->cost + step->estimate >= to_beat()) break;
    finished = best_.work + cells_->work() < max_work_;
    if (!finished) break;
    if (step->estimate > kLastStep) continue;
    best_.work += std::ssize(goals_);
    for (std::size_t index = 0; index < goals_.size(); ++index) {
      if (distance_to_goal(goals_[index], step->place.at) <= kLastStep)
        try_straight(step->place, step->cost, index);
    }
  }
  best_.work += cells_->work();
  return finished;
}

bool GoalFinder::search_graph() {
  if (!navigator_.ready()) return false;
  by_distance_.clear();
  for (std::size_t index = 0; index < goals_.size(); ++index)
    by_distance_.emplace_back(distance_to_goal(goals_[index], from_.at), index);
  std::ranges::sort(by_distance_);
  const std::int64_t by_link = least_by_link(from_.at);
  for (const auto& [apart, index] : by_distance_) {
    if (std::min(apart, by_link) >= to_beat()) break;
    list_edge(goals_[index]);
    if (!search_edge(index)) return false;
  }
  return true;
}

// About one place for each cell along the edge by which a walk would enter the goal.
void GoalFinder::list_edge(const Goal& goal) {
  const bool too_near = distance(from_.at, box_point(goal, from_.at)) < goal.min_distance;
  const Coord edge = too_near ? goal.min_distance : goal.max_distance;
  const Vec2 margin{edge + kCell, edge + kCell};
  const Cell low = cell_of(goal.low - margin), high = cell_of(goal.high + margin);
  edge_.clear();
  for (Cell cell = low; cell.y <= high.y && best_.work < max_work_; ++cell.y) {
    best_.work += (high.x - low.x) / 2 + 1;
    for (cell.x = low.x; cell.x <= high.x; ++cell.x) {
      const Vec2 at = cells_->point_in(cell);
      if (std::abs(distance(at, box_point(goal, at)) - edge) > kCell) continue;
      const Place place{goal_point(goal, at), goal.height};
      if (navigator_.line_cost(profile_, place, place, best_.work)) edge_.push_back(place);
    }
  }
  std::ranges::sort(edge_, std::greater<>(), [&](Place place) {
    return std::tuple(length_squared(place.at - from_.at), place.at.x, place.at.y);
  });
}

bool GoalFinder::search_edge(std::size_t index) {
  // A unit may rest a little way inside a wall, but a search does not end there.
  constexpr Coord kNudge = kCell / 8;
  const std::int64_t by_link = least_by_link(from_.at);
  while (!edge_.empty() && best_.work < max_work_) {
    const Place wanted = edge_.back();
    edge_.pop_back();
    if (std::min<std::int64_t>(distance(from_.at, wanted.at), by_link) >= to_beat()) break;
    const Place end = navigator_.nearest_reachable(profile_, from_, wanted, best_.work);
    const bool reached = distance_to_goal(goals_[index], end.at) <= kNudge &&
                         (!is_on_floors() || at_goal_height(goals_[index], end.height));
    if (!reached && within(end.at, wanted.at, kLastStep)) continue;  // its neighbours may do

    std::optional<CellSearch::Reached> corner;  // the last of the route
    if (reached) {
      if (!search_route(end)) return false;
      const Route& route = search_->route(0);
      if (route.points.empty()) continue;
      std::int64_t last_leg = 0;
      const std::int64_t cost = route_cost(route, links_, [&](Place a, Place b) {
        return last_leg =
                   navigator_.line_cost(profile_, a, b, best_.work).value_or(distance(a.at, b.at));
      });
      offer(index, end, cost);
      if (route.points.size() > 1 && route.points.back().by_link == 0)
        corner = {route.points[route.points.size() - 2].place, cost - last_leg};
      if (corner) try_straight(corner->place, corner->cost, index);
    }
    std::erase_if(edge_, [&](Place other) {
      return within(other.at, wanted.at, kSameSide) &&
             navigator_.line_cost(profile_, wanted, other, best_.work);
    });
  }
  return best_.work < max_work_;
}

bool GoalFinder::search_route(Place goal) {
  search_->begin(profile_, {&from_, 1}, goal);
  best_.work += search_->advance(std::max<Work>(1, max_work_ - best_.work));
  if (!search_->done()) return false;
  best_.work += navigator_.tighten(profile_, search_->route(0), UINT32_MAX);
  return true;
}

}  // namespace tickmarch::sim
