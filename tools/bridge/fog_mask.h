// The cells that a team sees, recomputed from the units' positions. This is only for drawing the
// fog: the replay says which units the team saw.
#pragma once

#include "tickmarch/server/game/fog/sight_grants.h"
#include "tickmarch/server/game/fog/visibility_map.h"
#include "tickmarch/tools/bridge/sync.h"

namespace tickmarch::tools {

std::uint8_t team_of(const net::MatchInfo& match, net::PlayerId player);
CellRect footprint_of(const net::UnitType& type, const UnitRows::Row& unit);

// What a team sees through.
struct Lookouts {
  game::Teams teams = 0;  // its own, and those that share their sight with it
  std::vector<server::Reveal> reveals;
};

class FogMask {
 public:
  // The mask samples every `stride` cells, so that it is at most 512 samples a side.
  static int stride_for(const net::MatchInfo& match);

  // Keeps references to the match and the solids, which may be null. Make a new one when the
  // terrain changes.
  FogMask(const net::MatchInfo& match, const maps::Terrain& terrain,
          const game::Elevations& elevations, const maps::CellSolids* solids = nullptr);

  void update(const UnitRows& units, Lookouts lookouts);
  // One bit for each sample, row by row, least significant bit first.
  Section section() const;

 private:
  const net::MatchInfo& match_;
  server::Viewshed viewshed_;
  server::VisibilityMap sight_;
  std::vector<server::Reveal> reveals_;
};

}  // namespace tickmarch::tools
