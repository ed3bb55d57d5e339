#pragma once

#include <cstdint>
#include <vector>

#include "tickmarch/maps/terrain.h"
#include "tickmarch/sim/base/bit_set.h"
#include "tickmarch/sim/units.h"

namespace tickmarch::sim {

// Standing units, listed by tile, so that a tick touches only those that someone is near.
class Sleepers {
 public:
  Sleepers(const maps::Terrain& terrain, const Units& units);

  void resize(UnitId count) { resize_all(count, next_, previous_); }
  void add(UnitId unit, Vec2 at);
  void remove(UnitId unit, Vec2 at);
  // Adds to `found` every sleeper that an awake unit could push, or push another into.
  void find_near(const Units& units, const BitSet& awake, BitSet& found);

 private:
  struct Tile {
    UnitId first;
    std::uint32_t visit;
  };

  Tile& tile_at(Vec2 at) { return tiles_[(at.y >> shift_) * across_ + (at.x >> shift_)]; }

  Coord reach_ = 0;
  int shift_ = 0, across_ = 0, down_ = 0;
  std::uint32_t count_ = 0, visit_ = 0;
  std::vector<Tile> tiles_;
  std::vector<UnitId> next_, previous_;
};

}  // namespace tickmarch::sim
