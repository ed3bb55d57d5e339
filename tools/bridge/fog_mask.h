// What a team sees, worked out again from where its units stand. It is only for drawing: the
// server decides which units a player gets.
#pragma once

#include "tickmarch/server/game/fog/visibility_map.h"
#include "tickmarch/tools/bridge/sync.h"

namespace tickmarch::tools {

std::uint8_t team_of(const net::MatchInfo& match, net::PlayerId player);
CellRect footprint_of(const net::UnitType& type, const UnitRows::Row& unit);

class FogMask {
 public:
  // On a large map, only every so many cells are drawn.
  static int stride_for(const net::MatchInfo& match);

  // Keeps a reference to the match. Make a new one when the terrain changes.
  FogMask(const net::MatchInfo& match, const maps::Terrain& terrain,
          const game::Elevations& elevations);

  void update(const UnitRows& units, std::uint8_t team);
  bool sees(const UnitRows::Row& unit) const;
  // A bit for each cell that is drawn, row by row and from the lowest.
  Section section() const;

 private:
  const net::MatchInfo& match_;
  server::Viewshed horizons_;
  server::VisibilityMap sight_;
};

}  // namespace tickmarch::tools
