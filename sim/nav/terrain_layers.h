// The map as it is now, in two layers: the terrain with its edits, and the cells that structures
// occupy. Neither changes the other, so clearing the ground under a structure leaves it blocked,
// and removing a structure leaves an edit's wall standing.
//
// Movement and pathfinding read the two combined, as one Terrain. An open gate is built on like any
// structure, but is a passage for some teams.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "tickmarch/sim/setup.h"

namespace tickmarch::sim {

class TerrainLayers {
 public:
  explicit TerrainLayers(const maps::Terrain& map) : ground_(map), combined_(map) {}

  const maps::Terrain& ground() const { return ground_; }
  const maps::Terrain& combined() const { return combined_; }

  void edit(const maps::Edit& edit);
  // Returns the edit that this amounts to. A structure that goes must be open to nobody.
  maps::Edit set_occupied(CellRect cells, bool occupied);
  // For the cells of a gate. The teams are as team_bit() has them. Returns those that it had.
  std::uint16_t set_open(CellRect cells, std::uint16_t teams);

  bool is_passage(Cell cell, TeamId team) const {
    return !open_to_.empty() && (open_to_[index_of(cell)] & team_bit(team)) != 0 &&
           occupancy_[index_of(cell)] == 1 && (ground_.at(cell) & maps::kBuiltOn) == 0;
  }
  // The edits that bring a team's copy of combined() up to date after that one, with its passages
  // left open. They are valid until the next call.
  std::span<const maps::Edit> changes_for(const maps::Edit& edit, TeamId team);

  // The occupancy is not saved: after loading, call set_occupied() again for each structure. A hash
  // sees all of this through the nav graphs' edits.
  static void fields(auto& self, auto& archive) {
    if constexpr (std::remove_cvref_t<decltype(archive)>::kWholeState) {
      archive.bytes(self.ground_.cells().data(), self.ground_.cells().size());
      archive.bytes(self.combined_.cells().data(), self.combined_.cells().size());
      archive(self.open_to_);
    }
  }

 private:
  int index_of(Cell cell) const { return cell.y * ground_.width() + cell.x; }
  bool is_blocked(Cell cell, TeamId team) const;
  void combine(const maps::Edit& edit);

  maps::Terrain ground_, combined_;
  std::vector<std::uint8_t> occupancy_;  // by cell: how many structures; empty until the first
  std::vector<std::uint16_t> open_to_;   // by cell; empty until a gate opens
  std::vector<maps::Edit> changes_;
};

}  // namespace tickmarch::sim
