#include "tickmarch/sim/nav/terrain_layers.h"

#include <utility>

namespace tickmarch::sim {

void TerrainLayers::edit(const maps::Edit& edit) {
  ground_.apply(edit);
  combine(edit);
}

maps::Edit TerrainLayers::set_occupied(CellRect cells, bool occupied) {
  occupancy_.resize(ground_.cells().size());
  for (int y = cells.low.y; y <= cells.high.y; ++y) {
    for (int x = cells.low.x; x <= cells.high.x; ++x) {
      occupied ? ++occupancy_[index_of({x, y})] : --occupancy_[index_of({x, y})];
    }
  }
  const maps::Edit edit{occupied ? maps::EditKind::Block : maps::EditKind::Vacate, cells};
  combine(edit);
  return edit;
}

std::uint16_t TerrainLayers::set_open(CellRect cells, std::uint16_t teams) {
  if (teams == 0 && open_to_.empty()) return 0;
  open_to_.resize(ground_.cells().size());
  std::uint16_t before = 0;
  for (int y = cells.low.y; y <= cells.high.y; ++y) {
    for (int x = cells.low.x; x <= cells.high.x; ++x)
      before |= std::exchange(open_to_[index_of({x, y})], teams);
  }
  return before;
}

void TerrainLayers::combine(const maps::Edit& edit) {
  for (const maps::Edit& change : changes_for(edit, 0)) combined_.apply(change);
}

bool TerrainLayers::is_blocked(Cell cell, TeamId team) const {
  return (ground_.at(cell) & maps::kBuiltOn) != 0 ||
         (!occupancy_.empty() && occupancy_[index_of(cell)] != 0 && !is_passage(cell, team));
}

// An edit that opens cells is followed by one that blocks each run of them that a layer still
// holds.
std::span<const maps::Edit> TerrainLayers::changes_for(const maps::Edit& edit, TeamId team) {
  changes_.assign(1, edit);
  const auto [low, high] = edit.cells;
  const bool opens = edit.kind == maps::EditKind::Clear || edit.kind == maps::EditKind::Vacate;
  for (int y = low.y; y <= high.y && opens; ++y) {
    for (int x = low.x; x <= high.x; ++x) {
      if (!is_blocked({x, y}, team)) continue;
      const Cell first{x, y};
      while (x < high.x && is_blocked({x + 1, y}, team)) ++x;
      changes_.push_back({maps::EditKind::Block, {first, {x, y}}});
    }
  }
  return changes_;
}

}  // namespace tickmarch::sim
