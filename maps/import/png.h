// Maps as PNG images: a pixel is a cell, and its colour is its ground.
#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "tickmarch/maps/map.h"
#include "tickmarch/maps/result.h"

namespace tickmarch::maps {

inline constexpr int kMaxImageSide = 8192;

bool is_png(const std::filesystem::path& file);

// A file beside it with the extension .legend may define more colours. Errors begin with a path.
Result<Map> load_png(const std::filesystem::path& file);

// Draws each cell `scale` pixels wide. At scale 1, load_png() reads back the same ground and sites.
Result<std::vector<std::uint8_t>> render_png(const Map& map, int scale);

}  // namespace tickmarch::maps
