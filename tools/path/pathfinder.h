// Puts every path search behind one interface, for the `path` command and the benchmarks. Each
// query runs to completion on the calling thread, without a match's request queue or work budget.
#pragma once

#include <memory>
#include <vector>

#include "tickmarch/maps/map.h"
#include "tickmarch/maps/result.h"
#include "tickmarch/sim/path/classic/classic_planner.h"
#include "tickmarch/sim/path/path_result.h"

namespace tickmarch::tools {

// Fast is the hierarchical grid search that matches use. Classic covers the searches on single
// cells: exact, A*, breadth-first and depth-first.
enum class SearchKind { Fast, Navmesh, Classic };

struct PathfinderOptions {
  SearchKind kind = SearchKind::Fast;
  sim::Profile profile{maps::land_costs(), kCell * 2 / 5};
  sim::grid::PlannerOptions classic;  // for SearchKind::Classic
};

struct PathQuery {
  Place from, to;
};

class Pathfinder {
 public:
  virtual ~Pathfinder() = default;

  virtual void find(const PathQuery& query, bool smooth, sim::PathResult& plan) = 0;
  // The route's cost, where a straight step on plain ground costs 10.
  virtual std::int64_t cost(const sim::Route& route, bool smooth) const = 0;
  // The cells that the last unsmoothed search explored.
  virtual std::vector<Cell> explored() const { return {}; }
  // The polygons of a navmesh.
  virtual std::vector<std::vector<Place>> outlines() const { return {}; }
  // 0 if unknown.
  virtual std::size_t memory_bytes() const { return 0; }
};

// Keeps a reference to the map, into which it bakes a navmesh if it needs one.
Result<std::unique_ptr<Pathfinder>> make_pathfinder(maps::Map& map,
                                                    const PathfinderOptions& options);

}  // namespace tickmarch::tools
