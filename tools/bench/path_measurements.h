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
  // For each query, length times the factors under the path; negative if it did not arrive.
  std::vector<double> costs;
};

// Between cells that can reach each other. Fails if the map has hardly any.
Result<std::vector<PathQuery>> random_queries(const maps::Map& map, const sim::Profile& profile,
                                              int count, Random& random);

Result<SearchResults> measure_pathfinder(maps::Map map, const PathfinderOptions& options,
                                         bool smooth, std::span<const PathQuery> queries);
Result<SearchResults> measure_detour(const maps::Map& map, const sim::Profile& profile,
                                     std::span<const PathQuery> queries);

// The mean time from an edit until nothing is left to repair, as buildings of 4 by 4 cells go up at
// the start of each query and come down again.
double repair_us(sim::Navigator& navigator, const maps::Terrain& terrain, const maps::Costs& costs,
                 std::span<const PathQuery> sites);

}  // namespace tickmarch::tools
