// The ground as a team under fog knows it: the original map, and the edited cells that the team has
// seen. Tiles that an edit touches are stale until the team has seen each cell that differs.
#pragma once

#include "tickmarch/server/game/simulation.h"

namespace tickmarch::server {

class KnownGround {
 public:
  KnownGround(const Simulation& simulation, sim::TeamId team);

  void update(const Simulation& simulation);

  const maps::Terrain& terrain() const { return terrain_; }
  // The tiles that changed in the last update.
  std::span<const CellRect> changes() const { return changes_; }

 private:
  static constexpr int kTile = 16;

  void mark_stale(CellRect cells);
  // Copies the cells that the team sees, and returns whether the tile is still stale.
  bool refresh_tile(const Simulation& simulation, int tile);

  sim::TeamId team_;
  maps::Terrain terrain_;
  int across_;
  // Changes are reported by tile, since an edit's own rectangle would reveal its unseen part.
  std::vector<int> stale_tiles_;
  std::vector<CellRect> changes_;
};

}  // namespace tickmarch::server
