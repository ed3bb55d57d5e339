// The polygons of one navmesh tile, as they are built and stored.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "tickmarch/maps/geometry.h"

namespace tickmarch::maps {

inline constexpr int kMaxCorners = 12;  // of one polygon

// A convex polygon whose corners run clockwise on screen.
struct TilePolygon {
  std::uint32_t first_corner = 0;
  std::uint8_t corner_count = 0;
  std::uint8_t factor = 1;
  std::int16_t band = 0;
};

struct TilePolygons {
  std::vector<TilePolygon> polygons;
  std::vector<Vec2> corners;

  std::span<const Vec2> outline(const TilePolygon& polygon) const {
    return std::span(corners).subspan(polygon.first_corner, polygon.corner_count);
  }
  void add(std::span<const Vec2> outline, int factor, int band) {
    polygons.push_back({static_cast<std::uint32_t>(corners.size()),
                        static_cast<std::uint8_t>(outline.size()),
                        static_cast<std::uint8_t>(factor), static_cast<std::int16_t>(band)});
    corners.insert(corners.end(), outline.begin(), outline.end());
  }
};

constexpr std::array<Vec2, 4> rectangle(Vec2 low, Vec2 high) {
  return {low, Vec2{high.x, low.y}, high, Vec2{low.x, high.y}};
}
// Whether the outline is convex, runs clockwise, has some area and repeats no corner.
bool is_convex(std::span<const Vec2> outline);
// Twice the signed area, which is positive if the corners run clockwise.
std::int64_t double_area(std::span<const Vec2> outline);

}  // namespace tickmarch::maps
