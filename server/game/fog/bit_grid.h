// A bit for each cell of a map, read and written in square windows. Each word holds 64 cells of a
// row, and the words are stored column by column, so the rows of a window are adjacent in memory. A
// margin of kMaxSightCells all round means that no window needs clipping.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "tickmarch/sim/setup.h"

namespace tickmarch::server {

inline constexpr int kMaxSightCells = sim::kMaxSight / kCell;

// The cells around a centre cell: 2 * radius + 1 rows from the top, each with bit 0 at the left.
using BitWindow = std::array<std::uint64_t, 2 * kMaxSightCells + 1>;

// The range of a unit type's sight.
constexpr int sight_in_cells(Coord sight) {
  return std::clamp((sight + kCell / 2) / kCell, 0, kMaxSightCells);
}

// The cells of a window's row that are within its radius. `y` counts from the middle.
constexpr std::uint64_t disc_row(int radius, int y) {
  const int half = isqrt(radius * radius + radius - y * y);
  return ((std::uint64_t{1} << (2 * half + 1)) - 1) << (radius - half);
}

class BitGrid {
 public:
  BitGrid(int width, int height)
      : down_(height + 2 * kMaxSightCells),
        words_(static_cast<std::size_t>((width + 2 * kMaxSightCells) / 64 + 2) * down_) {}

  void clear() { std::ranges::fill(words_, 0); }

  // Cells must be on the map.
  bool has(Cell cell) const { return (words_[word_of(cell)] >> bit_of(cell) & 1) != 0; }
  void set(Cell cell, bool value) {
    const std::uint64_t bit = std::uint64_t{1} << bit_of(cell);
    std::uint64_t& word = words_[word_of(cell)];
    word = value ? word | bit : word & ~bit;
  }

  bool has_any(CellRect cells) const {
    for (Cell from = cells.low; from.x <= cells.high.x; from.x += 64 - bit_of(from)) {
      const int last = std::min(bit_of(from) + cells.high.x - from.x, 63);
      const std::uint64_t mask = kAll << bit_of(from) & kAll >> (63 - last);
      for (int y = 0; y <= cells.high.y - from.y; ++y) {
        if ((words_[word_of(from) + y] & mask) != 0) return true;
      }
    }
    return false;
  }

  // The 64 cells of a row from that one on.
  std::uint64_t row(Cell from) const {
    const std::uint64_t* left = &words_[word_of(from)];
    return *left >> bit_of(from) | left[down_] << 1 << (63 - bit_of(from));
  }

  // Copies out the rows of a window from `top` to `bottom`, which count from its middle. Returns
  // whether any of their bits is set.
  bool read(Cell middle, int radius, int top, int bottom, BitWindow& square) const {
    const Cell corner{middle.x - radius, middle.y - radius};
    const std::uint64_t *left = &words_[word_of(corner)], *right = left + down_;
    const std::uint64_t mask = kAll >> (63 - 2 * radius);
    const int shift = bit_of(corner);
    std::uint64_t any = 0;
    for (int y = radius + top; y <= radius + bottom; ++y) {
      any |= square[y] = (left[y] >> shift | right[y] << 1 << (63 - shift)) & mask;
    }
    return any != 0;
  }

  // ORs a window in.
  void paint(Cell middle, int radius, const BitWindow& square) {
    const Cell corner{middle.x - radius, middle.y - radius};
    std::uint64_t *left = &words_[word_of(corner)], *right = left + down_;
    const int shift = bit_of(corner);
    for (int y = 0; y <= 2 * radius; ++y) left[y] |= square[y] << shift;
    if (shift + 2 * radius < 64) return;
    for (int y = 0; y <= 2 * radius; ++y) right[y] |= square[y] >> (64 - shift);
  }

 private:
  static constexpr std::uint64_t kAll = ~std::uint64_t{0};

  static int bit_of(Cell cell) { return (cell.x + kMaxSightCells) & 63; }
  std::size_t word_of(Cell cell) const {
    return static_cast<std::size_t>((cell.x + kMaxSightCells) >> 6) * down_ + cell.y +
           kMaxSightCells;
  }

  int down_;  // words in a column
  std::vector<std::uint64_t> words_;
};

}  // namespace tickmarch::server
