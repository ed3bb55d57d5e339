#include "tickmarch/server/game/fog.h"

#include <set>

namespace tickmarch::server {
namespace {

constexpr std::uint16_t kEveryone = UINT16_MAX;

bool flies(const sim::Setup& setup, const sim::UnitType& type) {
  return type.size == 0 && setup.movement_classes[type.movement_class].flies;
}

}  // namespace

Fog::Fog(const sim::World& world, const game::Elevations* elevations, int player_count)
    : seen_by_(world.units().size(), kEveryone) {
  if (elevations == nullptr) return;
  const maps::Terrain& terrain = world.setup().map.terrain;
  horizons_.emplace(terrain, *elevations);
  for (int player = 1; player <= player_count; ++player) {
    const sim::TeamId team = world.setup().team_of(static_cast<sim::PlayerId>(player));
    if (index_of_team_[team] != 0) continue;
    teams_.push_back({team, Sight(terrain.width(), terrain.height())});
    index_of_team_[team] = static_cast<std::uint8_t>(teams_.size());
  }
}

void Fog::after_step(const sim::World& world) {
  if (!horizons_) return;
  if (world.tick() % kLookEveryTicks == 0) return look(world);
  if (world.setup().map.links.empty()) return;
  // Or a unit would be seen for a moment at the far end of a teleporter.
  const sim::UnitsView units = world.units();
  for (std::uint32_t slot = 0; slot < units.size(); ++slot) {
    if (units.player[slot] != 0) seen_by_[slot] = who_sees(world.setup(), units, slot);
  }
}

void Fog::look(const sim::World& world) {
  if (!horizons_) return;
  const sim::Setup& setup = world.setup();
  const sim::UnitsView units = world.units();
  for (Team& team : teams_) team.sight.clear();
  for (std::uint32_t slot = 0; slot < units.size(); ++slot) {
    const sim::TeamId team = setup.team_of(units.player[slot]);
    if (team == 0) continue;
    const sim::UnitType& type = setup.unit_types[units.type[slot]];
    teams_[index_of_team_[team] - 1].sight.add(*horizons_, units.at(slot), type.sight,
                                               flies(setup, type));
  }
  for (std::uint32_t slot = 0; slot < units.size(); ++slot) {
    if (units.player[slot] != 0) seen_by_[slot] = who_sees(setup, units, slot);
  }
}

void Fog::survey(sim::World& world) const {
  for (const Team& team : teams_) {
    world.survey(team.id, [&team](CellRect cells) { return team.sight.sees_any(cells); });
  }
}

void Fog::chart_neutrals(sim::World& world) const {
  const sim::UnitsView units = world.units();
  std::set<std::array<int, 4>> sites;
  const auto key = [](CellRect cells) {
    return std::array{cells.low.x, cells.low.y, cells.high.x, cells.high.y};
  };
  for (std::uint32_t slot = 0; slot < units.size(); ++slot) {
    if (units.player[slot] != sim::kNeutral) continue;
    sites.insert(
        key(sim::footprint_of(world.setup().unit_types[units.type[slot]], units.at(slot))));
  }
  for (const Team& team : teams_) {
    world.survey(team.id, [&](CellRect cells) { return sites.contains(key(cells)); });
  }
}

void Fog::spawned(const sim::World& world, std::uint32_t slot) {
  seen_by_.resize(world.units().size());
  seen_by_[slot] = horizons_ ? who_sees(world.setup(), world.units(), slot) : kEveryone;
}

void Fog::ground_changed(const maps::Terrain& ground, CellRect cells) {
  if (horizons_) horizons_->terrain_changed(ground, cells);
}

bool Fog::sees(sim::TeamId team, Cell cell) const {
  if (!horizons_) return true;
  return team < index_of_team_.size() && index_of_team_[team] != 0 &&
         teams_[index_of_team_[team] - 1].sight.sees(cell);
}

std::uint16_t Fog::who_sees(const sim::Setup& setup, const sim::UnitsView& units,
                            std::uint32_t slot) const {
  const sim::UnitType& type = setup.unit_types[units.type[slot]];
  const sim::TeamId own = setup.team_of(units.player[slot]);
  std::uint16_t seen = sim::team_bit(own);
  for (const Team& team : teams_) {
    if (team.id == own) continue;
    if (type.size != 0 ? team.sight.sees_any(sim::footprint_of(type, units.at(slot)))
                       : team.sight.sees(cell_of(units.at(slot)), flies(setup, type))) {
      seen |= sim::team_bit(team.id);
    }
  }
  return seen;
}

}  // namespace tickmarch::server
