#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "tickmarch/sim/path/grid/obstacle_map.h"
#include "tickmarch/sim/path/wall_tolerance.h"

namespace tickmarch::sim::grid {

// A circle among the walls.
class GridCollider {
 public:
  GridCollider(const ObstacleMap& obstacles, Coord radius)
      : obstacles_(&obstacles), radius_(std::max(radius, kMinColliderRadius)) {}

  const ObstacleMap& obstacles() const { return *obstacles_; }
  Coord radius() const { return radius_; }
  // The same body, allowed as far into a wall as a crowd may press it.
  GridCollider with_tolerance() const {
    GridCollider smaller = *this;
    smaller.radius_ -= grid_line_check_tolerance(radius_);
    return smaller;
  }

  bool fits(Vec2 at, Work& work) const {
    return !obstacles_->cast_circle(at, at, 0, radius_, work);
  }
  bool can_walk(Vec2 from, Vec2 to, Work& work) const {
    return !obstacles_->cast_circle(from, to, distance(from, to), radius_, work);
  }
  std::optional<std::int64_t> line_cost(Vec2 from, Vec2 to, Work& work) const {
    const Coord span = distance(from, to);
    if (obstacles_->cast_circle(from, to, span, radius_, work)) return std::nullopt;
    return obstacles_->cost(from, to, span, work);
  }

 private:
  // A mere point could slip between two blocks that meet at a corner.
  static constexpr Coord kMinColliderRadius = 16;

  const ObstacleMap* obstacles_;
  Coord radius_;
};

}  // namespace tickmarch::sim::grid
