// What the lie of the land hides from one place.
#pragma once

#include "tickmarch/maps/terrain.h"
#include "tickmarch/server/game/fog/bit_grid.h"
#include "tickmarch/server/rules.h"

namespace tickmarch::server {

class Viewshed {
 public:
  Viewshed(const maps::Terrain& terrain, const game::Elevations& elevations);
  void terrain_changed(const maps::Terrain& terrain, CellRect cells);

  static const BitWindow& disc(int radius);
  // The part of the disc that is in sight. Valid until the next call.
  const BitWindow& visible_from(Cell from, int radius);

 private:
  std::array<std::uint8_t, 256> level_of_{};  // by ground: how many other elevations are lower
  int width_;
  std::vector<std::uint8_t> levels_;  // by cell
  std::vector<BitGrid> above_;        // by level, but for the highest
  BitWindow higher_{}, seen_{};
};

}  // namespace tickmarch::server
