#include "tickmarch/server/game/parts.h"

#include <algorithm>

#include "tickmarch/server/rules/rules_file.h"

namespace tickmarch::game {
namespace {

int count_players(const sim::Setup& setup) {
  int count = static_cast<int>(setup.teams.size());
  for (const sim::Spawn& spawn : setup.units) {
    if (spawn.player != kNeutral) count = std::max<int>(count, spawn.player);
  }
  return count;
}

}  // namespace

Game::Parts::Parts(std::shared_ptr<const server::Scenario> planned, const ModeInfo& mode_info,
                   sim::World made)
    : scenario(std::move(planned)),
      rules(scenario->rules ? scenario->rules : server::default_rules()),
      info(mode_info),
      world(std::move(made)),
      setup(world.setup()),
      ground(setup.map.terrain),
      slots(setup.units.size(), count_players(setup)),
      fog(world, scenario->fog ? &rules->elevations : nullptr, count_players(setup)),
      fields(info.unit_fields.size()),
      path_queries(setup.unit_types.size()) {
  Random seeds(scenario->seed);
  players.reserve(count_players(setup));
  for (int i = count_players(setup); i > 0; --i) {
    players.push_back(
        {Random(seeds.next()), true, std::vector<std::int32_t>(info.player_fields.size())});
  }
  refresh_tables();
  for (std::uint32_t slot = 0; slot < table.size(); ++slot) clear_fields(slot);
}

Place Game::Parts::onto_map(Place place) const {
  constexpr Coord kHighest = maps::kMaxMapSide * kCell;
  return {{std::clamp(place.at.x, 0, ground.width() * kCell - 1),
           std::clamp(place.at.y, 0, ground.height() * kCell - 1)},
          std::clamp(place.height, -kHighest, kHighest)};
}

void Game::Parts::refresh_tables() {
  table = world.units();
  field_table.clear();
  for (std::vector<std::int32_t>& field : fields) {
    field.resize(table.size());
    field_table.emplace_back(field);
  }
  living_listed = false;
}

void Game::Parts::clear_fields(std::uint32_t slot) {
  for (std::size_t i = 0; i < fields.size(); ++i) {
    fields[i][slot] = info.unit_fields[i].is_unit ? static_cast<std::int32_t>(kNoUnit) : 0;
  }
}

Result<const Order*> Game::Parts::for_world(const Order& order) {
  const Game game(*this);
  world_order = order;
  world_order.units.clear();
  for (const UnitId unit : order.units) {
    if (!game.alive(unit)) return fail("unit " + std::to_string(unit) + " does not exist");
    if (type_in(slot_of(unit)).size == 0) world_order.units.push_back(slot_of(unit));
  }
  if (order.kind == OrderKind::Follow && !game.alive(order.target)) {
    return fail("unit " + std::to_string(order.target) + " does not exist");
  }
  world_order.target = slot_of(order.target);
  return &world_order;
}

}  // namespace tickmarch::game
