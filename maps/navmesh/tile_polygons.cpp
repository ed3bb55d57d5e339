#include "tickmarch/maps/navmesh/tile_polygons.h"

namespace tickmarch::maps {

bool is_convex(std::span<const Vec2> outline) {
  for (std::size_t i = 0; i < outline.size(); ++i) {
    const Vec2 from = outline[i], edge = outline[(i + 1) % outline.size()] - from;
    for (std::size_t j = 0; j < outline.size(); ++j) {
      if (j != i && (outline[j] == from || cross(edge, outline[j] - from) < 0)) return false;
    }
  }
  return double_area(outline) > 0;
}

std::int64_t double_area(std::span<const Vec2> outline) {
  std::int64_t area = 0;
  for (std::size_t i = 2; i < outline.size(); ++i) {
    area += cross(outline[i - 1] - outline[0], outline[i] - outline[0]);
  }
  return area;
}

}  // namespace tickmarch::maps
