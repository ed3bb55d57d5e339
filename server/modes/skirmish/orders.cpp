// Hands a player's order to its buildings, or puts it in its units' queues.
#include <algorithm>

#include "tickmarch/server/modes/skirmish/internal.h"

namespace tickmarch::skirmish {
namespace {

constexpr int kRefundForUnfinished = 75;  // percent

void order_buildings(Context& ctx, const Order& order, std::span<const UnitId> buildings) {
  if (order.kind == kTrain || order.kind == kResearch) {
    const UnitId freest =
        std::ranges::min(buildings, {}, [&](UnitId unit) { return queue_length(ctx.ai_of(unit)); });
    return queue_training(ctx, ctx.ai_of(freest), product_ordered(ctx.rules, order));
  }
  for (const UnitId unit : buildings) {
    UnitAi& ai = ctx.ai_of(unit);
    if (order.kind == kRally) {
      ctx.game.set_field(unit, RallyX, order.to.at.x);
      ctx.game.set_field(unit, RallyY, order.to.at.y);
    } else if (order.kind == kLock) {
      ai.is_locked = order.data[0];
      tend_gate(ctx, ai);
    } else if (ai.unbuilt_ticks == 0) {
      cancel_last(ctx, ai);
    } else {
      pay(ctx, ai.player, ctx.traits(ai).price, -kRefundForUnfinished);
      ctx.game.remove(unit);
    }
  }
}

// How the engine is to walk the units; nothing if their AI steers them.
std::optional<OrderKind> walk_for(OrderKind kind) {
  if (kind == kAttackMove) return OrderKind::Move;
  const bool is_steered =
      kind >= game::own_order(0) || kind == OrderKind::Stop || kind == OrderKind::Hold;
  return is_steered ? std::nullopt : std::optional(kind);
}

void order_units(Context& ctx, Order& order) {
  if (order.kind == kAttack && order.target == kNoUnit) order.kind = kAttackMove;
  if (order.target != kNoUnit) {
    order.to = ctx.footing_of(order.target);
    ctx.ai_of(order.target).is_order_target = true;
  }
  // An idle unit may be chasing a foe of its own accord. A queued order does not wait for that.
  std::vector<UnitId> idle;
  std::size_t kept = 0;
  for (const UnitId unit : order.units) {
    UnitAi& ai = ctx.ai_of(unit);
    if (ctx.type_of(ai).size > 0 && order.kind == kUnload) {
      let_all_out(ctx, ai, order.to.at);
    } else if (ctx.type_of(ai).size > 0) {
      ai.foe = ai.job.target = order.target;  // a tower keeps it for as long as it is in range
    } else {
      if (order.queued && ai.idle()) {
        idle.push_back(unit);
      } else {
        order.units[kept++] = unit;
      }
      ctx.wake(ai, ctx.now + 1);
      note_target(ctx, unit, order);
    }
  }
  order.units.resize(kept);
  if (!idle.empty()) {
    Order at_once = order;
    at_once.queued = false;
    at_once.units = std::move(idle);
    (void)ctx.game.enqueue(at_once, walk_for(order.kind));
  }
  if (kept != 0) (void)ctx.game.enqueue(order, walk_for(order.kind));
}

}  // namespace

void note_target(Context& ctx, UnitId unit, const Order& order) {
  if (!ctx.game.alive(order.target)) return;
  ctx.ai_of(order.target).is_order_target = true;
  if (order.kind != kGather) ctx.state.has_targets[slot_of(unit)] = 1;
}

void order_unit(Context& ctx, const UnitAi& ai, OrderKind kind, Place to, UnitId target) {
  (void)ctx.game.enqueue(
      {.player = ai.player, .kind = kind, .units = {ai.id}, .to = to, .target = target},
      walk_for(kind));
}

// A mode may call this with any order, so it takes nothing on trust.
void take_order(Context& ctx, Order order) {
  const Facts facts{ctx.game, ctx.state, ctx.layout};
  if (order.kind == OrderKind::Surrender || ctx.layout.is_modes_own(order.kind)) return;
  std::vector<UnitId>& units = order.units;
  std::ranges::sort(units);
  units.erase(std::unique(units.begin(), units.end()), units.end());
  std::erase_if(units, [&](UnitId unit) {
    return !ctx.game.alive(unit) || ctx.game.owner_of(unit) != order.player;
  });
  if (!has_target(facts, order.kind) || !ctx.game.alive(order.target)) order.target = kNoUnit;
  if (order.player == game::kNeutral || !check_order(facts, order)) return;
  std::erase_if(units, [&](UnitId unit) { return !can_obey(facts, ctx.ai_of(unit), order); });
  if (is_for_buildings(order.kind)) return order_buildings(ctx, order, units);
  const std::optional<int> ability = ctx.layout.ability_of(order.kind);
  if (!ability || !is_instant(ctx.rules.abilities[*ability], order)) return order_units(ctx, order);
  for (const UnitId unit : std::exchange(units, {})) {
    units = {unit};
    cast(ctx, unit, *ability, order);
  }
}

}  // namespace tickmarch::skirmish
