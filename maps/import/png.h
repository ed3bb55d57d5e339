// Maps as pictures: a pixel is a cell, and its colour is its ground.
#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "tickmarch/maps/map.h"
#include "tickmarch/maps/result.h"

namespace tickmarch::maps {

inline constexpr int kMaxImageSide = 8192;

bool is_png(const std::filesystem::path& file);

// A file beside it that ends in .legend instead adds colours. Errors begin with a path.
Result<Map> load_png(const std::filesystem::path& file);

// With `scale` pixels for a cell's side. At 1, it loads with the same sites and ground.
Result<std::vector<std::uint8_t>> render_png(const Map& map, int scale);

}  // namespace tickmarch::maps
