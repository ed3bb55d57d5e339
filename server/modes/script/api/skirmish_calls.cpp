#include "tickmarch/server/modes/script/api/skirmish_calls.h"

#include <fmt/core.h>

#include "tickmarch/server/modes/script/api/binder.h"

namespace tickmarch::script {
namespace {

Result<void> check_as_engine(const game::Game& game, const game::Order& order) {
  if (order.kind == game::OrderKind::Surrender) return fail("to surrender, use game.defeat");
  if (order.player == game::kNeutral) return fail("neutral units take no orders");
  for (const game::UnitId unit : order.units) {
    if (!game.alive(unit)) return fail(fmt::format("unit {} does not exist", unit));
    if (game.owner_of(unit) != order.player) {
      return fail(fmt::format("unit {} belongs to player {}", unit, game.owner_of(unit)));
    }
    if (order.queued && game.order_count(unit) >= sim::kMaxQueuedOrders) {
      return fail(fmt::format("unit {} has no room for another order", unit));
    }
  }
  if (!game.terrain().contains(cell_of(order.to.at)) ||
      std::abs(order.to.height) > maps::kMaxMapSide * kCell) {
    return fail("the place is outside the map");
  }
  return {};
}

void hurt_unit(Context& context, Unit victim, Amount damage, std::optional<Unit> attacker,
               std::optional<Player> player) {
  game::Game& game = context.game_to_change();
  if (damage.value < 0) throw BadValue("damage must be 0 or more; there is skirmish.heal");
  skirmish::Hit hit{victim, damage, attacker ? attacker->value : game::kNoUnit};
  if (game.alive(hit.attacker)) hit.player = game.owner_of(hit.attacker);
  if (player) hit.player = *player;
  if (hit.player == game::kNeutral) hit.player = 0;
  context.skirmish->hurt(game, hit);
}

}  // namespace

Result<void> give_order(skirmish::Skirmish& base, game::Game& game, game::Order order) {
  if (Result<void> valid = check_as_engine(game, order); !valid) return valid;
  if (!game.sees(game.team_of(order.player), order.target)) order.target = game::kNoUnit;
  if (Result<void> valid = base.Skirmish::check(game, order); !valid) return valid;
  base.Skirmish::order(game, order);
  return {};
}

void check_skirmish_field(bool may_be_set, std::int32_t value) {
  constexpr std::int32_t kLargest = 1'000'000;
  if (!may_be_set) {
    throw BadValue("field is kept by the skirmish; there are skirmish.hurt, heal and give");
  }
  if (value < 0 || value > kLargest) {
    throw BadValue(fmt::format("value must be from 0 to {}, not {}", kLargest, value));
  }
}

void bind_skirmish_calls(Binder& bind) {
  bind(
      "order(order)",
      "Gives a built-in order, one of the skirmish's or an ability, as the units' player could. "
      "The mode's check and order are not called.",
      [](Context& context, const game::Order& order) {
        return give_order(*context.skirmish, context.game_to_change(), order);
      },
      500);
  bind("hurt(unit, damage, attacker, player)",
       "Takes health, whatever the armour. A unit with none left dies within a tick, and the kill "
       "goes to `player`, or else to the attacker's.",
       hurt_unit, 30);
  bind("heal(unit, health)", "Adds health, up to its type's.",
       [](Context& context, Unit unit, Amount health) {
         if (health.value < 0) throw BadValue("health must be 0 or more; there is skirmish.hurt");
         context.skirmish->heal(context.game_to_change(), unit, health);
       });
  bind("stock(player, resource)", "How much the player has.",
       [](const Context& context, Player player, Resource resource) {
         return context.skirmish->stock(context.game(), player, resource);
       });
  bind("give(player, resource, amount)", "A negative amount takes away, down to 0.",
       [](Context& context, Player player, Resource resource, Amount amount) {
         context.skirmish->give(context.game_to_change(), player, resource, amount);
       });
  bind("has_upgrade(player, upgrade)", "Whether it has been researched or granted.",
       [](const Context& context, Player player, Upgrade upgrade) {
         return context.skirmish->has_upgrade(context.game(), player, upgrade);
       });
  bind("grant_upgrade(player, upgrade)", "Gives it at once, and for nothing.",
       [](Context& context, Player player, Upgrade upgrade) {
         context.charge(context.game().slot_count());
         context.skirmish->grant_upgrade(context.game_to_change(), player, upgrade);
       });
  bind("usual_speed(unit)", "That of its type, with upgrades: what to go back to after a spell.",
       [](const Context& context, Unit unit) {
         return Distance{context.skirmish->usual_speed(context.game(), unit)};
       });
}

}  // namespace tickmarch::script
