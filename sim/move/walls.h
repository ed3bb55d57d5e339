#pragma once

#include <cstdint>
#include <cstring>
#include <optional>
#include <vector>

#include "tickmarch/maps/terrain.h"

namespace tickmarch::sim {

// The cells that one movement class cannot enter, a bit each, and circles against them.
class Walls {
 public:
  Walls() = default;
  Walls(const maps::Terrain& terrain, const maps::Costs& costs);

  void update(const maps::Terrain& terrain, CellRect cells);

  // Whether any wall is in the square that reaches this far from the point.
  bool near(Vec2 point, Coord reach) const {
    const Cell low = cell_of(point - Vec2{reach, reach});
    const Cell high = cell_of(point + Vec2{reach, reach});
    std::uint64_t any = 0;
    for (int y = low.y; y <= high.y; ++y) any |= bits_from(low.x, y);
    return (any & first_bits(high.x - low.x + 1)) != 0;
  }

  bool fits(Vec2 centre, Coord radius) const;
  // The nearest place where the circle fits, if its centre is in the open and there is room.
  std::optional<Vec2> push_out(Vec2 centre, Coord radius) const;
  // What is left of a step that slides along the walls.
  Vec2 slide(Vec2 from, Vec2 step, Coord radius) const;

 private:
  // Solid cells all round the map, deeper than any body reaches in a tick.
  static constexpr int kBorder = 24;

  static std::uint64_t first_bits(int count) { return (std::uint64_t{1} << count) - 1; }
  // At least 57 cells of a row.
  std::uint64_t bits_from(int x, int y) const {
    const auto column = static_cast<unsigned>(x + kBorder);
    std::uint64_t bits = 0;
    std::memcpy(&bits, &bytes_[(y + kBorder) * row_bytes_ + column / 8], sizeof bits);
    return bits >> column % 8;
  }
  std::optional<Vec2> nearest_wall(Vec2 point, Coord closer_than) const;

  maps::Costs costs_{};
  int row_bytes_ = 0;
  std::vector<std::uint8_t> bytes_;
};

}  // namespace tickmarch::sim
