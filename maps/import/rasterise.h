// Painting shapes onto terrain. Points are in cells, and may lie off the map.
#pragma once

#include <cstdint>
#include <span>

#include "tickmarch/maps/terrain.h"

namespace tickmarch::maps {

struct Point {
  double x = 0, y = 0;

  friend Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y}; }
};

// Both return about how many steps they took.

// The cells whose centres are inside.
std::int64_t fill_polygon(Terrain& terrain, std::span<const Point> corners, Ground ground);
// Every cell that the line passes through, so that nothing slips across it.
std::int64_t draw_line(Terrain& terrain, Point from, Point to, Ground ground);

}  // namespace tickmarch::maps
