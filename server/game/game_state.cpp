#include "tickmarch/server/game/game_state.h"

#include <algorithm>
#include <utility>

#include "tickmarch/sim/orders/order_system.h"

namespace tickmarch::game {
namespace {

std::vector<Game::State::Player> players_of(const server::Scenario& scenario) {
  std::vector<Game::State::Player> players;
  Random seeds(scenario.seed);
  for (int left = scenario.setup.player_count() + static_cast<int>(scenario.mode.sides.size());
       left > 0; --left) {
    players.push_back({Random(seeds.next()), true,
                       std::vector<std::int32_t>(scenario.mode.player_fields.size())});
  }
  return players;
}

std::uint64_t hash_of_field(std::uint64_t index, std::uint64_t slot, std::int32_t value) {
  if (value == 0) return 0;
  return Random((index << server::kSlotBits | slot) << 32 | static_cast<std::uint32_t>(value))
      .next();
}

}  // namespace

Game::State::State(std::shared_ptr<const server::Scenario> planned, sim::World made)
    : scenario(std::move(planned)),
      info(scenario->mode),
      world(std::move(made)),
      setup(world.setup()),
      ground(world.ground()),
      players(players_of(*scenario)),
      slots(setup, static_cast<int>(players.size()),
            scenario->situation ? scenario->situation->slots.size() : setup.units.size()),
      fog(world, scenario->fog ? &scenario->rules->elevations : nullptr,
          static_cast<int>(players.size())),
      fields(info.unit_fields.size()) {
  for (const sim::UnitType& type : setup.unit_types) {
    profiles.push_back(type.size == 0 ? sim::profile_id(setup, type) : 0);
  }
  for (PlayerId player = 1; is_player(player); ++player) teams |= Teams{1} << setup.team_of(player);
  refresh_tables();
  for (std::uint32_t slot = 0; slot < table.size(); ++slot) reset_slot(slot);
}

Result<void> Game::State::check_spawn(const sim::Spawn& spawn) const {
  if (Result<void> valid = sim::validate(setup, spawn); !valid)
    return fail("the unit " + valid.error());
  if (spawn.player != kNeutral && !is_player(spawn.player))
    return fail("there is no player " + std::to_string(spawn.player));
  return {};
}

Place Game::State::onto_map(Place place) const {
  constexpr Coord kHighest = maps::kMaxMapSide * kCell;
  return {{std::clamp(place.at.x, 0, ground.width() * kCell - 1),
           std::clamp(place.at.y, 0, ground.height() * kCell - 1)},
          std::clamp(place.height, -kHighest, kHighest)};
}

void Game::State::refresh_tables() {
  table = world.units();
  reports.resize(table.size());
  field_table.clear();
  for (std::vector<std::int32_t>& field : fields) {
    field.resize(table.size());
    field_table.emplace_back(field);
  }
  status_ticks.resize(table.size());
  status_table.clear();
  for (std::vector<std::int32_t>& column : status) {
    column.resize(table.size());
    status_table.emplace_back(column);
  }
}

void Game::State::reset_slot(std::uint32_t slot) {
  living_listed = false;
  changed.mark(slot, server::kEveryField);
  for (std::size_t i = 0; i < fields.size(); ++i) {
    set_field(i, slot, info.unit_fields[i].is_unit ? static_cast<std::int32_t>(kNoUnit) : 0);
  }
  for (std::size_t i = 0; i < status.size(); ++i)
    set_status(static_cast<server::UnitStatus>(i), slot, 0);
}

void Game::State::set_field(std::size_t index, std::uint32_t slot, std::int32_t value) {
  const std::int32_t before = std::exchange(fields[index][slot], value);
  if (before == value) return;
  fields_hash += hash_of_field(index, slot, value) - hash_of_field(index, slot, before);
  changed.mark(slot, server::FieldSet{1} << index);
}

bool Game::State::set_status(server::UnitStatus column, std::uint32_t slot, std::int32_t value) {
  const std::int32_t before = std::exchange(status[column][slot], value);
  if (before == value) return false;
  const int bit = server::kFirstStatusBit + column;
  fields_hash += hash_of_field(bit, slot, value) - hash_of_field(bit, slot, before);
  changed.mark(slot, server::FieldSet{1} << bit);
  // It may be called before the world's step or after it, and the later tick covers both.
  status_ticks[slot] = world.tick() + 1;
  return true;
}

// Few change in a tick, so each block of slots is first compared in a loop that vectorises.
void Game::State::refresh_unit_status() {
  constexpr std::uint32_t kBlock = 64;
  const auto facing_of = [](std::int32_t facing) {
    return facing < sim::kFacesItsWay ? facing + 1 : 0;
  };
  const auto flags_of = [](std::int32_t conditions) {
    return ((conditions & sim::kCloaked) != 0 ? server::kCloakedFlag : 0) |
           ((conditions & sim::kFrozen) != 0 ? server::kFrozenFlag : 0) |
           ((conditions & sim::kStowed) != 0 ? server::kStowedFlag : 0);
  };
  const auto refresh = [&](server::UnitStatus column, auto source, auto shown) {
    const std::int32_t* last = status[column].data();
    for (std::size_t first = 0; first < source.size(); first += kBlock) {
      const std::size_t end = std::min(first + kBlock, source.size());
      std::int32_t differs = 0;
      for (std::size_t slot = first; slot < end; ++slot)
        differs |= shown(source[slot]) ^ last[slot];
      for (std::size_t slot = first; differs != 0 && slot < end; ++slot)
        set_status(column, static_cast<std::uint32_t>(slot), shown(source[slot]));
    }
  };
  refresh(server::kFacingStatus, table.facing, facing_of);
  refresh(server::kFlagsStatus, table.conditions, flags_of);
}

void Game::State::refresh_player_status() {
  for (PlayerId player = 1; is_player(player); ++player) {
    const TeamId team = setup.team_of(player);
    const std::uint16_t own = sim::team_bit(team);
    players[player - 1].status = {static_cast<std::int32_t>(diplomacy.allies_of(team)),
                                  (fog.grants().with_givers(own) & ~own) << 1,
                                  static_cast<std::int32_t>(diplomacy.controlled_by(player))};
  }
}

server::Senses Game::State::senses_of(std::uint32_t slot) const {
  const std::int32_t own = status[server::kSightStatus][slot];
  return {own != 0 ? own - 1 : type_in(slot).sight, status[server::kDetectionStatus][slot]};
}

void Game::State::look_again(std::uint32_t slot) { fog.put(world, slot, senses_of(slot), changed); }

void Game::State::announce_changes(std::span<const UnitId> units) {
  // The list may be the one that Game::units() gave, which the hook can change.
  const std::vector<UnitId> copy(units.begin(), units.end());
  for (const UnitId unit : copy) {
    if (alive(unit)) mode->changed(game, unit);
  }
}

Result<const Order*> Game::State::for_world(const Order& order, OrderKind kind) {
  world_order = order;
  world_order.kind = kind;
  if (kind == OrderKind::Stop) world_order.to = onto_map(order.to);  // the world does not check it
  world_order.units.clear();
  for (const UnitId unit : order.units) {
    if (!alive(unit)) return no_such_unit(unit);
    if (type_in(slot_of(unit)).size == 0) world_order.units.push_back(slot_of(unit));
  }
  if (kind == OrderKind::Follow && !game.alive(order.target)) return no_such_unit(order.target);
  world_order.target = slot_of(order.target);
  return world.check(world_order).map([&]() -> const Order* { return &world_order; });
}

void Game::State::report_walk(std::uint32_t slot) {
  reports[slot] = world.orders().queues().diverted(slot) ? 0 : 1;
}

void Game::State::announce_orders() {
  // The mode may begin more orders from inside its hook. Those wait for this loop, or the calls
  // would nest once for each unit of an army.
  if (std::exchange(announcing, true)) return;
  for (std::uint32_t slot = world.take_begun(); slot != sim::kNone; slot = world.take_begun()) {
    report_walk(slot);
    const UnitId unit = server::id_of(table, slot);
    mode->order_began(game, unit, game.order_at(unit, 0).value());
  }
  announcing = false;
}

tl::unexpected<std::string> no_such_unit(UnitId unit) {
  return fail("unit " + std::to_string(unit) + " does not exist");
}

sim::Setup world_setup(const server::Scenario& scenario) {
  sim::Setup setup = scenario.setup;
  setup.team_graphs = scenario.fog;
  if (!scenario.mode.sides.empty()) setup.teams = server::teams_with_sides(scenario);
  return setup;
}

}  // namespace tickmarch::game
