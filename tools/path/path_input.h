// Parses the values and files of the `path` command. Errors name the flag or the file.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "tickmarch/maps/map.h"
#include "tickmarch/maps/result.h"
#include "tickmarch/tools/path/pathfinder.h"

namespace tickmarch::tools {

// "X,Y" or "X,Y,HEIGHT", in cells. A whole X or Y names a cell, and stands for its centre.
Result<Place> parse_place(std::string_view flag, std::string_view text);
// "X,Y:X,Y" or "X,Y:X,Y:COST".
Result<maps::Link> parse_link(std::string_view text);
// Applies a cost factor such as "S=2".
Result<void> apply_cost(std::string_view text, maps::Costs& costs);

Result<void> check_on_map(std::string_view flag, Place place, const maps::Terrain& terrain);
// A Moving AI .scen file.
Result<std::vector<PathQuery>> load_queries(const std::filesystem::path& file,
                                            const maps::Terrain& terrain);

}  // namespace tickmarch::tools
