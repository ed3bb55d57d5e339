// What a mode can do.
#include <algorithm>
#include <utility>

#include "tickmarch/server/game/game_state.h"
#include "tickmarch/sim/queue/unseen_edits.h"

namespace tickmarch::game {
namespace {

void order_one(Game& game, Game::State& state, UnitId unit, OrderKind kind, Place to) {
  if (!game.alive(unit) || state.type_in(slot_of(unit)).size != 0) return;
  Order& order = state.world_order;
  order.player = game.owner_of(unit);
  order.kind = kind;
  order.queued = false;
  order.units.assign(1, slot_of(unit));
  order.to = state.onto_map(to);
  state.world.apply(order);
  state.reports[slot_of(unit)] = 0;
}

// The world keeps one mark for both structures and edits, so neither may take the other's away.
void keep_structures_blocking(const Game& game, Game::State& state, CellRect cleared) {
  for (std::uint32_t slot = 0; slot < game.slot_count(); ++slot) {
    if (state.table.player[slot] == 0 || state.type_in(slot).size == 0) continue;
    const CellRect cells = game.footprint(state.table.type[slot], state.table.at(slot));
    if (sim::overlap(cells, cleared)) state.world.apply({maps::EditKind::Block, cells});
  }
}

void keep_edits_blocking(Game::State& state, CellRect vacated) {
  for (int y = vacated.low.y; y <= vacated.high.y; ++y) {
    for (int x = vacated.low.x; x <= vacated.high.x; ++x) {
      if ((state.ground.at({x, y}) & maps::kBuiltOn) == 0) continue;
      state.world.apply({maps::EditKind::Block, {{x, y}, {x, y}}});
    }
  }
}

}  // namespace

std::uint32_t Game::random(PlayerId player, std::uint32_t bound) {
  return static_cast<std::uint32_t>((state_.players.at(player - 1).luck.next() >> 32) * bound >>
                                    32);
}

Result<UnitId> Game::spawn(PlayerId player, std::uint8_t type, Place place) {
  const sim::Spawn spawn{player, type, place};
  if (Result<void> valid = sim::validate(state_.setup, spawn); !valid)
    return fail("the unit " + valid.error());
  if (player != kNeutral && !state_.is_player(player))
    return fail("there is no player " + std::to_string(player));
  if (types()[type].size != 0 && !has_room(type, place.at)) return fail("there is no room there");
  const std::optional<std::uint32_t> slot = state_.slots.take(player);
  if (!slot) return fail("the player has as many units as a match can hold");

  state_.world.spawn(*slot, spawn);
  if (*slot >= state_.table.size()) state_.refresh_tables();
  state_.reset_slot(*slot);
  state_.fog.spawned(state_.world, *slot);
  state_.index.spawned(state_.world, *slot);
  return server::id_of(state_.table, *slot);
}

void Game::remove(UnitId unit) {
  if (!alive(unit)) return;
  const std::uint32_t slot = slot_of(unit);
  notify(EventKind::Removed, unit);
  state_.slots.give_back(owner_of(unit), slot);
  state_.index.removed(slot);
  state_.fog.removed(slot);
  state_.reset_slot(slot);
  state_.world.remove(slot);
  if (state_.type_in(slot).size != 0) {
    keep_edits_blocking(state_, footprint(state_.table.type[slot], state_.table.at(slot)));
  }
}

Result<void> Game::command(const Order& order) {
  const Result<const Order*> in_slots = state_.for_world(order);
  if (!in_slots) return fail(in_slots.error());
  if (Result<void> valid = state_.world.check(**in_slots); !valid) return valid;
  state_.world.apply(**in_slots);
  for (const std::uint32_t slot : (*in_slots)->units) state_.reports[slot] = 1;
  return {};
}

void Game::move(UnitId unit, Place to) { order_one(*this, state_, unit, OrderKind::Move, to); }
void Game::stop(UnitId unit) { order_one(*this, state_, unit, OrderKind::Stop, {}); }
void Game::hold(UnitId unit) { order_one(*this, state_, unit, OrderKind::Hold, {}); }

Result<void> Game::edit(const maps::Edit& edit) {
  if (Result<void> valid = state_.world.check(edit); !valid) return valid;
  state_.world.apply(edit);
  state_.ground.apply(edit);
  state_.fog.ground_changed(state_.ground, edit.cells);
  state_.edits.push_back(edit);
  if (edit.kind == maps::EditKind::Clear) keep_structures_blocking(*this, state_, edit.cells);
  return {};
}

void Game::notify(EventKind kind, UnitId unit) {
  if (alive(unit)) state_.events.push_back({kind, unit, owner_of(unit)});
}

void Game::defeat(PlayerId player) { state_.players.at(player - 1).playing = false; }

void Game::finish(Outcome outcome) {
  if (!state_.outcome) state_.outcome = std::move(outcome);
}

void Game::set_field(UnitId unit, int index, std::int32_t value) {
  std::int32_t& field = state_.fields.at(index).at(slot_of(unit));
  if (std::exchange(field, value) != value) state_.changed.mark(slot_of(unit));
}

void Game::set_player_field(PlayerId player, int index, std::int32_t value) {
  state_.players.at(player - 1).values.at(index) = value;
}

}  // namespace tickmarch::game
