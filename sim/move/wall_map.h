#pragma once

#include <functional>
#include <optional>

#include "tickmarch/maps/terrain.h"
#include "tickmarch/sim/move/wall_bits.h"

namespace tickmarch::sim {

// The cells that one movement class cannot enter or is slowed by, and collision between a circle
// and those that it cannot enter.
class WallMap {
 public:
  WallMap(const maps::Terrain& terrain, const maps::Costs& costs);

  // `is_passage` may say of a cell that is built on that it can be walked through.
  void update(const maps::Terrain& terrain, CellRect cells,
              const std::function<bool(Cell)>& is_passage = {});
  const maps::Costs& costs() const { return costs_; }

  // Whether the square that reaches this far from the point has a wall.
  bool wall_near(Vec2 point, Coord reach) const { return solid_.any_near(point, reach); }
  // Whether it has a wall or slow ground.
  bool rough_near(Vec2 point, Coord reach) const {
    return (reach > kCell || beside_rough_.test(cell_of(point))) && rough_.any_near(point, reach);
  }

  bool is_rough(Cell cell) const { return rough_.test(cell); }

  bool fits(Vec2 centre, Coord radius) const;
  // The nearest place where the circle fits, if its centre is in the open and there is room.
  std::optional<Vec2> push_out(Vec2 centre, Coord radius) const;
  // What is left of a step that slides along the walls.
  Vec2 slide(Vec2 from, Vec2 step, Coord radius) const;

 private:
  std::optional<Vec2> nearest_wall(Vec2 point, Coord closer_than) const;

  maps::Costs costs_{};
  WallBits solid_, rough_;
  WallBits beside_rough_;  // the rough cells and their eight neighbours
};

}  // namespace tickmarch::sim
