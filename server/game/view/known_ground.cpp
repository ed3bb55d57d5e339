#include "tickmarch/server/game/view/known_ground.h"

#include <algorithm>

#include "tickmarch/sim/base/archive.h"

namespace tickmarch::server {

KnownGround::KnownGround(const Simulation& simulation, sim::TeamId team,
                         std::span<const maps::Edit> believed)
    : team_(team),
      original_(&simulation.scenario().setup.map.terrain),
      across_((original_->width() + kTile - 1) / kTile),
      stale_(static_cast<std::size_t>(across_) * ((original_->height() + kTile - 1) / kTile)) {
  if (!believed.empty()) edited_ = *original_;
  for (const maps::Edit& edit : believed) edited_->apply(edit);
  if (terrain() == simulation.ground()) return;
  for (int tile = 0; tile < std::ssize(stale_); ++tile)
    stale_[tile] = refresh_tile(simulation, tile);
  changes_.clear();
}

void KnownGround::save(sim::Writer& writer) const {
  const bool is_edited = edited_.has_value();
  writer(stale_, is_edited);
  if (edited_)
    writer.changed_bytes(edited_->cells().data(), original_->cells().data(),
                         original_->cells().size());
}

void KnownGround::load(sim::Reader& reader) {
  bool is_edited = false;
  reader(stale_, is_edited);
  edited_ = is_edited ? std::optional(*original_) : std::nullopt;
  if (edited_)
    reader.changed_bytes(edited_->cells().data(), original_->cells().data(),
                         original_->cells().size());
}

template <class Visit>
void KnownGround::for_tiles(CellRect cells, Visit visit) const {
  for (int y = cells.low.y / kTile; y <= cells.high.y / kTile; ++y) {
    for (int x = cells.low.x / kTile; x <= cells.high.x / kTile; ++x) visit(y * across_ + x);
  }
}

void KnownGround::update(const Simulation& simulation) {
  original_ = &simulation.scenario().setup.map.terrain;
  changes_.clear();
  to_refresh_.clear();
  for (const maps::Edit& edit : simulation.edits())
    for_tiles(edit.cells, [&](int tile) { to_refresh_.push_back(tile); });
  for (const CellRect cells : simulation.newly_seen(team_)) {
    for_tiles(cells, [&](int tile) {
      if (stale_[tile]) to_refresh_.push_back(tile);
    });
  }
  std::ranges::sort(to_refresh_);
  to_refresh_.erase(std::ranges::unique(to_refresh_).begin(), to_refresh_.end());
  for (const int tile : to_refresh_) stale_[tile] = refresh_tile(simulation, tile);
}

bool KnownGround::refresh_tile(const Simulation& simulation, int tile) {
  const maps::Terrain& ground = simulation.ground();
  const Cell low{tile % across_ * kTile, tile / across_ * kTile};
  const Cell high{std::min(low.x + kTile, ground.width()) - 1,
                  std::min(low.y + kTile, ground.height()) - 1};
  if (!simulation.sees_any(team_, {low, high})) return true;
  bool learnt = false, wrong = false;
  for (int y = low.y; y <= high.y; ++y) {
    for (int x = low.x; x <= high.x; ++x) {
      if (terrain().at({x, y}) == ground.at({x, y})) continue;
      const bool seen = simulation.game().sees(team_, Cell{x, y});
      (seen ? learnt : wrong) = true;
      if (!seen) continue;
      if (!edited_) edited_ = *original_;
      edited_->set({x, y}, ground.at({x, y}));
    }
  }
  if (learnt) changes_.push_back({low, high});
  return wrong;
}

}  // namespace tickmarch::server
