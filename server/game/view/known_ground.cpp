#include "tickmarch/server/game/view/known_ground.h"

#include <algorithm>

namespace tickmarch::server {

KnownGround::KnownGround(const Simulation& simulation, sim::TeamId team)
    : team_(team),
      terrain_(simulation.world().setup().map.terrain),
      across_((terrain_.width() + kTile - 1) / kTile) {
  mark_stale({{0, 0}, {terrain_.width() - 1, terrain_.height() - 1}});
  update(simulation);
  changes_.clear();
}

void KnownGround::update(const Simulation& simulation) {
  changes_.clear();
  for (const maps::Edit& edit : simulation.edits()) mark_stale(edit.cells);
  if (!simulation.edits().empty()) {
    std::ranges::sort(stale_tiles_);
    stale_tiles_.erase(std::ranges::unique(stale_tiles_).begin(), stale_tiles_.end());
  }
  // Check on every tick. If only an edit triggered this, its timing would reveal unseen edits.
  std::erase_if(stale_tiles_, [&](int tile) { return !refresh_tile(simulation, tile); });
}

void KnownGround::mark_stale(CellRect cells) {
  for (int y = cells.low.y / kTile; y <= cells.high.y / kTile; ++y) {
    for (int x = cells.low.x / kTile; x <= cells.high.x / kTile; ++x)
      stale_tiles_.push_back(y * across_ + x);
  }
}

bool KnownGround::refresh_tile(const Simulation& simulation, int tile) {
  const Cell low{tile % across_ * kTile, tile / across_ * kTile};
  const Cell high{std::min(low.x + kTile, terrain_.width()) - 1,
                  std::min(low.y + kTile, terrain_.height()) - 1};
  const maps::Terrain& ground = simulation.ground();
  bool learnt = false, wrong = false;
  for (int y = low.y; y <= high.y; ++y) {
    for (int x = low.x; x <= high.x; ++x) {
      if (terrain_.at({x, y}) == ground.at({x, y})) continue;
      const bool seen = simulation.game().sees(team_, Cell{x, y});
      if (seen) terrain_.set({x, y}, ground.at({x, y}));
      (seen ? learnt : wrong) = true;
    }
  }
  if (learnt) changes_.push_back({low, high});
  return wrong;
}

}  // namespace tickmarch::server
