// The result of a complete path query, and helpers for building and costing routes.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "tickmarch/maps/map.h"
#include "tickmarch/sim/path/navigator.h"

namespace tickmarch::sim {

enum class PathStatus : std::uint8_t {
  Found,
  Nearest,  // the goal cannot be reached, and the route ends as near as can be
  None,     // the unit fits nowhere on the map
};

// How many points of each route a search makes final, as Search::route() promises.
inline constexpr std::uint32_t kFinalPoints = 3;

// Empties a route, but keeps its memory.
inline void clear_route(Route& route) {
  route.points.clear();
  route.final_count = 0;
  route.cost = 0;
}

struct PathResult {
  PathStatus status = PathStatus::None;
  Route route;

  void clear() {
    status = PathStatus::None;
    clear_route(route);
  }
};

// Appends a point. If the route goes on in the same direction, it replaces the last point instead.
inline void extend_run(std::vector<Waypoint>& points, Waypoint next) {
  if (!points.empty() && next.by_link == 0 && points.back().place == next.place) return;
  if (points.size() >= 2 && next.by_link == 0 && points.back().by_link == 0) {
    const Vec2 last = points.back().place.at;
    const Vec2 before = last - points[points.size() - 2].place.at, after = next.place.at - last;
    if (cross(before, after) == 0 && dot(before, after) > 0) points.pop_back();
  }
  points.push_back(next);
}

// `onward` begins where the route ends, or the route is empty.
inline void append_route(Route& route, const Route& onward) {
  const std::uint32_t shared = route.points.empty() ? 0 : 1;
  if (route.final_count == route.points.size()) route.final_count += onward.final_count - shared;
  route.points.insert(route.points.end(), onward.points.begin() + shared, onward.points.end());
  route.cost += onward.cost;
}

// The cost of taking a link, in the units of Route::cost.
constexpr std::int64_t hop_cost(const maps::Link& link) {
  return std::int64_t{link.cost} * kCell / 10;
}

// The cost of a route along its points, given leg_cost(from, to) for the legs that are walked.
template <class LegCost>
std::int64_t route_cost(const Route& route, std::span<const maps::Link> links, LegCost leg_cost) {
  std::int64_t total = 0;
  for (std::size_t i = 1; i < route.points.size(); ++i) {
    const Place from = route.points[i - 1].place, to = route.points[i].place;
    if (route.points[i].by_link == 0) {
      total += leg_cost(from, to);
      continue;
    }
    // A route does not record which link it takes, and a unit may use one from a little way off. So
    // take the link whose ends are nearest.
    total += hop_cost(*std::ranges::min_element(links, {}, [&](const maps::Link& link) {
      return std::pair(distance(link.from.at, from.at) + distance(link.to.at, to.at), link.cost);
    }));
  }
  return total;
}

}  // namespace tickmarch::sim
