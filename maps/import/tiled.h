// Imports maps of the Tiled editor, in XML or JSON. tiled_document.h parses both into one tree,
// tiled_tilesets.h and tiled_objects.h say what its tiles and objects mean, and tiled.cpp paints
// the layers. Inside, errors are exceptions; parse_tiled() turns them into a Result.
#pragma once

#include <filesystem>
#include <string_view>

#include "tickmarch/maps/map.h"
#include "tickmarch/maps/result.h"

namespace tickmarch::maps {

// Both take decoded text.
bool looks_like_tiled(std::string_view text);
// Tilesets and templates are read from beside `file`. Errors begin with a path.
Result<Map> parse_tiled(std::string_view text, const std::filesystem::path& file);

}  // namespace tickmarch::maps
