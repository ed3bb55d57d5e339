// Axis-aligned bounding boxes, of points and of cells.
#pragma once

#include <algorithm>

#include "tickmarch/maps/geometry.h"

namespace tickmarch::maps {

struct Box {
  Vec2 low, high;

  void include(Vec2 point) {
    low = {std::min(low.x, point.x), std::min(low.y, point.y)};
    high = {std::max(high.x, point.x), std::max(high.y, point.y)};
  }
  // The point of the box that is nearest to `point`.
  Vec2 nearest(Vec2 point) const {
    return {std::clamp(point.x, low.x, high.x), std::clamp(point.y, low.y, high.y)};
  }
};

// The vector to `point` from the nearest point of a square whose top left is `corner`.
inline Vec2 away_from_square(Vec2 point, Vec2 corner, Coord side) {
  return point - Box{corner, corner + Vec2{side, side}}.nearest(point);
}

constexpr CellRect grown(CellRect rect, int by) {
  return {{rect.low.x - by, rect.low.y - by}, {rect.high.x + by, rect.high.y + by}};
}
// The smallest rectangle that holds both.
constexpr CellRect including(CellRect rect, Cell cell) {
  return {{std::min(rect.low.x, cell.x), std::min(rect.low.y, cell.y)},
          {std::max(rect.high.x, cell.x), std::max(rect.high.y, cell.y)}};
}

}  // namespace tickmarch::maps
