// The ground as a team under fog knows it: the original map, and the edited cells that the team has
// seen. Tiles that an edit touches are stale until the team has seen each cell that differs, and
// are looked at again only when it gains sight over them.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "tickmarch/server/game/simulation.h"

namespace tickmarch::server {

class KnownGround {
 public:
  // The team believes in those edits of the map, and learns what it sees.
  KnownGround(const Simulation& simulation, sim::TeamId team,
              std::span<const maps::Edit> believed = {});

  // Call it after every step.
  void update(const Simulation& simulation);

  // Both are valid until the next update or step. The second has the tiles that changed in the last
  // update.
  const maps::Terrain& terrain() const { return edited_ ? *edited_ : *original_; }
  std::span<const CellRect> changes() const { return changes_; }

  void save(sim::Writer& writer) const;
  void load(sim::Reader& reader);

 private:
  static constexpr int kTile = 16;

  template <class Visit>
  void for_tiles(CellRect cells, Visit visit) const;
  // Copies the cells that the team sees, and returns whether the tile is still stale.
  bool refresh_tile(const Simulation& simulation, int tile);

  sim::TeamId team_;
  const maps::Terrain* original_;
  std::optional<maps::Terrain> edited_;  // a copy, made when the team first sees an edit
  int across_;
  // Changes are reported by tile, since an edit's own rectangle would reveal its unseen part.
  std::vector<bool> stale_;
  std::vector<int> to_refresh_;  // scratch
  std::vector<CellRect> changes_;
};

}  // namespace tickmarch::server
