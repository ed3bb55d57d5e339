#include "tickmarch/tools/bridge/fog_mask.h"

#include "tickmarch/maps/navmesh/baked.h"

namespace tickmarch::tools {
namespace {

constexpr int kMaxSide = 512;

}  // namespace

std::uint8_t team_of(const net::MatchInfo& match, net::PlayerId player) {
  if (player == 0 || player == net::kNeutral) return 0;
  return player <= match.players.size() ? match.players[player - 1].team : player;
}

CellRect footprint_of(const net::UnitType& type, const UnitRows::Row& unit) {
  return sim::footprint_of({.size = std::clamp(type.size, 1, sim::kMaxStructureSize),
                            .size_y = std::clamp(type.size_y, 0, sim::kMaxStructureSize)},
                           {unit.x, unit.y});
}

int FogMask::stride_for(const net::MatchInfo& match) {
  return std::max(1, (std::max(match.width, match.height) + kMaxSide - 1) / kMaxSide);
}

FogMask::FogMask(const net::MatchInfo& match, const maps::Terrain& terrain,
                 const game::Elevations& elevations, const maps::CellSolids* solids)
    : match_(match), viewshed_(terrain, elevations, solids), sight_(match.width, match.height) {}

void FogMask::update(const UnitRows& units, Lookouts lookouts) {
  sight_.clear();
  reveals_ = std::move(lookouts.reveals);
  for (const UnitRows::Row& unit : units.rows()) {
    const std::uint8_t team = team_of(match_, unit.player);
    if (team > sim::kMaxPlayers || (lookouts.teams >> team & 1) == 0) continue;
    if (unit.has_flag(server::kStowedFlag)) continue;
    const net::UnitType& type = match_.unit_types[unit.type];
    const Vec2 at{std::clamp(unit.x, 0, match_.width * kCell - 1),
                  std::clamp(unit.y, 0, match_.height * kCell - 1)};
    const Place place{at, std::clamp(unit.height, -maps::kMaxHeight, maps::kMaxHeight)};
    sight_.add(viewshed_, place, std::clamp(unit.sight(type), 0, sim::kMaxSight), type.flies);
  }
}

Section FogMask::section() const {
  const int stride = stride_for(match_);
  const int across = (match_.width + stride - 1) / stride;
  std::string bits((across * ((match_.height + stride - 1) / stride) + 7) / 8, '\0');
  const auto mark = [&](CellRect cells, auto is_seen) {
    const auto first = [&](int low) { return (std::max(low, 0) + stride - 1) / stride * stride; };
    for (int y = first(cells.low.y); y <= std::min(cells.high.y, match_.height - 1); y += stride) {
      for (int x = first(cells.low.x); x <= std::min(cells.high.x, match_.width - 1); x += stride) {
        const int sample = y / stride * across + x / stride;
        char& byte = bits[sample / 8];
        if (is_seen(Cell{x, y})) byte = static_cast<char>(byte | 1 << sample % 8);
      }
    }
  };
  mark({{0, 0}, {match_.width, match_.height}}, [&](Cell cell) { return sight_.sees(cell); });
  for (const server::Reveal& reveal : reveals_) {
    mark(reveal.cells(), [&](Cell cell) {
      return squared(cell.x - reveal.middle.x) + squared(cell.y - reveal.middle.y) <=
             squared(reveal.radius) + reveal.radius;
    });
  }
  return Section(std::move(bits));
}

}  // namespace tickmarch::tools
