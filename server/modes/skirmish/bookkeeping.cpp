// Keeps each player's counts and gold in step with the units that it has.
#include <algorithm>

#include "tickmarch/server/modes/skirmish/internal.h"

namespace tickmarch::skirmish {
namespace {

void count_unit(Context& ctx, const UnitAi& ai, int change) {
  const game::Traits& traits = ctx.traits(ai);
  PlayerState& side = ctx.state.players[ai.player];
  side.units += change;
  if (traits.vital) {
    side.vital += change;
    side.had_vital = 1;
  }
  ctx.add(ai.player, Supply, std::int64_t{change} * traits.supply);
  if (traits.carries > 0) {
    ctx.add(ai.player, Workers, change);
  } else if (traits.weapon && ctx.type_of(ai).size == 0) {
    ctx.add(ai.player, Army, std::int64_t{change} * traits.cost);
  }
}

void count_building(Context& ctx, const UnitAi& ai, int change) {
  PlayerState& side = ctx.state.players[ai.player];
  side.finished[ai.type] += change;
  side.houses += change * ctx.traits(ai).houses;
  ctx.game.set_player_field(ai.player, SupplyLimit, std::min(side.houses, ctx.rules.max_supply));
}

// Units whose team sees this one go drop the orders that name it. The others find out when they get
// there. A gatherer keeps its order, and looks for another mine.
void drop_orders_on(Context& ctx, UnitId unit) {
  std::vector<std::uint8_t>& has_targets = ctx.state.has_targets;
  for (auto next = has_targets.begin();
       (next = std::find(next, has_targets.end(), 1)) != has_targets.end(); ++next) {
    UnitAi& ai = ctx.state.ais[next - has_targets.begin()];
    if (ai.idle() && ctx.game.order_count(ai.id) == 0) *next = 0;
    if (ai.idle() || ai.id == unit || !ctx.game.sees(ai.team, unit)) continue;
    const auto names_it = [&](const auto& order) {
      return order.target == unit && order.kind != kGather;
    };
    for (std::size_t index = ctx.game.order_count(ai.id); index-- > 1;) {
      if (!names_it(*ctx.game.order_at(ai.id, index))) continue;
      ctx.game.end_order(ai.id, index);
      ctx.wake(ai, ctx.now + 1);  // its present walk may now be its last
    }
    if (names_it(ai.job)) end_job(ctx, ai);
  }
}

}  // namespace

UnitAi& register_unit(Context& ctx, UnitId unit, bool finished) {
  State& state = ctx.state;
  if (slot_of(unit) >= state.ais.size()) {
    state.ais.resize(slot_of(unit) + 1);
    state.wake_at.resize(state.ais.size(), kNever);
    state.has_targets.resize(state.ais.size());
  }
  const PlayerId player = ctx.game.owner_of(unit);
  UnitAi& ai = ctx.ai_of(unit) = {.id = unit,
                                  .type = ctx.game.type_of(unit),
                                  .player = player,
                                  .team = ctx.game.team_of(player),
                                  .job = {.to = ctx.game.place_of(unit)}};
  const game::Traits& traits = ctx.traits(ai);
  ctx.game.set_field(unit, Health, finished ? traits.health : (traits.health + 9) / 10);
  ctx.game.set_field(unit, Load, traits.gold);
  if (player == game::kNeutral) return ai;

  // This does not go by slot, so that every player's units search on the same ticks.
  ai.phase = static_cast<std::uint8_t>(state.players[player].units_made++ % 120);
  count_unit(ctx, ai, 1);
  ctx.wake(ai, ctx.now + 1);
  if (!finished) {
    ai.unbuilt_ticks = static_cast<std::int32_t>(ctx.ticks(traits.time_ms));
    ctx.game.set_field(unit, Unbuilt, 100);
  } else if (ctx.type_of(ai).size > 0) {
    complete_building(ctx, ai);
  }
  return ai;
}

void complete_building(Context& ctx, UnitAi& building) {
  count_building(ctx, building, 1);
  if (ctx.traits(building).depot) ctx.state.depots.push_back(building.id);
  ctx.wake(building, ctx.now + 1);
}

void destroy_unit(Context& ctx, UnitId unit) {
  UnitAi& ai = ctx.ai_of(unit);
  if (ai.is_order_target) drop_orders_on(ctx, unit);
  if (ai.player != game::kNeutral) {
    while (queue_length(ai) > 0) cancel_last(ctx, ai);
    count_unit(ctx, ai, -1);
    if (ctx.type_of(ai).size > 0 && ctx.game.field(unit, Unbuilt) == 0) count_building(ctx, ai, -1);
    if (ctx.traits(ai).depot) std::erase(ctx.state.depots, unit);
  }
  ai = {};
  ctx.state.wake_at[slot_of(unit)] = kNever;
  ctx.game.remove(unit);
}

void pay(Context& ctx, PlayerId player, std::int32_t price) {
  ctx.add(player, Gold, -price);
  ctx.add(player, Spent, price);
}

}  // namespace tickmarch::skirmish
