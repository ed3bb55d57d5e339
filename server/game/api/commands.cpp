// Game's calls that give units orders, read their queues, and run hordes. See server/mode.h.
#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "tickmarch/server/game/api/arguments.h"
#include "tickmarch/sim/orders/order_system.h"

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
  state.world.divert(order);
  state.reports[slot_of(unit)] = 0;
}

Result<std::vector<std::uint32_t>> slots_for_horde(const Game::State& state, PlayerId player,
                                                   std::span<const UnitId> units) {
  if (!state.is_player(player)) return fail("there is no player " + std::to_string(player));
  std::vector<std::uint32_t> slots;
  slots.reserve(units.size());
  for (const UnitId unit : units) {
    if (!state.game.alive(unit)) return no_such_unit(unit);
    slots.push_back(slot_of(unit));
  }
  return slots;
}

}  // namespace

Result<void> Game::command(const Order& order) {
  const Result<const Order*> in_slots = state_.for_world(order, order.kind);
  if (!in_slots) return fail(in_slots.error());
  state_.world.apply(**in_slots);
  for (const std::uint32_t slot : (*in_slots)->units) state_.report_walk(slot);
  state_.announce_changes(order.units);
  return {};
}

void Game::move(UnitId unit, Place to) { order_one(*this, state_, unit, OrderKind::Move, to); }
void Game::stop(UnitId unit) { order_one(*this, state_, unit, OrderKind::Stop, {}); }
void Game::hold(UnitId unit) { order_one(*this, state_, unit, OrderKind::Hold, {}); }

Result<void> Game::enqueue(const Order& order, std::optional<OrderKind> walk) {
  if (walk == OrderKind::Stop || walk == OrderKind::Hold)
    return fail("a stop or a hold is no walk");
  const Result<const Order*> in_slots = state_.for_world(order, walk.value_or(OrderKind::Stop));
  if (!in_slots) return fail(in_slots.error());
  const sim::ModeOrder attached{order.kind, order.target, order.facing, order.data, !walk};
  state_.world.apply(**in_slots, &attached);
  state_.announce_orders();
  return {};
}

void Game::resume(UnitId unit) {
  if (!alive(unit) || !state_.world.orders().queues().diverted(slot_of(unit))) return;
  state_.world.resume(slot_of(unit));
  state_.report_walk(slot_of(unit));
}

std::size_t Game::order_count(UnitId unit) const {
  return alive(unit) ? state_.world.orders().order_count(slot_of(unit)) : 0;
}

std::optional<Order> Game::order_at(UnitId unit, std::size_t index) const {
  if (index >= order_count(unit)) return std::nullopt;
  const sim::OrderSystem& orders = state_.world.orders();
  const sim::GroupId id = orders.order_at(slot_of(unit), static_cast<std::uint32_t>(index));
  const sim::OrderGroup& group = orders.queues()[id];
  const UnitId leader = group.kind == OrderKind::Follow
                            ? server::id_of(group.leader, group.leader_generation)
                            : kNoUnit;
  const sim::ModeOrder* attached = orders.queues().mode_order(id);
  sim::ModeOrder own = attached != nullptr ? *attached : sim::ModeOrder{group.kind, leader};
  return Order{owner_of(unit), own.kind,   index != 0, {},
               group.goal,     own.target, own.facing, std::move(own.data)};
}

void Game::end_order(UnitId unit, std::size_t index) {
  if (index >= order_count(unit)) return;
  state_.world.end_order(slot_of(unit), static_cast<std::uint32_t>(index));
  if (index == 0) state_.report_walk(slot_of(unit));
  state_.announce_orders();
}

Result<void> Game::join_horde(PlayerId player, int horde, std::span<const UnitId> units) {
  Result<std::vector<std::uint32_t>> slots = slots_for_horde(state_, player, units);
  if (!slots) return fail(slots.error());
  std::erase_if(*slots, [&](std::uint32_t slot) { return state_.type_in(slot).size != 0; });
  if (Result<void> joined = state_.world.join_horde(player, horde, *slots); !joined) return joined;
  state_.announce_changes(units);
  return {};
}

Result<void> Game::hunt(PlayerId player, int horde, Teams teams, std::span<const UnitId> targets) {
  const Result<std::vector<std::uint32_t>> slots = slots_for_horde(state_, player, targets);
  return slots ? state_.world.hunt(player, horde, teams, *slots) : fail(slots.error());
}

std::optional<int> Game::horde_of(UnitId unit) const {
  return alive(unit) ? state_.world.horde_of(slot_of(unit)) : std::nullopt;
}

}  // namespace tickmarch::game
