// Line of sight over terrain: which cells a ground unit sees from where it stands.
//
// A cell is hidden if it, or any cell on the line to it, is higher than the viewer's. This is
// shadow casting on bitmasks: each run of higher cells in a row is looked up in a precomputed table
// of shadows, so no ray is traced at run time. Units and structures block nothing. On a 3D level, a
// cell must also be in sight over the geometry.
//
// Const members may be called from several threads at once.
#pragma once

#include <optional>

#include "tickmarch/maps/terrain.h"
#include "tickmarch/server/game/fog/level_viewshed.h"
#include "tickmarch/server/rules.h"

namespace tickmarch::server {

class Viewshed {
 public:
  static constexpr int kMaxLevels = 256;

  // Keeps a reference to `solids`, which are null on a grid map.
  Viewshed(const maps::Terrain& terrain, const game::Elevations& elevations,
           const maps::CellSolids* solids = nullptr);
  // Returns whether any of the cells is higher or lower than it was.
  bool terrain_changed(const maps::Terrain& terrain, CellRect cells);

  // Every cell within the radius.
  static const BitWindow& disc(int radius);
  // The cell that a ground unit there looks from, and is seen in.
  Cell standing_cell(Place place) const {
    return geometry_ ? geometry_->standing_cell(place) : cell_of(place.at);
  }
  // Writes the part of the disc that is in sight from a floor of that height. It need write only
  // the rows from `top` to `bottom`, which count from the middle.
  void visible_from(Cell from, Coord height, int radius, int top, int bottom,
                    BitWindow& seen) const;

  // How many other elevations are lower than the cell's.
  std::uint8_t level_at(Cell cell) const { return levels_[cell.y * width_ + cell.x]; }
  // Which of the 64 cells of a row, from that one on, are higher than the level.
  std::uint64_t row_above(int level, Cell from) const {
    return level < std::ssize(above_) ? above_[level].row(from) : 0;
  }

 private:
  void visible_over_elevations(Cell from, int radius, int top, int bottom, BitWindow& seen) const;

  std::optional<LevelViewshed> geometry_;
  std::array<std::uint8_t, 256> level_of_{};  // by ground: how many other elevations are lower
  int width_;
  std::vector<std::uint8_t> levels_;  // by cell
  std::vector<BitGrid> above_;        // for each level but the highest: the cells above it
};

}  // namespace tickmarch::server
