// Every search behind one interface, for the `path` command and the benchmarks.
#pragma once

#include <memory>
#include <vector>

#include "tickmarch/maps/map.h"
#include "tickmarch/maps/result.h"
#include "tickmarch/sim/path/classic/classic_planner.h"
#include "tickmarch/sim/path/path_result.h"

namespace tickmarch::tools {

enum class SearchKind { Fast, Navmesh, Classic };

struct PathfinderOptions {
  SearchKind kind = SearchKind::Fast;
  sim::Profile profile{maps::land_costs(), kCell * 2 / 5};
  sim::grid::PlannerOptions classic;  // for Engine::Nodes
};

struct PathQuery {
  Place from, to;
};

class Pathfinder {
 public:
  virtual ~Pathfinder() = default;

  virtual void find(const PathQuery& query, bool smooth, sim::PathResult& plan) = 0;
  // In tenths of a cell of plain ground.
  virtual std::int64_t cost(const sim::Route& route, bool smooth) const = 0;
  // By the last search without smoothing.
  virtual std::vector<Cell> explored() const { return {}; }
  // The polygons of a navmesh.
  virtual std::vector<std::vector<Place>> outlines() const { return {}; }
  // 0 if unknown.
  virtual std::size_t memory_bytes() const { return 0; }
};

// Keeps a reference to the map, into which it bakes a navmesh if it needs one.
Result<std::unique_ptr<Pathfinder>> make_pathfinder(maps::Map& map,
                                                    const PathfinderOptions& options);

// In cells, without hops.
double walked_length(const sim::Route& route);

}  // namespace tickmarch::tools
