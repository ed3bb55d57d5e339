#pragma once

#include <filesystem>
#include <string_view>

#include "tickmarch/maps/map.h"
#include "tickmarch/maps/result.h"

namespace tickmarch::maps {

// Both take decoded text: a map of the Tiled editor, in XML or JSON.
bool looks_like_tiled(std::string_view text);
// Tilesets and templates are read from beside `file`. Errors begin with a path.
Result<Map> parse_tiled(std::string_view text, const std::filesystem::path& file);

}  // namespace tickmarch::maps
