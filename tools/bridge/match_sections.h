// Builds the sections of a sync response that show the match itself: the match's
// description, the terrain, the fog, the units with their status, and the navmesh.
#pragma once

#include "tickmarch/server/game/rules/rules_file.h"
#include "tickmarch/tools/bridge/fog_mask.h"
#include "tickmarch/tools/bridge/navmesh_overlay.h"

namespace tickmarch::tools {

class MatchSections {
 public:
  // `map` is the terrain at the start, with its navmesh if known. `serial` numbers the match.
  MatchSections(net::MatchInfo match, maps::Map map, int serial);
  MatchSections(const MatchSections&) = delete;
  MatchSections& operator=(const MatchSections&) = delete;

  const net::MatchInfo& match() const { return match_; }
  void set_elevations(const game::Elevations& elevations) { elevations_ = elevations; }
  // For a 3D level, before the first update_fog().
  void set_solids(maps::CellSolids solids) { solids_ = std::move(solids); }
  // Takes one byte for each cell of the map.
  void set_terrain(std::span<const std::uint8_t> cells);

  // Recomputes what the team sees, unless that is already known for this tick. Team 0 sees all.
  void update_fog(const UnitRows& units, std::uint8_t team, Lookouts lookouts, net::Tick tick);

  void write(SyncResponse& response, const SyncRequest& sync, const UnitRows& units);

 private:
  std::vector<maps::Edit> edits_since_start(const UnitRows& units) const;

  net::MatchInfo match_;
  server::SharedRules rules_;
  game::Elevations elevations_;
  std::optional<maps::CellSolids> solids_;
  maps::Terrain initial_terrain_, terrain_;
  Section match_section_, terrain_section_, fog_section_;
  std::optional<FogMask> fog_;
  std::uint8_t fog_team_ = 0;
  net::Tick fog_tick_ = 0;
  NavmeshOverlay mesh_;
};

}  // namespace tickmarch::tools
