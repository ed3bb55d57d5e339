// Line of sight over terrain: which cells a ground unit sees from where it stands.
//
// A cell is hidden if it, or any cell on the line to it, is higher than the viewer's. This is
// shadow casting on bitmasks: each run of higher cells in a row is looked up in a precomputed table
// of shadows, so no ray is traced at run time. Units and structures block nothing.
#pragma once

#include "tickmarch/maps/terrain.h"
#include "tickmarch/server/game/fog/bit_grid.h"
#include "tickmarch/server/rules.h"

namespace tickmarch::server {

class Viewshed {
 public:
  Viewshed(const maps::Terrain& terrain, const game::Elevations& elevations);
  void terrain_changed(const maps::Terrain& terrain, CellRect cells);

  // Every cell within the radius.
  static const BitWindow& disc(int radius);
  // The part of the disc that is in sight. Valid until the next call.
  const BitWindow& visible_from(Cell from, int radius);

 private:
  std::array<std::uint8_t, 256> level_of_{};  // by ground: how many other elevations are lower
  int width_;
  std::vector<std::uint8_t> levels_;  // by cell
  std::vector<BitGrid> above_;        // for each level but the highest: the cells above it
  BitWindow higher_{}, seen_{};
};

}  // namespace tickmarch::server
