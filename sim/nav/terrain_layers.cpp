#include "tickmarch/sim/nav/terrain_layers.h"

namespace tickmarch::sim {

std::span<const maps::Edit> TerrainLayers::edit(const maps::Edit& edit) {
  ground_.apply(edit);
  return combine(edit);
}

std::span<const maps::Edit> TerrainLayers::set_occupied(CellRect cells, bool occupied) {
  occupancy_.resize(ground_.cells().size());
  for (int y = cells.low.y; y <= cells.high.y; ++y) {
    for (int x = cells.low.x; x <= cells.high.x; ++x) {
      occupied ? ++occupancy_[y * ground_.width() + x] : --occupancy_[y * ground_.width() + x];
    }
  }
  return combine({occupied ? maps::EditKind::Block : maps::EditKind::Vacate, cells});
}

bool TerrainLayers::is_blocked(Cell cell) const {
  return (ground_.at(cell) & maps::kBuiltOn) != 0 ||
         (!occupancy_.empty() && occupancy_[cell.y * ground_.width() + cell.x] != 0);
}

// An edit that opens cells is followed by one that blocks each run of them that a layer still
// holds.
std::span<const maps::Edit> TerrainLayers::combine(const maps::Edit& edit) {
  changes_.assign(1, edit);
  const auto [low, high] = edit.cells;
  for (int y = low.y; y <= high.y && edit.kind != maps::EditKind::Block; ++y) {
    for (int x = low.x; x <= high.x; ++x) {
      if (!is_blocked({x, y})) continue;
      const Cell first{x, y};
      while (x < high.x && is_blocked({x + 1, y})) ++x;
      changes_.push_back({maps::EditKind::Block, {first, {x, y}}});
    }
  }
  for (const maps::Edit& change : changes_) combined_.apply(change);
  return changes_;
}

}  // namespace tickmarch::sim
