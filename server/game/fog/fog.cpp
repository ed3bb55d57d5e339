#include "tickmarch/server/game/fog/fog.h"

#include <set>
#include <utility>

#include "tickmarch/maps/navmesh/level_shape.h"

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
  viewshed_.emplace(terrain, *elevations,
                    world.level() != nullptr ? &world.level()->solids() : nullptr);
  for (int player = 1; player <= player_count; ++player) {
    const sim::TeamId team = world.setup().team_of(static_cast<sim::PlayerId>(player));
    if (index_of_team_[team] != 0) continue;
    teams_.push_back({team, VisibilityMap(terrain.width(), terrain.height())});
    index_of_team_[team] = static_cast<std::uint8_t>(teams_.size());
  }
}

void Fog::after_step(const sim::World& world, ChangedSlots& changed) {
  if (!viewshed_) return;
  if (world.tick() % kVisibilityInterval == 0) return recompute(world, changed);
  // A unit that takes a link can leave a team's sight in one tick, and must not be seen arriving.
  if (!world.setup().map.links.empty()) update_seen_by(world, changed);
}

void Fog::recompute(const sim::World& world, ChangedSlots& changed) {
  if (!viewshed_) return;
  const sim::Setup& setup = world.setup();
  const sim::UnitsView units = world.units();
  for (Team& team : teams_) team.visibility.clear();
  for (std::uint32_t slot = 0; slot < units.size(); ++slot) {
    const sim::TeamId team = setup.team_of(units.player[slot]);
    if (team == 0) continue;
    const sim::UnitType& type = setup.unit_types[units.type[slot]];
    teams_[index_of_team_[team] - 1].visibility.add(*viewshed_, units.place(slot), type.sight,
                                                    flies(setup, type));
  }
  update_seen_by(world, changed);
}

void Fog::update_seen_by(const sim::World& world, ChangedSlots& changed) {
  const sim::Setup& setup = world.setup();
  const sim::UnitsView units = world.units();
  for (std::uint32_t slot = 0; slot < units.size(); ++slot) {
    if (units.player[slot] == 0) continue;
    const std::uint16_t seen = teams_seeing(setup, units, slot);
    if (std::exchange(seen_by_[slot], seen) != seen) changed.mark(slot);
  }
}

void Fog::reveal_edits(sim::World& world) const {
  for (const Team& team : teams_) {
    world.reveal_edits(team.id, std::array{maps::area_of(world.terrain())},
                       [&team](CellRect cells) { return team.visibility.sees_any(cells); });
  }
}

void Fog::reveal_neutrals(sim::World& world) const {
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
    world.reveal_edits(team.id, std::array{maps::area_of(world.terrain())},
                       [&](CellRect cells) { return sites.contains(key(cells)); });
  }
}

void Fog::spawned(const sim::World& world, std::uint32_t slot) {
  seen_by_.resize(world.units().size());
  seen_by_[slot] = viewshed_ ? teams_seeing(world.setup(), world.units(), slot) : kEveryone;
}

void Fog::ground_changed(const maps::Terrain& ground, CellRect cells) {
  if (viewshed_) viewshed_->terrain_changed(ground, cells);
}

const VisibilityMap* Fog::visibility_of(sim::TeamId team) const {
  if (team >= index_of_team_.size() || index_of_team_[team] == 0) return nullptr;
  return &teams_[index_of_team_[team] - 1].visibility;
}

bool Fog::sees(sim::TeamId team, Cell cell) const {
  const VisibilityMap* sight = visibility_of(team);
  return sight != nullptr ? sight->sees(cell) : !viewshed_;
}

bool Fog::sees_any(sim::TeamId team, CellRect cells) const {
  const VisibilityMap* sight = visibility_of(team);
  return sight != nullptr ? sight->sees_any(cells) : !viewshed_;
}

std::uint16_t Fog::teams_seeing(const sim::Setup& setup, const sim::UnitsView& units,
                                std::uint32_t slot) const {
  const sim::UnitType& type = setup.unit_types[units.type[slot]];
  std::uint16_t seen = sim::team_bit(setup.team_of(units.player[slot]));
  const auto add_teams = [&](auto sees_it) {
    for (const Team& team : teams_) {
      if (sees_it(team.visibility)) seen |= sim::team_bit(team.id);
    }
  };
  if (type.size != 0) {
    add_teams([cells = sim::footprint_of(type, units.at(slot))](const VisibilityMap& sight) {
      return sight.sees_any(cells);
    });
  } else {
    const bool flying = flies(setup, type);
    const Cell cell =
        flying ? cell_of(units.at(slot)) : viewshed_->standing_cell(units.place(slot));
    add_teams([&](const VisibilityMap& sight) { return sight.sees(cell, flying); });
  }
  return seen;
}

}  // namespace tickmarch::server
