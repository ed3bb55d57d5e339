// The map as a grid of cells, what each kind of ground costs to cross, and the edits that change
// cells during a match.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "tickmarch/maps/geometry.h"

namespace tickmarch::maps {

inline constexpr int kMaxMapSide = 4096;  // in cells
inline constexpr int kMaxFactor = 16;     // the highest cost factor

// What a cell holds: the ASCII symbol of its kind of ground, with the kBuiltOn bit set while
// something is built on the cell.
using Ground = std::uint8_t;
inline constexpr Ground kPlain = '.';
inline constexpr Ground kSwamp = 'S';
inline constexpr Ground kHill = 'H';
inline constexpr Ground kWater = 'W';
inline constexpr Ground kTrees = 'T';
inline constexpr Ground kCliff = '@';
inline constexpr Ground kBuiltOn = 0x80;
// The symbols '2' to '9' are land with that cost factor.
inline constexpr int kMaxNumberedFactor = 9;
// Every symbol that a map may hold. As in Moving AI maps, 'G' is plain and 'O' is a cliff.
inline constexpr std::string_view kGroundSymbols = ".GSHWT@O23456789";

// One movement class's cost factor for each Ground value, from 1 to kMaxFactor, or 0 for ground
// that the class cannot enter. A factor multiplies the cost of a path and divides a unit's speed.
using Costs = std::array<std::uint8_t, 256>;

// The built-in movement classes.
Costs land_costs();
Costs water_costs();
Costs amphibious_costs();
Costs air_costs();

enum class EditKind : std::uint32_t {
  Block,   // builds on the cells
  Clear,   // removes what was built, and levels to plain any ground that land units cannot enter
  Vacate,  // only removes what was built, and leaves the ground as it was
  Paint,   // makes the cells Edit::ground, and leaves what was built
};

// A change to a rectangle of cells.
struct Edit {
  EditKind kind = EditKind::Block;
  CellRect cells;
  std::uint32_t ground = 0;  // for Paint: one of kGroundSymbols

  friend bool operator==(const Edit&, const Edit&) = default;
};

// The ground of every cell. Except for contains() and factor(), members do not check that the cells
// they are given are on the map.
class Terrain {
 public:
  Terrain() = default;
  Terrain(int width, int height, Ground fill = kPlain);

  int width() const { return width_; }
  int height() const { return height_; }
  bool contains(Cell cell) const {
    return cell.x >= 0 && cell.y >= 0 && cell.x < width_ && cell.y < height_;
  }
  bool contains(CellRect rect) const {
    return contains(rect.low) && contains(rect.high) && rect.low.x <= rect.high.x &&
           rect.low.y <= rect.high.y;
  }

  Ground at(Cell cell) const { return cells_[cell.y * width_ + cell.x]; }
  // The cell's cost factor: 0 if it is impassable or outside the map.
  int factor(const Costs& costs, Cell cell) const { return contains(cell) ? costs[at(cell)] : 0; }
  // Row by row.
  std::span<const Ground> cells() const { return cells_; }
  std::span<Ground> cells() { return cells_; }

  void set(Cell cell, Ground ground) { cells_[cell.y * width_ + cell.x] = ground; }
  void fill(CellRect rect, Ground ground);
  void apply(const Edit& edit);

  friend bool operator==(const Terrain&, const Terrain&) = default;

 private:
  int width_ = 0, height_ = 0;
  std::vector<Ground> cells_;
};

}  // namespace tickmarch::maps
