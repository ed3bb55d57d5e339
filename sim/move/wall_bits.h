#pragma once

#include <cstdint>
#include <cstring>
#include <vector>

#include "tickmarch/maps/geometry.h"

namespace tickmarch::sim {

// A bit for each cell, packed so that part of a row is read with one load. A border of set bits
// surrounds the map, wider than any body reaches in a tick, so no read needs clipping.
class WallBits {
 public:
  WallBits(int width, int height)
      : row_bytes_((width + 2 * kBorder) / 8 + 8),
        bytes_(static_cast<std::size_t>(row_bytes_) * (height + 2 * kBorder), 0xFF) {}

  void set(Cell cell, bool value) {
    std::uint8_t& byte = bytes_[(cell.y + kBorder) * row_bytes_ + (cell.x + kBorder) / 8];
    const int bit = 1 << (cell.x + kBorder) % 8;
    byte = static_cast<std::uint8_t>(value ? byte | bit : byte & ~bit);
  }
  bool test(Cell cell) const {
    const auto x = static_cast<unsigned>(cell.x + kBorder);
    return (bytes_[(cell.y + kBorder) * row_bytes_ + x / 8] >> x % 8 & 1) != 0;
  }
  // Up to 57 cells of a row, from `left` to `right`.
  std::uint64_t span(int left, int right, int y) const {
    return word_at(left, y) >> static_cast<unsigned>(left + kBorder) % 8 &
           ((std::uint64_t{2} << (right - left)) - 1);
  }
  // Whether any is set in the square that reaches this far from the point.
  bool any_near(Vec2 point, Coord reach) const {
    const Cell low = cell_of(point - Vec2{reach, reach}),
               high = cell_of(point + Vec2{reach, reach});
    // Most bodies span two or three rows. Reading three always is quicker than a branch.
    std::uint64_t any = span(low.x, high.x, low.y) | span(low.x, high.x, high.y) |
                        span(low.x, high.x, cell_of(point).y);
    if (reach > kCell) {
      for (int y = low.y + 1; y < high.y; ++y) any |= span(low.x, high.x, y);
    }
    return any != 0;
  }

 private:
  static constexpr int kBorder = 24;

  std::uint64_t word_at(int x, int y) const {
    std::uint64_t bits = 0;
    std::memcpy(&bits, &bytes_[(y + kBorder) * row_bytes_ + static_cast<unsigned>(x + kBorder) / 8],
                sizeof bits);
    return bits;
  }

  int row_bytes_ = 0;
  std::vector<std::uint8_t> bytes_;
};

}  // namespace tickmarch::sim
