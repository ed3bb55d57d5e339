// Fixed-point 2D geometry. It uses integers only, so every CPU gets the same results.
//
// x runs right and y down from the map's top left corner. Cell (3,4) has its centre at (3.5,4.5).
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

namespace tickmarch {

// A position or a length in 1/1024 of a cell: kCell is one cell.
using Coord = std::int32_t;
inline constexpr int kCellShift = 10;
inline constexpr Coord kCell = 1 << kCellShift;

struct Vec2 {
  Coord x = 0, y = 0;

  friend constexpr bool operator==(Vec2, Vec2) = default;
  friend constexpr Vec2 operator+(Vec2 a, Vec2 b) { return {a.x + b.x, a.y + b.y}; }
  friend constexpr Vec2 operator-(Vec2 a, Vec2 b) { return {a.x - b.x, a.y - b.y}; }
  friend constexpr Vec2 operator-(Vec2 a) { return {-a.x, -a.y}; }
};

// A point on a floor. The height tells a bridge from the road under it, and is 0 on grid maps.
struct Place {
  Vec2 at;
  Coord height = 0;

  friend constexpr bool operator==(Place, Place) = default;
};

// The column and row of a square of the map.
struct Cell {
  std::int32_t x = 0, y = 0;

  friend constexpr bool operator==(Cell, Cell) = default;
};

// A rectangle of cells. Both corners are included.
struct CellRect {
  Cell low, high;

  friend constexpr bool operator==(CellRect, CellRect) = default;
};

constexpr Cell cell_of(Vec2 point) { return {point.x >> kCellShift, point.y >> kCellShift}; }
constexpr Vec2 centre_of(Cell cell) {
  return {cell.x * kCell + kCell / 2, cell.y * kCell + kCell / 2};
}

constexpr std::int64_t dot(Vec2 a, Vec2 b) {
  return std::int64_t{a.x} * b.x + std::int64_t{a.y} * b.y;
}
// Positive when b points to the right of a, as seen on screen.
constexpr std::int64_t cross(Vec2 a, Vec2 b) {
  return std::int64_t{a.x} * b.y - std::int64_t{a.y} * b.x;
}
constexpr std::int64_t squared(std::int64_t value) { return value * value; }
constexpr std::int64_t length_squared(Vec2 v) { return dot(v, v); }

namespace detail {
// First guesses for isqrt(): 16 times the square root of (index + 1), rounded up.
inline constexpr auto kRootSeeds = [] {
  std::array<std::uint16_t, 256> seeds{};
  std::uint16_t root = 0;
  for (int i = 0; i < 256; ++i) {
    while (root * root < (i + 1) * 256) ++root;
    seeds[i] = root;
  }
  return seeds;
}();
}  // namespace detail

// The square root of a value below 2^62, rounded down.
constexpr std::int32_t isqrt(std::int64_t value) {
  if (value <= 0) return 0;
  const auto n = static_cast<std::uint64_t>(value);
  const int half_shift = std::max(0, static_cast<int>(std::bit_width(n)) - 7) / 2;
  std::uint64_t root =
      ((std::uint64_t{detail::kRootSeeds[n >> (2 * half_shift)]} << half_shift) + 15) >> 4;
  while (root * root > n) root = (root + n / root) / 2;  // Newton's method, from above
  return static_cast<std::int32_t>(root);
}

constexpr Coord length(Vec2 v) { return isqrt(length_squared(v)); }
constexpr Coord distance(Vec2 a, Vec2 b) { return length(b - a); }
// Whether the points are at most `reach` apart. Cheaper than distance().
constexpr bool within(Vec2 a, Vec2 b, Coord reach) {
  return length_squared(b - a) <= squared(reach);
}

// v * numerator / denominator, rounded toward zero so that mirrored inputs give mirrored results.
constexpr Vec2 scaled(Vec2 v, std::int64_t numerator, std::int64_t denominator) {
  return {static_cast<Coord>(v.x * numerator / denominator),
          static_cast<Coord>(v.y * numerator / denominator)};
}

// The vector of length `wanted` in the direction of `v`. A zero vector stays zero.
constexpr Vec2 with_length(Vec2 v, Coord wanted) {
  const Coord now = length(v);
  return now == 0 ? Vec2{} : scaled(v, wanted, now);
}

// The point between `a` and `b` that is nearest to `point`.
constexpr Vec2 nearest_on_segment(Vec2 point, Vec2 a, Vec2 b) {
  const Coord span = distance(a, b);
  if (span == 0) return a;
  return a + scaled(b - a, std::clamp<std::int64_t>(dot(point - a, b - a) / span, 0, span), span);
}

}  // namespace tickmarch
