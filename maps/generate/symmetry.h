// The reflections and rotations that leave a map unchanged.
#pragma once

#include <span>
#include <utility>
#include <vector>

#include "tickmarch/maps/terrain.h"

namespace tickmarch::maps {

// One of the eight symmetries of a square: swap x and y, then flip x, then flip y.
struct Symmetry {
  bool swaps = false, flips_x = false, flips_y = false;

  // Where a square of `side` cells goes. Both squares are named by their top left cell.
  Cell image(const Terrain& terrain, Cell cell, int side = 1) const {
    if (swaps) std::swap(cell.x, cell.y);
    return {flips_x ? terrain.width() - side - cell.x : cell.x,
            flips_y ? terrain.height() - side - cell.y : cell.y};
  }
  // This one, followed by `next`.
  Symmetry then(Symmetry next) const {
    return {swaps != next.swaps, (next.swaps ? flips_y : flips_x) != next.flips_x,
            (next.swaps ? flips_x : flips_y) != next.flips_y};
  }

  friend bool operator==(Symmetry, Symmetry) = default;
};

// The symmetries that keep every cell's cost and take each start to a start. The identity is first.
std::vector<Symmetry> symmetries_of(const Terrain& terrain, const Costs& costs,
                                    std::span<const Cell> starts = {});

}  // namespace tickmarch::maps
