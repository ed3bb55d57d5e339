// The cells that a team sees, recomputed from its units' positions. This is only for drawing the
// fog: the replay says which units the team saw.
#pragma once

#include "tickmarch/server/game/fog/visibility_map.h"
#include "tickmarch/tools/bridge/sync.h"

namespace tickmarch::tools {

std::uint8_t team_of(const net::MatchInfo& match, net::PlayerId player);
CellRect footprint_of(const net::UnitType& type, const UnitRows::Row& unit);

class FogMask {
 public:
  // The mask samples every `stride` cells, so that it is at most 512 samples a side.
  static int stride_for(const net::MatchInfo& match);

  // Keeps references to the match and the solids, which may be null. Make a new one when the
  // terrain changes.
  FogMask(const net::MatchInfo& match, const maps::Terrain& terrain,
          const game::Elevations& elevations, const maps::CellSolids* solids = nullptr);

  void update(const UnitRows& units, std::uint8_t team);
  // One bit for each sample, row by row, least significant bit first.
  Section section() const;

 private:
  const net::MatchInfo& match_;
  server::Viewshed viewshed_;
  server::VisibilityMap sight_;
};

}  // namespace tickmarch::tools
