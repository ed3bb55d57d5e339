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
  const int size = std::clamp(type.size, 1, sim::kMaxStructureSize);
  return sim::footprint_of({.size = size}, {unit.x, unit.y});
}

int FogMask::stride_for(const net::MatchInfo& match) {
  return std::max(1, (std::max(match.width, match.height) + kMaxSide - 1) / kMaxSide);
}

FogMask::FogMask(const net::MatchInfo& match, const maps::Terrain& terrain,
                 const game::Elevations& elevations, const maps::CellSolids* solids)
    : match_(match), viewshed_(terrain, elevations, solids), sight_(match.width, match.height) {}

void FogMask::update(const UnitRows& units, std::uint8_t team) {
  sight_.clear();
  for (std::size_t index = 0; index < units.size(); ++index) {
    const UnitRows::Row unit = units[index];
    if (team_of(match_, unit.player) != team) continue;
    const net::UnitType& type = match_.unit_types[unit.type];
    const Vec2 at{std::clamp(unit.x, 0, match_.width * kCell - 1),
                  std::clamp(unit.y, 0, match_.height * kCell - 1)};
    const Place place{at, std::clamp(unit.height, -maps::kMaxHeight, maps::kMaxHeight)};
    sight_.add(viewshed_, place, std::clamp(type.sight, 0, sim::kMaxSight), type.flies);
  }
}

Section FogMask::section() const {
  const int stride = stride_for(match_);
  std::string bits;
  std::size_t count = 0;
  for (int y = 0; y < match_.height; y += stride) {
    for (int x = 0; x < match_.width; x += stride, ++count) {
      if (count % 8 == 0) bits += '\0';
      if (sight_.sees({x, y})) bits.back() = static_cast<char>(bits.back() | 1 << count % 8);
    }
  }
  return Section(std::move(bits));
}

}  // namespace tickmarch::tools
