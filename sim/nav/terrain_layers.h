// The map as it is now, in two layers: the terrain with its edits, and the cells that structures
// occupy. Neither changes the other, so clearing the ground under a structure leaves it blocked,
// and removing a structure leaves an edit's wall standing.
//
// Movement and pathfinding read the two combined, as one Terrain.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "tickmarch/maps/terrain.h"

namespace tickmarch::sim {

class TerrainLayers {
 public:
  explicit TerrainLayers(const maps::Terrain& map) : ground_(map), combined_(map) {}

  const maps::Terrain& ground() const { return ground_; }
  const maps::Terrain& combined() const { return combined_; }

  // Each returns the edits that bring a copy of combined() up to date, valid until the next call.
  std::span<const maps::Edit> edit(const maps::Edit& edit);
  std::span<const maps::Edit> set_occupied(CellRect cells, bool occupied);

  // The occupancy is not saved: after loading, call set_occupied() again for each structure. A hash
  // sees all of this through the nav graphs' edits.
  static void fields(auto& self, auto& archive) {
    if constexpr (std::remove_cvref_t<decltype(archive)>::kWholeState) {
      archive.bytes(self.ground_.cells().data(), self.ground_.cells().size());
      archive.bytes(self.combined_.cells().data(), self.combined_.cells().size());
    }
  }

 private:
  bool is_blocked(Cell cell) const;
  std::span<const maps::Edit> combine(const maps::Edit& edit);

  maps::Terrain ground_, combined_;
  std::vector<std::uint8_t> occupancy_;  // by cell: how many structures; empty until the first
  std::vector<maps::Edit> changes_;
};

}  // namespace tickmarch::sim
