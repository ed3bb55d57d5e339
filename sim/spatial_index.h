// Finds the units near a place. It is a uniform grid of tiles, each with a linked list of the units
// whose centres are in it, and it serves everything but the contact solver's inner loop.
//
// A unit that sleeps is always in the right tile. The others are listed again by the first find()
// after they have moved, so a tick with no question costs nothing. The answers, and their order,
// do not depend on when that happened.
#pragma once

#include <cstdint>
#include <vector>

#include "tickmarch/sim/base/bit_set.h"
#include "tickmarch/sim/units.h"

namespace tickmarch::sim {

// From a point to the rim of a unit of that type, or to a structure's wall; 0 inside.
Coord distance_to_body(Vec2 from, Vec2 centre, const UnitType& type);

class SpatialIndex {
 public:
  // In a set of teams, bit n stands for team n, and bit 0 for neutral units.
  static constexpr std::uint32_t kEveryTeam = ~std::uint32_t{0};

  SpatialIndex(const Setup& setup, const Units& units);

  void add(UnitId unit);
  // The unit must not be asleep.
  void remove(UnitId unit);
  void units_moved() { stale_ = true; }
  // A unit must not move between falling asleep and waking.
  void set_asleep(UnitId unit, bool asleep);

  // Replaces `found` with the units of those teams that are within `radius` by distance_to_body().
  void find(Vec2 at, Coord radius, std::uint32_t teams, std::vector<UnitId>& found);
  // Adds to `found` every sleeper within `reach` of a unit in `awake`, and some that are further.
  void find_sleepers(const BitSet& awake, Coord reach, BitSet& found);

 private:
  static constexpr int kTileShift = kCellShift + 2;

  struct Tile {
    UnitId first = kNone;     // unless the index is stale, the list is in falling order of id
    std::uint32_t teams = 0;  // of every unit that has been in the list since it was last rebuilt
    Coord widest = 0;         // the same units' greatest distance from centre to rim or wall
    std::uint32_t sleeper_count = 0;
    std::uint32_t visit = 0;  // the last call of find_sleepers() that came here
  };
  struct Entry {
    Vec2 at;                         // where the unit was when it was listed
    std::int16_t radius, half_side;  // a unit has the first, and a structure the second
    std::uint32_t team;              // as a set
    UnitId previous, next;
  };

  Tile& tile_at(Vec2 at) { return tiles_[(at.y >> kTileShift) * across_ + (at.x >> kTileShift)]; }
  void link(UnitId unit);
  void rebuild();

  const Setup& setup_;
  const Units& units_;
  int across_, down_;
  Coord widest_ = 0;  // of all types
  std::vector<Tile> tiles_;
  std::vector<Tile*> used_tiles_;
  std::vector<Entry> entries_;  // by unit
  BitSet asleep_;
  std::uint32_t sleeper_count_ = 0, visit_ = 0;
  bool stale_ = true;
  std::vector<UnitId> near_;  // scratch, with room for every unit
};

}  // namespace tickmarch::sim
