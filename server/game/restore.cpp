#include "tickmarch/server/game/restore.h"

#include <fmt/core.h>

#include <algorithm>

#include "tickmarch/server/game/ground_difference.h"
#include "tickmarch/server/game/state_archive.h"
#include "tickmarch/sim/base/angles.h"

namespace tickmarch::server {
namespace {

using game::Game;
using game::UnitId;

Result<void> put_units(Game::State& state, const Situation& situation) {
  for (std::uint32_t slot = 0; slot < situation.slots.size(); ++slot) {
    const sim::Spawn& unit = situation.slots[slot].unit;
    if (unit.player == 0) continue;
    if (const Result<void> valid = state.check_spawn(unit); !valid) {
      const bool has_type = unit.type < state.setup.unit_types.size();
      const Cell cell = cell_of(unit.place.at);
      return fail(fmt::format("the {} at {}, {}: {}",
                              has_type ? state.setup.unit_types[unit.type].name : "unit", cell.x,
                              cell.y, valid.error()));
    }
    state.world.spawn(slot, unit);
  }
  state.refresh_tables();
  // The players take turns at the empty slots, so that the lowest of each are used first.
  for (auto slot = static_cast<std::uint32_t>(situation.slots.size()); slot-- > 0;) {
    state.reset_slot(slot);
    if (state.table.player[slot] != 0) {
      state.look_again(slot);
    } else if (!state.players.empty()) {
      state.slots.give_back(static_cast<sim::PlayerId>(1 + slot % state.players.size()), slot);
    }
  }
  return {};
}

// Calls set(unit, column, value) for each living unit in each column that is there.
void for_each_value(const Game::State& state, std::span<const std::vector<std::int32_t>> columns,
                    std::size_t count, const auto& set) {
  for (std::size_t column = 0; column < std::min(count, columns.size()); ++column) {
    const std::size_t slots = std::min(columns[column].size(), state.table.size());
    for (std::uint32_t slot = 0; slot < slots; ++slot) {
      if (state.table.player[slot] != 0)
        set(id_of(state.table, slot), static_cast<int>(column), columns[column][slot]);
    }
  }
}

// Whether a unit is frozen is left to the restraints, which say for how long.
void set_status(Game& game, UnitId unit, int column, std::int32_t value) {
  if (value == 0) return;
  if (column == kFacingStatus)
    game.face(unit, sim::direction_at(static_cast<sim::Angle>(value - 1)));
  if (column == kFlagsStatus) (void)game.set_cloaked(unit, (value & kCloakedFlag) != 0);
  if (column == kSpeedStatus) game.set_speed(unit, value);
  if (column == kSightStatus) game.set_sight(unit, std::max(value, 1) - 1);
  if (column == kDetectionStatus) game.set_detection(unit, value);
  if (column == kCarrierStatus) (void)game.stow(unit, static_cast<UnitId>(value) - 1);
  if (column == kOpenToStatus) (void)game.open_gate(unit, value);
}

void set_player(Game::State& state, sim::PlayerId player, const Situation::Player& saved) {
  Game& game = state.game;
  Game::State::Player& seat = state.players[player - 1];
  std::copy_n(saved.fields.begin(), std::min(saved.fields.size(), seat.values.size()),
              seat.values.begin());
  seat.surrendered = saved.surrendered;
  seat.playing = !saved.surrendered && !saved.defeated;
  if (saved.random) seat.random = Random(*saved.random);
  if (saved.status.size() < kPlayerStatusCount) return;
  const auto has = [&](PlayerStatus column, int bit) {
    return (saved.status[column] >> bit & 1) != 0;
  };
  for (sim::PlayerId other = 1; state.is_player(other); ++other) {
    const sim::TeamId team = game.team_of(player), its = game.team_of(other);
    if (has(kAlliesStatus, its)) game.set_allied(team, its, true);
    if (has(kSightFromStatus, its)) game.share_sight(its, team, true);
    if (has(kControlsStatus, other)) game.share_control(other, player, true);
  }
}

// Leaves the order only the units that are its player's. Returns whether it makes sense here.
bool fit_to_match(const Game::State& state, game::Order& order) {
  std::erase_if(order.units, [&](UnitId unit) {
    return !state.alive(unit) || state.game.owner_of(unit) != order.player;
  });
  order.to = state.onto_map(order.to);
  if (game::slot_of(order.target) >= state.table.size()) order.target = game::kNoUnit;
  const game::OrderKind end = game::own_order(static_cast<int>(state.info.orders.size()));
  const bool is_known = order.kind <= game::OrderKind::Formation ||
                        (order.kind >= game::own_order(0) && order.kind < end);
  return is_known && !order.units.empty() && state.is_player(order.player);
}

// One that can no longer be given, as to follow a unit that is gone, is dropped.
void give(Game::State& state, Situation::GivenOrder given) {
  using Call = Situation::GivenOrder::Call;
  Game& game = state.game;
  const game::Order& order = given.order;
  if (!fit_to_match(state, given.order)) return;
  if (given.call == Call::Command) (void)game.command(order);
  if (given.call == Call::Enqueue) (void)game.enqueue(order, given.walk);
  if (given.call != Call::Steer) return;
  for (const UnitId unit : order.units) {
    if (order.kind == game::OrderKind::Move) game.move(unit, order.to);
    if (order.kind == game::OrderKind::Stop) game.stop(unit);
    if (order.kind == game::OrderKind::Hold) game.hold(unit);
  }
}

void set_in_motion(Game::State& state, const Situation& situation) {
  Game& game = state.game;
  for (const Situation::GivenOrder& given : situation.given) give(state, given);
  for (const Situation::Horde& horde : situation.hordes) {
    (void)game.hunt(horde.player, horde.number, horde.teams, horde.targets);
    (void)game.join_horde(horde.player, horde.number, horde.members);
  }
  for (const auto& [unit, frozen_ticks, push_ticks, push] : situation.restraints) {
    if (!game.alive(unit)) continue;
    game.freeze(unit, frozen_ticks);
    game.push(unit, push, push_ticks);
  }
  for (const auto& [team, detects, middle, radius, until] : situation.reveals) {
    if (until <= situation.tick || !state.ground.contains(middle)) continue;
    (void)game.reveal(team, centre_of(middle), std::clamp(radius, 0, 2 * maps::kMaxMapSide) * kCell,
                      until - situation.tick, detects);
  }
}

Result<void> check_memory(const Game::State& state, const Situation::Memory& memory) {
  if (memory.team == 0 || memory.team > sim::kMaxPlayers ||
      memory.real_ids.size() != memory.slots.size())
    return fail("it is malformed");
  for (std::size_t slot = 0; slot < memory.slots.size(); ++slot) {
    const sim::Spawn& unit = memory.slots[slot].unit;
    if (unit.player == 0) continue;
    if (Result<void> valid = state.check_spawn(unit); !valid) return valid;
    if (state.setup.unit_types[unit.type].size == 0 ||
        game::slot_of(memory.real_ids[slot]) >= state.table.size())
      return fail("it has what was never a structure");
  }
  for (const maps::Edit& edit : memory.edits) {
    if (Result<void> valid = state.world.check(edit); !valid) return valid;
  }
  return {};
}

// The team's routes go by the ground and the structures that it remembers, until it sees better.
void instil(Game::State& state, const Situation::Memory& memory) {
  maps::Terrain believed = state.setup.map.terrain;
  for (const maps::Edit& edit : memory.edits) {
    believed.apply(edit);
    state.world.edit_belief(memory.team, edit, true);
  }
  for (const maps::Edit& edit : edits_between(believed, state.ground))
    state.world.edit_belief(memory.team, edit, false);
  for (std::size_t slot = 0; slot < memory.slots.size(); ++slot) {
    const sim::Spawn& unit = memory.slots[slot].unit;
    if (unit.player == 0 || state.alive(memory.real_ids[slot])) continue;
    const CellRect cells = state.game.footprint(unit.type, unit.place.at);
    state.world.edit_belief(memory.team, {maps::EditKind::Block, cells}, true);
    state.world.edit_belief(memory.team, {maps::EditKind::Vacate, cells}, false);
  }
}

}  // namespace

Result<std::unique_ptr<Game::State>> restore_situation(Game::State& started,
                                                       sim::Execution execution) {
  const Situation& situation = *started.scenario->situation;
  std::vector<std::uint16_t> generations(situation.slots.size());
  std::ranges::transform(situation.slots, generations.begin(), &Situation::Slot::generation);
  Result<sim::World> world = sim::World::create_at(
      game::world_setup(*started.scenario), situation.tick, generations, std::move(execution));
  if (!world) return fail(world.error());
  auto state = std::make_unique<Game::State>(started.scenario, std::move(*world));
  Game& game = state->game;
  // The mode hears of nothing until all is in its place.
  std::unique_ptr<game::Mode> mode = std::exchange(state->mode, std::make_unique<game::Mode>());

  for (const maps::Edit& edit : situation.edits) {
    if (const Result<void> made = game.edit(edit); !made) return fail(made.error());
  }
  if (const Result<void> put = put_units(*state, situation); !put) return fail(put.error());
  for_each_value(
      *state, situation.fields, state->fields.size(),
      [&](UnitId unit, int field, std::int32_t value) { game.set_field(unit, field, value); });
  for_each_value(
      *state, situation.status, kUnitStatusCount,
      [&](UnitId unit, int column, std::int32_t value) { set_status(game, unit, column, value); });
  const std::size_t seats = std::min(situation.players.size(), state->players.size());
  for (std::size_t seat = 0; seat < seats; ++seat)
    set_player(*state, static_cast<sim::PlayerId>(seat + 1), situation.players[seat]);
  for (const Situation::Memory& memory : situation.memories) {
    if (const Result<void> valid = check_memory(*state, memory); !valid)
      return fail(fmt::format("what team {} knows: {}", memory.team, valid.error()));
    instil(*state, memory);
  }
  set_in_motion(*state, situation);
  state->fog.recompute(state->world, state->changed);

  copy_kept(*started.mode, *mode);
  state->mode = std::move(mode);
  if (situation.kept) {
    const Result<void> read = migrate_mode(*state, *situation.kept);
    if (!read) return fail(read.error());
  }
  std::vector<game::Order> orders = situation.orders;
  std::erase_if(orders, [&](game::Order& order) { return !fit_to_match(*state, order); });
  state->mode->restored(game, orders);
  if (situation.outcome) state->outcome = situation.outcome;
  return state;
}

}  // namespace tickmarch::server
