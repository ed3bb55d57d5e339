// What the teams see of one strip of the map, 64 cells by 16. It is the unit in which the fog is
// recomputed, and holds nothing for a team that sees none of it.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "tickmarch/server/game/fog/viewers.h"

namespace tickmarch::server {

class Strip {
 public:
  static constexpr int kWidthShift = 6, kWidth = 1 << kWidthShift;
  static constexpr int kHeightShift = 4, kHeight = 1 << kHeightShift;
  using Rows = std::array<std::uint64_t, kHeight>;  // bit 0 is at the left

  // A box round the cells that have come into a team's sight.
  struct Gain {
    sim::TeamId team;
    CellRect cells;
  };

  // Recomputes what `teams` see of the strip, which has those cells of the map. Returns whether
  // anything has changed.
  bool recompute(CellRect cells, std::uint16_t teams, const Viewers& viewers,
                 const Viewshed& viewshed, std::vector<Gain>& gains);

  // Both return a bit for each team that sees something there. Cells are those of the map, and
  // must be in this strip. Flying units are seen over any terrain.
  std::uint16_t teams_seeing(Cell cell, bool flies) const {
    std::uint64_t teams = 0;
    for (const Sight& sight : sights_) {
      const std::uint64_t row = sight.layers[flies ? kSky : kGround][cell.y & (kHeight - 1)];
      teams |= (row >> (cell.x & (kWidth - 1)) & 1) * sight.team_bit;
    }
    return static_cast<std::uint16_t>(teams);
  }
  std::uint16_t teams_seeing_any(CellRect cells) const;

  static void fields(auto& self, auto& archive) { archive(self.sights_); }

 private:
  static constexpr int kGround = 0, kSky = 1;
  using Layers = std::array<Rows, 2>;
  struct Sight {
    std::uint64_t team_bit;
    Layers layers;
  };
  class Painter;

  bool store(sim::TeamId team, const Layers& layers, Cell origin, std::vector<Gain>& gains);

  std::vector<Sight> sights_;  // in order of team
};

}  // namespace tickmarch::server
