#include "tickmarch/sim/path/classic/classic_planner.h"

#include "tickmarch/sim/path/grid/smoothing.h"

namespace tickmarch::sim::grid {

Planner::Planner(const maps::Map& map, const Profile& profile, PlannerOptions options)
    : walls_(map.terrain, profile.costs),
      body_(walls_, profile.radius),
      options_(options),
      graph_(body_, options.diagonals, map.links) {
  if (options.method == Method::Exact && graph_.hops().empty()) {
    exact_.emplace(graph_);
    return;
  }
  textbook_.emplace(graph_);
  if (options.method == Method::Exact) options_.heuristic = Heuristic::Octile;
}

std::optional<int> Planner::node_beside(Vec2 point) const {
  Work work = 0;
  for (const Cell node : lattice().around(point)) {
    if (lattice().factor(node) != 0 &&
        body_.squeezed().can_walk(point, lattice().position(node), work)) {
      return lattice().index(node);
    }
  }
  return std::nullopt;
}

NodePath Planner::search(int start, int goal) {
  if (exact_) return exact_->find(start, goal);
  if (options_.method == Method::BreadthFirst) return textbook_->breadth_first(start, goal);
  if (options_.method == Method::DepthFirst) return textbook_->depth_first(start, goal);
  return textbook_->a_star(start, goal, options_.heuristic);
}

void Planner::find_rough(Vec2 from, Vec2 to, Plan& plan) {
  plan.clear();
  const std::optional<int> beside = node_beside(from), wanted = node_beside(to);
  const std::optional<int> start = beside ? beside : graph_.nearest(from);
  if (!start) return;
  const auto position = [&](int node) { return lattice().position(lattice().node(node)); };
  const bool reachable = wanted && graph_.nearest(position(*wanted), start) == wanted;
  const NodePath path = search(*start, reachable ? *wanted : *graph_.nearest(to, start));

  plan.status = reachable ? PathStatus::Found : PathStatus::Nearest;
  plan.route.cost = in_coords(path.cost);
  std::vector<Waypoint>& points = plan.route.points;
  for (const NodePath::Stop& stop : path.stops) {
    extend_run(points, {{position(stop.node)}, stop.by_link ? 1U : 0U});
  }
  if (!beside) points.insert(points.begin(), Waypoint{{from}});
}

void Planner::find(Vec2 from, Vec2 to, Plan& plan) {
  Route& route = plan.route;
  Work work = 0;
  const std::int64_t least = std::int64_t{distance(from, to)} * walls_.least_factor();
  if (graph_.hops().empty() && body_.line_cost(from, to, work) == least) {
    plan.status = PathStatus::Found;
    route = {{{{from}}, {{to}}}, 2, least};
    return;
  }
  find_rough(from, to, plan);
  if (plan.status == PathStatus::None) return;
  if (route.points.front().place.at != from)
    route.points.insert(route.points.begin(), Waypoint{{from}});
  if (plan.status == PathStatus::Found && route.points.back().place.at != to) {
    route.points.push_back({{to}});
  }
  // Smoothing stops at a leg that the body cannot walk: the way out of an obstacle, or a step past
  // a corner that the diagonal rule allows. Those stay as they are.
  for (route.final_count = 1; route.final_count < route.points.size();) {
    smooth(body_, route, UINT32_MAX);
    if (route.final_count < route.points.size()) ++route.final_count;
  }
}

std::vector<Cell> Planner::explored() const {
  std::vector<Cell> nodes;
  for (int node = 0; node < lattice().size(); ++node) {
    if (exact_ ? exact_->expanded(node) : textbook_->expanded(node)) {
      nodes.push_back(lattice().node(node));
    }
  }
  return nodes;
}

std::size_t Planner::memory_bytes() const {
  return walls_.memory_bytes() + graph_.memory_bytes() +
         (exact_ ? exact_->memory_bytes() : textbook_->memory_bytes());
}

}  // namespace tickmarch::sim::grid
