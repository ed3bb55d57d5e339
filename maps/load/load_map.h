#pragma once

#include <filesystem>

#include "tickmarch/maps/map.h"
#include "tickmarch/maps/result.h"

namespace tickmarch::maps {

// Reads a map in any supported format. Errors begin with the file's path.
Result<Map> load_map(const std::filesystem::path& file);

}  // namespace tickmarch::maps
