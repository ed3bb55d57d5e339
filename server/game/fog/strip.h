// What the teams see of one strip of the map, 64 cells by 16. It is the unit in which the fog is
// recomputed, and holds nothing for a team that sees none of it.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "tickmarch/server/game/fog/sight_grants.h"
#include "tickmarch/server/game/fog/viewers.h"

namespace tickmarch::server {

// All that decides what teams see.
struct SightSources {
  const Viewers& viewers;
  const Viewshed& viewshed;
  const SightGrants& grants;
};

class Strip {
 public:
  static constexpr int kWidthShift = 6, kWidth = 1 << kWidthShift;
  static constexpr int kHeightShift = 4, kHeight = 1 << kHeightShift;
  using Rows = std::array<std::uint64_t, kHeight>;  // bit 0 is at the left

  // Flying units are seen over any terrain, and cloaked ones only where they are detected too.
  enum Layer : std::uint8_t { kGround, kSky, kDetected };

  // A box round the cells that have come into a team's sight.
  struct Gain {
    sim::TeamId team;
    CellRect cells;
  };

  // Recomputes what `teams` see of the strip, which has those cells of the map. Returns whether
  // anything has changed.
  bool recompute(CellRect cells, std::uint16_t teams, const SightSources& sources,
                 std::vector<Gain>& gains);

  // Both return a bit for each team that sees something there. Cells are those of the map, and
  // must be in this strip.
  std::uint16_t teams_seeing(Cell cell, Layer layer) const {
    std::uint64_t teams = 0;
    for (const Sight& sight : sights_) {
      const std::uint64_t row = sight.layers[layer][cell.y & (kHeight - 1)];
      teams |= (row >> (cell.x & (kWidth - 1)) & 1) * sight.team_bit;
    }
    return static_cast<std::uint16_t>(teams);
  }
  std::uint16_t teams_seeing_any(CellRect cells) const;

  static void fields(auto& self, auto& archive) { archive(self.sights_); }

 private:
  using Layers = std::array<Rows, 3>;
  struct Sight {
    std::uint64_t team_bit;
    Layers layers;
  };
  class Painter;

  bool store(sim::TeamId team, const Layers& layers, Cell origin, std::vector<Gain>& gains);

  std::vector<Sight> sights_;  // in order of team
};

}  // namespace tickmarch::server
