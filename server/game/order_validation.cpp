// What the engine guarantees a mode about a player's order.
#include <fmt/core.h>

#include "tickmarch/net/types.h"
#include "tickmarch/server/game/simulation_parts.h"

namespace tickmarch::server {
namespace {

using sim::OrderKind;

Result<void> check_units(const game::Game& game, const sim::Order& order) {
  if (order.units.size() > sim::kMaxUnits) {
    return fail(fmt::format("the order names more than {} units", sim::kMaxUnits));
  }
  for (const game::UnitId unit : order.units) {
    if (!game.alive(unit)) return fail(fmt::format("unit {} does not exist", unit));
    if (game.owner_of(unit) != order.player) {
      return fail(fmt::format("unit {} belongs to player {}", unit, game.owner_of(unit)));
    }
  }
  return {};
}

// A follower would show where its leader went.
bool follows_out_of_sight(const game::Game& game, const sim::Order& order) {
  return order.kind == OrderKind::Follow &&
         (!game.alive(order.target) ||
          game.team_of(game.owner_of(order.target)) != game.team_of(order.player));
}

}  // namespace

Result<const sim::Order*> Simulation::Parts::vet(const sim::Order& order) {
  if (outcome) return fail("the match is over");
  const bool built_in = order.kind < OrderKind::Surrender;
  const bool own = order.kind >= game::own_order(0) &&
                   order.kind < game::own_order(static_cast<int>(info.orders.size()));
  if (!built_in && !own && order.kind != OrderKind::Surrender) {
    return fail(fmt::format("there is no order of kind {}", static_cast<int>(order.kind)));
  }
  if (order.data.size() > net::kMaxOrderDataBytes) {
    return fail(fmt::format("the order has more than {} bytes of data", net::kMaxOrderDataBytes));
  }
  if (Result<void> valid = check_units(game, order); !valid) return fail(valid.error());
  if (!game.playing(order.player))
    return fail(fmt::format("player {} is out of the match", order.player));
  if (scenario->fog && follows_out_of_sight(game, order)) {
    return fail("under fog, a unit can only follow one of its own team");
  }

  if (built_in) {
    const Result<const sim::Order*> in_slots = for_world(order);
    if (!in_slots) return fail(in_slots.error());
    // What such an order means to structures alone is for the mode to say.
    if (order.units.empty() || !(*in_slots)->units.empty()) {
      if (Result<void> valid = world.check(**in_slots); !valid) return fail(valid.error());
    }
  }
  if (own && onto_map(order.to) != order.to) {
    return fail(fmt::format("the target is outside the map, which is {} by {} cells",
                            ground.width(), ground.height()));
  }

  vetted = order;
  vetted.to = onto_map(order.to);
  if (!game.sees(game.team_of(order.player), order.target)) vetted.target = game::kNoUnit;
  if (order.kind == OrderKind::Surrender) return &vetted;
  if (Result<void> valid = mode->check(game, vetted); !valid) return fail(valid.error());
  return &vetted;
}

Result<void> Simulation::check(const sim::Order& order) const {
  const Result<const sim::Order*> vetted = parts_->vet(order);
  if (!vetted) return fail(vetted.error());
  return {};
}

}  // namespace tickmarch::server
