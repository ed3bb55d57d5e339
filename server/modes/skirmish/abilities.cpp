// Walks a unit into range of what its ability is aimed at, and hands the rest to the mode.
#include <algorithm>

#include "tickmarch/server/modes/skirmish/internal.h"

namespace tickmarch::skirmish {
namespace {

using Aim = game::Ability::Aim;

constexpr Coord kTouching = kCell / 2;  // as near as a walk is sure to get

}  // namespace

bool is_instant(const game::Ability& ability, const Order& order) {
  return ability.aim == Aim::Nothing && !order.queued;
}

// An earlier hook of this tick may have changed anything.
void cast(Context& ctx, UnitId unit, int index, const Order& order) {
  Game& game = ctx.game;
  if (!game.alive(unit) || game.owner_of(unit) != order.player || game.frozen(unit) ||
      game.carrier_of(unit) != kNoUnit ||
      ctx.now < static_cast<Tick>(game.field(unit, ctx.layout.ready_at()))) {
    return;
  }
  const game::Ability& ability = ctx.rules.abilities[index];
  if (order.target != kNoUnit && (!ctx.in_sight(game.team_of(order.player), order.target) ||
                                  !suits_aim(game, order.player, ability, order.target))) {
    return;
  }
  if (lacking(game, ctx.layout, order.player, ability.price)) return game.notify(kNoGold, unit);
  pay(ctx, order.player, ability.price);
  game.set_field(unit, ctx.layout.ready_at(),
                 static_cast<std::int32_t>(ctx.now + ctx.ticks(ability.cooldown_ms)));
  if (ability.aim != Aim::Nothing) game.face(unit, order.to.at - game.place_of(unit).at);
  ctx.mode.ability_used(game, unit, index, order);
}

bool suits_aim(const Game& game, PlayerId player, const game::Ability& ability, UnitId target) {
  return game.owner_of(target) != game::kNeutral &&
         is_enemy(game, player, target) == (ability.aim == Aim::Enemy);
}

void use_ability(Context& ctx, UnitAi& ai, int index) {
  const game::Ability& ability = ctx.rules.abilities[index];
  std::optional<Order> order = ctx.game.order_at(ai.id, 0);
  if (!order || !lists(ctx.traits(ai).abilities, index)) return end_job(ctx, ai);
  order->units = {ai.id};
  Coord gap = 0;
  if (ability.aim == Aim::Enemy || ability.aim == Aim::Friend) {
    if (!ctx.in_sight(ai.team, order->target) ||
        !suits_aim(ctx.game, ai.player, ability, order->target)) {
      return end_job(ctx, ai);
    }
    order->to = ctx.footing_of(order->target);
    gap = gap_to(ctx, ai, order->target);
  } else {
    order->target = kNoUnit;
    if (ability.aim == Aim::Place) gap = ctx.game.distance_to(order->to.at, ai.id);
  }
  if (gap > std::max(ability.range, kTouching)) {
    if (head_for(ctx, ai, order->to) == Walk::Failed) quit(ctx, ai, game::EventKind::GaveUp);
    return;
  }
  const auto ready_at = static_cast<Tick>(ctx.game.field(ai.id, ctx.layout.ready_at()));
  if (ctx.now < ready_at) {
    if (std::exchange(ai.motion, Motion::Standing) != Motion::Standing) ctx.game.stop(ai.id);
    return ctx.wake(ai, std::min(ready_at, ctx.now + ctx.ticks(kCheckWalkMs)));
  }
  ctx.defer([unit = ai.id, index, used = std::move(*order)](Context& later) {
    cast(later, unit, index, used);
  });
  end_job(ctx, ai);
}

}  // namespace tickmarch::skirmish
