// The cells that each team sees, in strips that are recomputed in turn.
//
// A strip's turn comes every kVisibilityInterval ticks, for all teams at once. Neighbouring strips
// take different ticks, so every tick has a like share of any army. A turn is skipped for the teams
// that have not stirred within sight of the strip, which changes nothing but the cost.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "tickmarch/maps/bounds.h"
#include "tickmarch/server/game/fog/strip.h"

namespace tickmarch::server {

inline constexpr sim::Tick kVisibilityInterval = 4;

class SightMap {
 public:
  SightMap(int width, int height);

  // Notes that those teams may see these cells differently. They may reach past the map.
  void invalidate(CellRect cells, std::uint16_t teams);
  // Gives the strips their turn in that tick, or with no tick all of them.
  void recompute(std::optional<sim::Tick> tick, const SightSources& sources,
                 sim::ThreadPool& threads);

  // Both are of the last recompute(). The first has the strips in which anything changed.
  std::span<const CellRect> changed() const { return changed_; }
  std::span<const CellRect> newly_seen(sim::TeamId team) const { return newly_seen_[team]; }

  // Both return a bit for each team that sees something there. Nobody sees off the map.
  std::uint16_t teams_seeing(Cell cell, Strip::Layer layer = Strip::kGround) const {
    if (!maps::overlap(area_, {cell, cell})) return 0;
    return strips_[(cell.y >> Strip::kHeightShift) * across_ + (cell.x >> Strip::kWidthShift)]
        .teams_seeing(cell, layer);
  }
  std::uint16_t teams_seeing_any(CellRect cells) const;

  static void fields(auto& self, auto& archive) {
    for (auto& strip : self.strips_) archive(strip);
  }

 private:
  // What one job of recompute() found.
  struct alignas(64) Part {
    std::vector<CellRect> changed;
    std::vector<Strip::Gain> gains;
  };

  CellRect cells_of(std::uint32_t strip) const;
  // Calls visit(strip, its turn) for each that has some of the cells.
  template <class Visit>
  void for_strips(CellRect cells, Visit visit) const;

  CellRect area_;
  int across_;
  std::vector<Strip> strips_;
  std::vector<std::uint16_t> stale_teams_;                             // by strip
  std::array<std::vector<std::uint32_t>, kVisibilityInterval> stale_;  // by turn
  std::vector<std::uint32_t> due_;
  std::vector<Part> parts_;
  std::vector<CellRect> changed_;
  std::array<std::vector<CellRect>, sim::kMaxPlayers + 1> newly_seen_;
};

}  // namespace tickmarch::server
