// Finds the units near a place. It is built on the first question after they have moved, and its
// answers do not depend on when that was.
#pragma once

#include "tickmarch/server/game/slots/unit_id.h"

namespace tickmarch::server {

// From a point to the rim of a unit of that type, or to a structure's wall; 0 inside.
Coord distance_to_body(Vec2 from, Vec2 middle, const sim::UnitType& type);

class UnitIndex {
 public:
  void units_moved() { built_ = false; }
  void spawned(const sim::World& world, std::uint32_t slot);
  void removed(std::uint32_t slot);

  void find(const sim::World& world, Vec2 at, Coord radius, game::Teams teams,
            std::vector<game::UnitId>& found);

 private:
  static constexpr std::uint32_t kEnd = UINT32_MAX;
  static constexpr int kTileShift = kCellShift + 2;

  struct Tile {
    std::uint32_t first = kEnd;  // the list is in falling order of slot
    game::Teams teams = 0;
    Coord widest = 0;  // from a middle to its rim or wall
  };
  struct Entry {
    Vec2 at;
    std::int16_t radius, half_side;  // one is 0
    game::Teams team;
    game::UnitId id;
    std::uint32_t next;
  };

  void build(const sim::World& world);
  void insert(const sim::Setup& setup, const sim::UnitsView& units, std::uint32_t slot);
  std::uint32_t tile_of(Vec2 at) const {
    return (at.y >> kTileShift) * across_ + (at.x >> kTileShift);
  }

  bool built_ = false;
  int across_ = 0, down_ = 0;
  Coord widest_ = 0;
  std::vector<Tile> tiles_;
  std::vector<std::uint32_t> used_tiles_;
  std::vector<Entry> entries_;      // by slot
  std::vector<game::UnitId> near_;  // with room for all
};

}  // namespace tickmarch::server
