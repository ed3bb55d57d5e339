// What a mode can ask.
#include <algorithm>

#include "tickmarch/server/game/game_state.h"

namespace tickmarch::game {
Tick Game::tick() const { return state_.world.tick(); }
int Game::ticks_per_second() const { return state_.setup.ticks_per_second; }
const Rules& Game::rules() const { return *state_.rules; }
const maps::Terrain& Game::terrain() const { return state_.world.terrain(); }
std::span<const Cell> Game::starts() const { return state_.setup.map.starts; }
std::span<const Cell> Game::resource_sites() const { return state_.setup.map.resources; }

PlayerId Game::player_count() const { return static_cast<PlayerId>(state_.players.size()); }
TeamId Game::team_of(PlayerId player) const { return state_.setup.team_of(player); }
Teams Game::enemies_of(PlayerId player) const { return ~(Teams{1} | Teams{1} << team_of(player)); }
bool Game::playing(PlayerId player) const {
  return state_.is_player(player) && state_.players[player - 1].playing;
}

std::span<const sim::UnitType> Game::types() const { return state_.setup.unit_types; }

std::span<const UnitId> Game::units() const {
  if (!state_.living_listed) {
    state_.living.clear();
    for (std::uint32_t slot = 0; slot < state_.table.size(); ++slot) {
      if (state_.table.player[slot] != 0)
        state_.living.push_back(server::id_of(state_.table, slot));
    }
    state_.living_listed = true;
  }
  return state_.living;
}

std::uint32_t Game::slot_count() const { return static_cast<std::uint32_t>(state_.table.size()); }

bool Game::alive(UnitId unit) const {
  const std::uint32_t slot = slot_of(unit);
  return slot < state_.table.size() && state_.table.player[slot] != 0 &&
         server::id_of(state_.table, slot) == unit;
}

Place Game::place_of(UnitId unit) const {
  return {state_.table.at(slot_of(unit)), state_.table.height[slot_of(unit)]};
}
PlayerId Game::owner_of(UnitId unit) const { return state_.table.player[slot_of(unit)]; }
std::uint8_t Game::type_of(UnitId unit) const { return state_.table.type[slot_of(unit)]; }
bool Game::busy(UnitId unit) const { return state_.world.busy(slot_of(unit)); }

Coord Game::distance_to(Vec2 from, UnitId unit) const {
  return server::distance_to_body(from, state_.table.at(slot_of(unit)),
                                  state_.type_in(slot_of(unit)));
}

void Game::units_near(Vec2 at, Coord radius, Teams teams, std::vector<UnitId>& found) const {
  state_.index.find(state_.world, at, radius, teams, found);
}

CellRect Game::footprint(std::uint8_t type, Vec2 at) const {
  return sim::footprint_of(state_.setup.unit_types.at(type), at);
}

bool Game::has_room(std::uint8_t type, Vec2 at) const {
  const CellRect cells = footprint(type, at);
  if (!terrain().contains(cells)) return false;
  const maps::Costs& costs = state_.setup.movement_classes[types()[type].movement_class].costs;
  for (int y = cells.low.y; y <= cells.high.y; ++y) {
    for (int x = cells.low.x; x <= cells.high.x; ++x) {
      const maps::Ground ground = terrain().at({x, y});
      if (costs[ground] == 0 || (ground & maps::kBuiltOn) != 0) return false;
    }
  }
  return true;
}

bool Game::sees(TeamId team, UnitId unit) const {
  return alive(unit) && (!state_.scenario->fog ||
                         (state_.fog.seen_by()[slot_of(unit)] & sim::team_bit(team)) != 0);
}

bool Game::sees(TeamId team, Cell cell) const { return state_.fog.sees(team, cell); }

std::int32_t Game::field(UnitId unit, int index) const {
  return state_.fields.at(index).at(slot_of(unit));
}

std::int32_t Game::player_field(PlayerId player, int index) const {
  return state_.players.at(player - 1).values.at(index);
}

}  // namespace tickmarch::game
