#include "tickmarch/tools/bridge/match_sections.h"

#include "tickmarch/tools/bridge/page_json.h"

namespace tickmarch::tools {

MatchSections::MatchSections(net::MatchInfo match, maps::Map map, int serial)
    : match_(std::move(match)),
      rules_(server::rules_from_json(match_.rules).value_or(std::make_shared<game::Rules>())),
      elevations_(rules_->elevations),
      initial_terrain_(map.terrain),
      terrain_(map.terrain),
      match_section_(describe_match(match_, serial)),
      terrain_section_(Section::of<maps::Ground>(initial_terrain_.cells())),
      mesh_(std::move(map)) {}

void MatchSections::set_terrain(std::span<const std::uint8_t> cells) {
  if (cells.size() != terrain_.cells().size() || std::ranges::equal(cells, terrain_.cells()))
    return;
  std::ranges::copy(cells, terrain_.cells().begin());
  terrain_section_ = Section::of(cells);
  fog_.reset();
}

void MatchSections::update_fog(const UnitRows& units, std::uint8_t team, Lookouts lookouts,
                               net::Tick tick) {
  if (!match_.fog) team = 0;
  if (fog_ && team == fog_team_ && tick == fog_tick_) return;
  fog_team_ = team;
  fog_tick_ = tick;
  fog_section_ = {};
  if (team == 0) return;
  if (!fog_) fog_.emplace(match_, terrain_, elevations_, solids_ ? &*solids_ : nullptr);
  fog_->update(units, std::move(lookouts));
  fog_section_ = fog_->section();
}

void MatchSections::write(SyncResponse& response, const SyncRequest& sync, const UnitRows& units) {
  response.add("match", match_section_);
  response.add("terrain", terrain_section_);
  response.add("fog", fog_section_);
  response.add("units", units.section());
  response.add("statuses", Section(describe_statuses(units.rows(), match_)));
  if (match_.navmesh && sync.mesh_type && *sync.mesh_type < match_.unit_types.size()) {
    const sim::Profile profile = profile_of(match_.unit_types[*sync.mesh_type], *rules_);
    response.add("mesh", mesh_.section(profile, edits_since_start(units)));
  }
}

// The edits of the terrain, and one for each structure but an open gate.
std::vector<maps::Edit> MatchSections::edits_since_start(const UnitRows& units) const {
  std::vector<maps::Edit> edits = edits_between(initial_terrain_, terrain_);
  for (const UnitRows::Row& unit : units.rows()) {
    const net::UnitType& type = match_.unit_types[unit.type];
    if (type.size > 0 && unit.status[server::kOpenToStatus] == 0)
      edits.push_back({maps::EditKind::Block, footprint_of(type, unit)});
  }
  return edits;
}

}  // namespace tickmarch::tools
