// The ground as a team under fog knows it: the map, and of each edit the cells that it has seen.
#pragma once

#include "tickmarch/server/game/simulation.h"

namespace tickmarch::server {

class KnownGround {
 public:
  KnownGround(const Simulation& simulation, sim::TeamId team);

  void update(const Simulation& simulation);

  const maps::Terrain& terrain() const { return terrain_; }
  std::span<const CellRect> changes() const { return changes_; }

 private:
  static constexpr int kTile = 16;

  void mark_stale(CellRect cells);
  // Returns whether the tile is still known wrongly.
  bool refresh_tile(const Simulation& simulation, int tile);

  sim::TeamId team_;
  maps::Terrain terrain_;
  int across_;
  // Changes are told by tile, since the shape of an edit would tell of its unseen part.
  std::vector<int> stale_tiles_;
  std::vector<CellRect> changes_;
};

}  // namespace tickmarch::server
