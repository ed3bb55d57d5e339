#include "tickmarch/sim/path/classic/classic_planner.h"

#include "tickmarch/sim/path/grid/smoothing.h"

namespace tickmarch::sim::grid {

ClassicPlanner::ClassicPlanner(const maps::Map& map, const Profile& profile, PlannerOptions options)
    : obstacles_(map.terrain, profile.costs),
      collider_(obstacles_, profile.radius),
      options_(options),
      graph_(collider_, options.diagonals, map.links) {
  if (options.algorithm == Algorithm::Exact && graph_.hops().empty()) {
    exact_.emplace(graph_);
    return;
  }
  textbook_.emplace(graph_);
  if (options.algorithm == Algorithm::Exact) options_.heuristic = Heuristic::Octile;
}

std::optional<int> ClassicPlanner::adjacent_node(Vec2 point) const {
  Work work = 0;
  for (const Cell node : node_grid().nodes_around(point)) {
    if (node_grid().factor(node) != 0 &&
        collider_.with_tolerance().can_walk(point, node_grid().position(node), work)) {
      return node_grid().index(node);
    }
  }
  return std::nullopt;
}

NodePath ClassicPlanner::search(int start, int goal) {
  if (exact_) return exact_->find(start, goal);
  if (options_.algorithm == Algorithm::BreadthFirst)
    return textbook_->uninformed(start, goal, false);
  if (options_.algorithm == Algorithm::DepthFirst) return textbook_->uninformed(start, goal, true);
  return textbook_->a_star(start, goal, options_.heuristic);
}

void ClassicPlanner::find_rough(Vec2 from, Vec2 to, PathResult& result) {
  result.clear();
  const std::optional<int> beside = adjacent_node(from), wanted = adjacent_node(to);
  const std::optional<int> start = beside ? beside : graph_.nearest(from);
  if (!start) return;
  const auto position = [&](int node) { return node_grid().position(node_grid().node(node)); };
  const bool reachable = wanted && graph_.nearest(position(*wanted), start) == wanted;
  const NodePath path = search(*start, reachable ? *wanted : *graph_.nearest(to, start));

  result.status = reachable ? PathStatus::Found : PathStatus::Nearest;
  result.route.cost = to_route_cost(path.cost);
  std::vector<Waypoint>& points = result.route.points;
  for (const NodePath::Stop& stop : path.stops) {
    extend_run(points, {{position(stop.node)}, stop.by_link ? 1U : 0U});
  }
  if (!beside) points.insert(points.begin(), Waypoint{{from}});
}

void ClassicPlanner::find(Vec2 from, Vec2 to, PathResult& result) {
  Route& route = result.route;
  Work work = 0;
  const std::int64_t least = std::int64_t{distance(from, to)} * obstacles_.least_factor();
  if (graph_.hops().empty() && collider_.line_cost(from, to, work) == least) {
    result.status = PathStatus::Found;
    route = {{{{from}}, {{to}}}, 2, least};
    return;
  }
  find_rough(from, to, result);
  if (result.status == PathStatus::None) return;
  if (route.points.front().place.at != from)
    route.points.insert(route.points.begin(), Waypoint{{from}});
  if (result.status == PathStatus::Found && route.points.back().place.at != to) {
    route.points.push_back({{to}});
  }
  // Smoothing stops at a leg that the unit cannot walk: the way out of an obstacle, or a step past
  // a corner that the diagonal rule allows. Those stay as they are.
  for (route.final_count = 1; route.final_count < route.points.size();) {
    smooth(collider_, route, UINT32_MAX);
    if (route.final_count < route.points.size()) ++route.final_count;
  }
}

std::vector<Cell> ClassicPlanner::explored() const {
  std::vector<Cell> nodes;
  for (int node = 0; node < node_grid().size(); ++node) {
    if (exact_ ? exact_->expanded(node) : textbook_->expanded(node)) {
      nodes.push_back(node_grid().node(node));
    }
  }
  return nodes;
}

std::size_t ClassicPlanner::memory_bytes() const {
  return obstacles_.memory_bytes() + graph_.memory_bytes() +
         (exact_ ? exact_->memory_bytes() : textbook_->memory_bytes());
}

}  // namespace tickmarch::sim::grid
