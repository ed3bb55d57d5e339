#include "tickmarch/sim/path/mesh/polygon.h"

namespace tickmarch::sim::mesh {
namespace {

constexpr Coord sign(Coord value) { return (value > 0) - (value < 0); }

}  // namespace

bool Polygon::contains(Vec2 point) const {
  if (box.nearest(point) != point) return false;
  Vec2 from = corners.back();
  for (const Vec2 to : corners) {
    if (cross(to - from, point - from) < 0) return false;
    from = to;
  }
  return true;
}

Vec2 Polygon::nearest(Vec2 point) const {
  if (const Vec2 in_box = box.nearest(point); contains(in_box)) return in_box;
  Vec2 best = corners.back(), from = best;
  const auto offer = [&](Vec2 candidate) {
    if (length_squared(candidate - point) < length_squared(best - point)) best = candidate;
  };
  for (const Vec2 to : corners) {
    offer(to);
    const Vec2 edge = to - from;
    const std::int64_t along = dot(edge, point - from);
    if (cross(edge, point - from) < 0 && along > 0 && along < length_squared(edge)) {
      Vec2 foot = from + scaled(edge, along, length_squared(edge));
      // Rounding can leave it just outside a slanted edge.
      if (!contains(foot)) foot = foot + Vec2{-sign(edge.y), sign(edge.x)};
      if (contains(foot)) offer(foot);
    }
    from = to;
  }
  return best;
}

std::optional<std::array<Vec2, 2>> shared_edge(const Polygon& first, const Polygon& second) {
  Vec2 a = first.corners.back();
  for (const Vec2 b : first.corners) {
    const Vec2 edge = b - a;
    Vec2 c = second.corners.back();
    for (const Vec2 d : second.corners) {
      if (cross(edge, c - a) == 0 && cross(edge, d - a) == 0 && dot(edge, d - c) < 0) {
        const Vec2 from = dot(edge, d - a) > 0 ? d : a, to = dot(edge, c - b) < 0 ? c : b;
        if (dot(edge, to - from) > 0) return std::array{from, to};
      }
      c = d;
    }
    a = b;
  }
  return std::nullopt;
}

}  // namespace tickmarch::sim::mesh
