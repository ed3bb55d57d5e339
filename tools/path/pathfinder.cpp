#include "tickmarch/tools/path/pathfinder.h"

#include "tickmarch/maps/navmesh/bake.h"
#include "tickmarch/sim/path/grid/grid_navigator.h"
#include "tickmarch/sim/path/grid/grid_search.h"
#include "tickmarch/sim/path/mesh/mesh_navigator.h"
#include "tickmarch/sim/path/queries/path_queries.h"

namespace tickmarch::tools {
namespace {

using sim::grid::kStraight;

std::int64_t in_tenths(std::int64_t cost) { return (cost * kStraight + kCell / 2) / kCell; }

// An unsmoothed path pays for each step by the cell that it enters. A smoothed path pays for the
// terrain under each segment.
std::int64_t grid_cost(const sim::grid::ObstacleMap& obstacles,
                       const sim::grid::NodeGrid& node_grid, const maps::Map& map,
                       const sim::Route& route, bool smooth) {
  constexpr int kScale = kStraight;  // so that no step's cost is rounded
  std::int64_t walked = 0;
  const std::int64_t link_cost = sim::route_cost(route, map.links, [&](Place from, Place to) {
    sim::Work work = 0;
    const Cell end = cell_of(to.at);
    if (smooth) {
      walked += kScale * obstacles.cost(from.at, to.at, distance(from.at, to.at), work);
    } else if (node_grid.factor(cell_of(from.at)) != 0 &&
               node_grid.position(cell_of(from.at)) == from.at) {
      for (Cell node = cell_of(from.at); node != end;) {
        const Cell next = sim::grid::toward(node, end);
        walked += std::int64_t{sim::grid::octile(node, next)} * node_grid.factor(next) * kCell;
        node = next;
      }
    }
    return 0;
  });
  return in_tenths(walked / kScale + link_cost);
}

class ClassicPathfinder final : public Pathfinder {
 public:
  ClassicPathfinder(const maps::Map& map, const PathfinderOptions& options)
      : map_(map), planner_(map, options.profile, options.classic) {}

  void find(const PathQuery& query, bool smooth, sim::PathResult& plan) override {
    if (smooth) {
      planner_.find(query.from.at, query.to.at, plan);
    } else {
      planner_.find_rough(query.from.at, query.to.at, plan);
    }
  }
  std::int64_t cost(const sim::Route& route, bool smooth) const override {
    return smooth ? grid_cost(planner_.obstacles(), planner_.node_grid(), map_, route, true)
                  : in_tenths(route.cost);
  }
  std::vector<Cell> explored() const override { return planner_.explored(); }
  std::size_t memory_bytes() const override { return planner_.memory_bytes(); }

 private:
  const maps::Map& map_;
  sim::grid::ClassicPlanner planner_;
};

class FastPathfinder final : public Pathfinder {
 public:
  FastPathfinder(const maps::Map& map, const sim::Profile& profile)
      : map_(map),
        navigator_(map, {&profile, 1}),
        queries_(navigator_, 0, profile.radius, map.links),
        rough_search_(navigator_.profiles()) {
    rough_search_.skip_smoothing(true);
  }

  void find(const PathQuery& query, bool smooth, sim::PathResult& plan) override {
    if (smooth) {
      plan = queries_.preview(query.from, query.to).value();  // fails only after an edit
    } else {
      find_rough(query, plan);
    }
  }
  std::int64_t cost(const sim::Route& route, bool smooth) const override {
    return grid_cost(grid_profile().collider.obstacles(), grid_profile().hierarchy->node_grid(),
                     map_, route, smooth);
  }
  std::vector<Cell> explored() const override { return rough_search_.explored(); }
  std::size_t memory_bytes() const override { return navigator_.memory_bytes(); }

 private:
  const sim::grid::GridProfile& grid_profile() const { return navigator_.profiles()[0]; }

  void find_rough(const PathQuery& query, sim::PathResult& plan) {
    plan.clear();
    sim::Work work = 0;
    const sim::grid::NodeGrid& node_grid = grid_profile().hierarchy->node_grid();
    const sim::grid::EntryNode start = entry_node(grid_profile(), query.from.at, work);
    const Place end = navigator_.nearest_reachable(0, query.from, query.to, work);
    const Place from{start.walkable ? node_grid.position(start.node) : query.from.at};
    rough_search_.begin(0, {&from, 1},
                        {node_grid.position(entry_node(grid_profile(), end.at, work).node)});
    rough_search_.advance(sim::kUnlimitedWork);
    if (start.region == 0) return;
    plan.status = end.at == query.to.at ? sim::PathStatus::Found : sim::PathStatus::Nearest;
    for (const sim::Waypoint& point : rough_search_.route(0).points) {
      sim::extend_run(plan.route.points, point);
    }
  }

  const maps::Map& map_;
  sim::GridNavigator navigator_;
  sim::PathQueries queries_;
  sim::grid::GridSearch rough_search_;
};

class MeshPathfinder final : public Pathfinder {
 public:
  MeshPathfinder(const maps::Map& map, std::unique_ptr<sim::Navigator> navigator, Coord radius)
      : navigator_(std::move(navigator)), queries_(*navigator_, 0, radius, map.links) {}

  // The funnel is part of this search, so its paths are always smooth.
  void find(const PathQuery& query, bool /*smooth*/, sim::PathResult& plan) override {
    plan = queries_.preview(query.from, query.to).value();
  }
  std::int64_t cost(const sim::Route& route, bool /*smooth*/) const override {
    return in_tenths(queries_.cost_of(route));
  }
  std::vector<std::vector<Place>> outlines() const override {
    return sim::mesh_outlines(*navigator_, 0);
  }

 private:
  std::unique_ptr<sim::Navigator> navigator_;
  sim::PathQueries queries_;
};

}  // namespace

Result<std::unique_ptr<Pathfinder>> make_pathfinder(maps::Map& map,
                                                    const PathfinderOptions& options) {
  if (options.kind == SearchKind::Classic) return std::make_unique<ClassicPathfinder>(map, options);
  if (options.kind == SearchKind::Fast)
    return std::make_unique<FastPathfinder>(map, options.profile);
  const std::span profiles(&options.profile, 1);
  if (auto baked = maps::bake(map, profiles); !baked) return fail(baked.error());
  auto navigator = sim::make_mesh_navigator(map, profiles);
  if (!navigator) return fail(navigator.error());
  return std::make_unique<MeshPathfinder>(map, std::move(*navigator), options.profile.radius);
}

}  // namespace tickmarch::tools
