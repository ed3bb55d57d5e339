// The measurements behind `tickmarch bench paths`. Times are CPU time on one thread.
#pragma once

#include <span>
#include <vector>

#include "tickmarch/maps/random.h"
#include "tickmarch/tools/path/pathfinder.h"

namespace tickmarch::tools {

struct SearchResults {
  double prepare_ms = 0;
  std::size_t memory_bytes = 0;  // 0 if unknown
  double query_us = 0;
  // Each query's path cost: length weighted by terrain. It is negative if the goal was missed.
  std::vector<double> costs;
};

// Picks pairs of cells that can reach each other. Fails if it finds none.
Result<std::vector<PathQuery>> random_queries(const maps::Map& map, const sim::Profile& profile,
                                              int count, Random& random);

Result<SearchResults> measure_pathfinder(maps::Map map, const PathfinderOptions& options,
                                         bool smooth, std::span<const PathQuery> queries);
Result<SearchResults> measure_detour(const maps::Map& map, const sim::Profile& profile,
                                     std::span<const PathQuery> queries);

// Places a 4 by 4 building at the start of each query, then removes them all. Returns the mean time
// of an edit and its repair.
double repair_us(sim::Navigator& navigator, const maps::Terrain& terrain, const maps::Costs& costs,
                 std::span<const PathQuery> sites);

}  // namespace tickmarch::tools
