// Path queries for game code, such as a route's preview or a unit's range. They use only the
// Navigator interface, so they work on the grid and on the navmesh. None changes the navigator or
// the world.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "tickmarch/maps/result.h"
#include "tickmarch/sim/path/path_result.h"
#include "tickmarch/sim/path/queries/goal_finder.h"

namespace tickmarch::sim {

// Holds scratch memory, so keep one for each profile and thread. Costs are in the units of
// Route::cost: kCell for a cell of plain ground. The work is done at once, outside the budget.
class PathQueries {
 public:
  static constexpr std::size_t kMaxReachedPlaces = 1 << 20;

  struct Target {
    std::size_t index;
    Route route;
  };
  using Reached = CellSearch::Reached;

  // Keeps references to the navigator and the links. `radius` is the profile's.
  PathQueries(const Navigator& navigator, ProfileId profile, Coord radius,
              std::span<const maps::Link> links);
  PathQueries(const PathQueries&) = delete;
  PathQueries& operator=(const PathQueries&) = delete;

  // The next two run searches, so they fail while the navigator is not ready(). That can last a few
  // ticks after a very large edit.

  // The whole route that a unit would be given, smoothed.
  Result<PathResult> preview(Place from, Place goal);
  // The target that is cheapest to walk to, if the unit can reach and stand on any.
  Result<std::optional<Target>> nearest_target(Place from, std::span<const Place> targets);

  // As Game::nearest_goal().
  NearestGoal nearest_goal(Place from, std::span<const Goal> goals, std::int64_t max_cost,
                           Work max_work) {
    return goals_.find(from, goals, max_cost, max_work);
  }

  // `goal`, or the nearest place to it that the unit can get to and stand on.
  Place nearest_reachable(Place from, Place goal) const {
    Work work = 0;
    return navigator_.nearest_reachable(profile_, from, goal, work);
  }

  // How far the unit gets in a straight line: `to`, or a place just short of the first wall.
  Place line_of_walk(Place from, Place to) const {
    return line_of_walk(navigator_, profile_, from, to);
  }
  static Place line_of_walk(const Navigator& navigator, ProfileId profile, Place from, Place to);
  // One place in each cell that can be reached for at most `limit` by straight steps, diagonal
  // steps and links, the cheapest first. Fails if there are more than kMaxReachedPlaces.
  Result<std::vector<Reached>> within_cost(Place from, std::int64_t limit) const;
  // The place farthest from the threat that can be reached for at most `limit` without first
  // coming much closer to it.
  Result<Place> flee(Place from, Vec2 threat, std::int64_t limit) const;

  // The cost of walking a route's points. Route::cost is the cost before smoothing.
  std::int64_t cost_of(const Route& route) const;

 private:
  Result<std::vector<Reached>> flood(const CellSearch::Query& query) const;
  void search(Place from, Place goal, Route& route);

  const Navigator& navigator_;
  ProfileId profile_;
  Coord radius_;
  std::span<const maps::Link> links_;
  std::unique_ptr<Search> search_;
  CellSearch cells_;
  GoalFinder goals_;
};

}  // namespace tickmarch::sim
