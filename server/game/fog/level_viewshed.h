// Line of sight over the geometry of a 3D level.
//
// A cell is in sight if nothing lies between the viewer's eye and a point at eye height above that
// cell. Rays go from the viewer to each cell on the rim of its range and keep the steepest slope so
// far, their horizon (the R2 viewshed algorithm). A ray follows the ground under it, and passes
// beneath whatever a unit could walk beneath. Each solid overhead hides only the slopes between its
// bottom and its top. The geometry never changes, so results are cached. Several threads may
// use it at once.
#pragma once

#include <mutex>
#include <vector>

#include "tickmarch/maps/navmesh/solids.h"
#include "tickmarch/server/game/fog/bit_grid.h"

namespace tickmarch::server {

inline constexpr Coord kEyeHeight = kCell * 3 / 2;
// Within this many cells the ground hides nothing, so a unit sees a melee attacker on a slope
// above.
inline constexpr int kAlwaysSeen = 2;

class LevelViewshed {
 public:
  // Keeps a reference to the solids.
  explicit LevelViewshed(const maps::CellSolids& solids);

  // The cell that a unit there looks from and is seen in. That is its own, unless it shares that
  // with a wall; then it is the nearest open one, which is on the unit's side of the wall.
  Cell standing_cell(Place place) const;
  // The part of Viewshed::disc() that is in sight from a floor of that height.
  BitWindow visible_from(Cell from, Coord height, int radius) const;

 private:
  struct Viewpoint {
    Cell cell;
    Coord height = 0;
    int radius = -1;

    friend bool operator==(const Viewpoint&, const Viewpoint&) = default;
  };
  struct Cached {
    Viewpoint viewer;
    BitWindow seen{};
  };
  // Of the tops of all solids in some cells.
  struct Range {
    Coord lowest = maps::kMaxHeight, highest = -maps::kMaxHeight;
  };

  // The slopes that the solids above a ray's ground hide. Rises are measured from the eye.
  class Shadows {
   public:
    void add(Coord bottom_rise, Coord top_rise, int step);
    bool hide(Coord rise, int step) const;

   private:
    struct Slopes {
      int low, high;
    };
    std::array<Slopes, kMaxSightCells * maps::kMaxSolidsInColumn> slopes_;
    std::size_t count_ = 0;  // how many of them are in use
  };

  bool is_open(Cell cell, Coord height) const;
  bool is_even_around(const Viewpoint& viewer) const;
  void cast_ray(const Viewpoint& viewer, Cell major, Cell minor, int slant, BitWindow& seen) const;

  const maps::CellSolids& solids_;
  CellRect tiles_;
  std::vector<Range> ranges_;  // by tile
  mutable std::vector<Cached> cache_;
  mutable std::array<std::mutex, 64> locks_;  // each guards every 64th entry
};

}  // namespace tickmarch::server
