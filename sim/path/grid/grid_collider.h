#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "tickmarch/sim/path/grid/obstacle_map.h"
#include "tickmarch/sim/path/wall_tolerance.h"

namespace tickmarch::sim::grid {

// A unit's circle, tested against the obstacles of its movement class. It is cheap to copy.
class GridCollider {
 public:
  GridCollider(const ObstacleMap& obstacles, Coord radius)
      : obstacles_(&obstacles), radius_(std::max(radius, kMinColliderRadius)) {}

  const ObstacleMap& obstacles() const { return *obstacles_; }
  Coord radius() const { return radius_; }
  // A slightly smaller circle, for a unit that a crowd may have pressed into a wall.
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
  // Nothing if the line is blocked.
  std::optional<std::int64_t> line_cost(Vec2 from, Vec2 to, Work& work) const {
    const Coord span = distance(from, to);
    if (obstacles_->cast_circle(from, to, span, radius_, work)) return std::nullopt;
    return obstacles_->cost(from, to, span, work);
  }

 private:
  // A point with no radius could slip between two blocked cells that meet at a corner.
  static constexpr Coord kMinColliderRadius = 16;

  const ObstacleMap* obstacles_;
  Coord radius_;
};

}  // namespace tickmarch::sim::grid
