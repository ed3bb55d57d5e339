// The .map and .scen formats of the Moving AI benchmarks (https://movingai.com/benchmarks/).
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tickmarch/maps/result.h"
#include "tickmarch/maps/terrain.h"

namespace tickmarch::maps {

// One line of a .scen file.
struct BenchmarkQuery {
  Cell from, to;
};

bool looks_like_moving_ai_map(std::string_view text);

// Both take decoded text. Errors begin with "<file_name>:<line>: ".
Result<Terrain> parse_moving_ai_map(std::string_view text, const std::string& file_name);
Result<std::vector<BenchmarkQuery>> parse_moving_ai_queries(std::string_view text,
                                                            const std::string& file_name,
                                                            const Terrain& terrain);

// Cells that are built on are written as cliffs.
std::string to_moving_ai_map(const Terrain& terrain);

}  // namespace tickmarch::maps
