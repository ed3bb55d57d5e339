// What a unit does about the order at the head of its queue. Each job must either end itself with
// end_job(), or call Context::wake() to be run again.
#include "tickmarch/server/modes/skirmish/internal.h"

namespace tickmarch::skirmish {
namespace {

constexpr Coord kLeashRange = 12 * kCell;  // how far an idle unit chases before it goes back
constexpr int kMostTries = 12;
constexpr int kCheckThawMs = 100;

void end_if_stopped(Context& ctx, UnitAi& ai) {
  if (!ctx.busy(ai)) return end_job(ctx, ai);
  ctx.wake_in(ai, kCheckWalkMs);
}

void guard(Context& ctx, UnitAi& ai) {
  if (ai.motion == Motion::OnJob) ai.job.to = ctx.game.place_of(ai.id);
  if (ai.motion == Motion::Closing && !within(ctx.at(ai), ai.job.to.at, kLeashRange)) {
    ctx.steer(ai, Steering::Move, ai.job.to);
    return set_job(ctx, ai, {.kind = OrderKind::Move, .to = ai.job.to});
  }
  if (fight(ctx, ai, true) || ai.motion == Motion::OnJob) return;
  ai.motion = Motion::OnJob;
  ctx.steer(ai, Steering::Stop);
}

// An attack-move or a patrol. The engine does the walking, and a fight only diverts the unit.
void fight_on_the_way(Context& ctx, UnitAi& ai) {
  if (ai.motion == Motion::OnJob && !ctx.busy(ai)) return end_job(ctx, ai);
  if (fight(ctx, ai, true)) return;
  if (ai.motion != Motion::OnJob) {
    // Units that march on in the same tick share one search, so they all wait for the same tick.
    const Tick period = ctx.ticks(kCheckWalkMs);
    if (ctx.now % period != 0) return ctx.wake(ai, ctx.now + period - ctx.now % period);
    ai.motion = Motion::OnJob;
    ctx.steer(ai, Steering::Resume);
  }
  // A move's arrival wakes the unit, but a patrol can end with no event.
  if (ai.job.kind == OrderKind::Patrol) end_if_stopped(ctx, ai);
}

void attack(Context& ctx, UnitAi& ai) {
  if (ai.tries > kMostTries) return end_job(ctx, ai);
  if (ctx.in_sight(ai.team, ai.job.target)) {
    if (!can_fight(ctx, ai, ai.job.target)) return end_job(ctx, ai);
    ai.foe = ai.job.target;
    ai.job.to = ctx.footing_of(ai.foe);
    return (void)engage(ctx, ai);
  }
  if (ai.foe != kNoUnit) ctx.steer(ai, Steering::Move, ai.job.to);  // to where it was last seen
  ai.motion = Motion::OnJob;
  ai.foe = kNoUnit;
  end_if_stopped(ctx, ai);
}

// A horde's member fights what is in range. One that stops to do so leaves the horde meanwhile.
void hunt(Context& ctx, UnitAi& ai) {
  if (ai.motion == Motion::OnJob && !ctx.game.horde_of(ai.id)) return set_job(ctx, ai, {});
  if (!fight(ctx, ai, false) && ai.motion != Motion::OnJob) ctx.steer(ai, Steering::Rejoin);
}

// An order of the mode's own kind, which the mode hears of once, and ends when it likes.
void leave_to_mode(Context& ctx, UnitAi& ai) {
  const std::optional<Order> order = ctx.game.order_at(ai.id, 0);
  if (!order || order->kind != ai.job.kind) return adopt_orders(ctx, ai);
  ctx.wake_in(ai, kCheckWalkMs);
  if (std::exchange(ai.motion, Motion::Closing) == Motion::Closing) return;
  ctx.defer([unit = ai.id, begun = *order](Context& later) {
    if (later.game.alive(unit)) later.mode.own_order_began(later.game, unit, begun);
  });
}

// Puts the unit off its course, so that its job chooses one again.
void rethink(UnitAi& ai) {
  constexpr Vec2 kNowhere{-maps::kMaxMapSide * kCell, -maps::kMaxMapSide * kCell};
  ai.rethink_at = kNever;
  ai.site = ai.foe_at = kNowhere;
}

void do_job(Context& ctx, UnitAi& ai) {
  if (ctx.now >= ai.rethink_at) rethink(ai);
  const OrderKind kind = ai.job.kind;
  if (ai.idle()) return guard(ctx, ai);
  if (kind == OrderKind::Hold)
    return has_next(ctx, ai) ? end_job(ctx, ai) : (void)fight(ctx, ai, false);
  if (kind == kAttack) return attack(ctx, ai);
  if (kind == kAttackMove || kind == OrderKind::Patrol) return fight_on_the_way(ctx, ai);
  if (kind == kHunt) return hunt(ctx, ai);
  if (kind == kGather) return gather(ctx, ai);
  if (kind == kBuild) return build(ctx, ai.id);
  if (kind == kRepair) return repair(ctx, ai);
  if (kind == kBoard) return board(ctx, ai);
  if (kind == kUnload) return unload(ctx, ai);
  if (const std::optional<int> index = ctx.layout.ability_of(kind))
    return use_ability(ctx, ai, *index);
  if (ctx.layout.is_modes_own(kind)) return leave_to_mode(ctx, ai);
  // The engine does the walking. A follower may be at rest, and still be following.
  if (kind == OrderKind::Follow && ctx.game.order_count(ai.id) != 0)
    return ctx.wake_in(ai, kCheckWalkMs);
  if (!ctx.busy(ai)) end_job(ctx, ai);
}

Activity activity_of(const UnitAi& ai) {
  const OrderKind kind = ai.job.kind;
  if (ai.foe != kNoUnit || kind == kAttack) return Attacking;
  if (kind == OrderKind::Hold) return Holding;
  if (kind == kGather) return Gathering;
  if (kind == kBuild || kind == kRepair) return Building;
  return ai.idle() ? Idle : Moving;
}

// A unit that is let out or given to a player is woken then, but nothing tells of a thaw.
bool is_able(const Context& ctx, const UnitAi& ai) {
  if (ai.player == game::kNeutral || ctx.game.carrier_of(ai.id) != kNoUnit) return false;
  if (!ctx.game.frozen(ai.id)) return true;
  ctx.wake_in(ai, kCheckThawMs);
  return false;
}

Job job_for(Context& ctx, const UnitAi& ai, const Order& order) {
  Job job{.kind = order.kind, .target = order.target, .to = order.to};
  if (order.kind == kBuild && !order.data.empty()) job.type = order.data[0];
  if (order.kind == kGather && order.target == kNoUnit) {
    if (const std::optional<int> crop = crop_at(ctx, ai, cell_of(order.to.at)))
      job.type = static_cast<std::uint16_t>(kFirstCrop + *crop);
  }
  return job;
}

void finish_acting(const Context& ctx, UnitAi& ai) {
  ctx.wake(ai, ai.rethink_at);
  const Activity activity = activity_of(ai);
  ctx.show_activity(ai, activity);
  const bool working =
      (activity == Gathering || activity == Building) && ai.motion == Motion::Standing;
  if (ai.foe == kNoUnit && !working) ctx.show_target(ai, kNoUnit);
}

}  // namespace

void act(Context& ctx, UnitId unit) {
  ctx.state.wake_at[slot_of(unit)] = kNever;
  UnitAi& ai = ctx.ai_of(unit);
  tend_gate(ctx, ai);
  if (!is_able(ctx, ai)) return;
  if (ctx.type_of(ai).size == 0) {
    do_job(ctx, ai);
  } else if (ai.unbuilt_ticks == 0) {
    fight(ctx, ai, false);
    train(ctx, unit);
  }
  finish_acting(ctx, ctx.ai_of(unit));
}

bool can_plan(const Context& ctx, const UnitAi& ai) {
  return ctx.type_of(ai).size == 0 && ai.job.kind <= kAttackMove &&
         !ctx.constants.chooses_targets[ai.type];
}

void plan_fighter(Context& ctx, UnitAi& ai) {
  ctx.state.wake_at[slot_of(ai.id)] = kNever;
  if (!is_able(ctx, ai)) return;
  do_job(ctx, ai);
  finish_acting(ctx, ai);
}

void begin_order(Context& ctx, UnitAi& ai, const Order& order) {
  set_job(ctx, ai, job_for(ctx, ai, order));
  if (order.kind == OrderKind::Stop) ctx.game.end_order(ai.id);
  if (order.kind == OrderKind::Hold) ctx.steer(ai, Steering::Hold);
  if (order.kind == kAttack) ai.foe = order.target;
}

void adopt_orders(Context& ctx, UnitAi& ai) {
  if (const std::optional<int> horde = ctx.game.horde_of(ai.id))
    return set_job(ctx, ai, {.kind = kHunt, .type = static_cast<std::uint16_t>(*horde)});
  const std::optional<Order> order = ctx.game.order_at(ai.id, 0);
  if (!order) return set_job(ctx, ai, {});
  // The mode has heard of its own order already.
  if (order->kind == ai.job.kind && ctx.layout.is_modes_own(order->kind))
    return ctx.wake(ai, ctx.now + 1);
  ctx.game.resume(ai.id);
  begin_order(ctx, ai, *order);
}

void set_job(Context& ctx, UnitAi& ai, const Job& job) {
  ai.job = job;
  ai.has_spot = 0;
  ai.motion = Motion::OnJob;
  ai.foe = kNoUnit;
  ai.tries = 0;
  ai.no_chase_until = 0;
  ai.depot = kNoUnit;
  ai.turn = Turn::None;
  ai.done_at = kNever;
  ctx.show_activity(ai, activity_of(ai));
  ctx.wake(ai, ctx.now + 1);
}

bool has_next(const Context& ctx, const UnitAi& ai) { return ctx.game.order_count(ai.id) > 1; }

void end_job(Context& ctx, UnitAi& ai) {
  if (ctx.plan != nullptr) {
    ctx.plan->is_void = true;
    return;
  }
  set_job(ctx, ai, {});
  ctx.game.end_order(ai.id);
}

void quit(Context& ctx, UnitAi& ai, game::EventKind notice) {
  ctx.game.notify(notice, ai.id);
  end_job(ctx, ai);
}

}  // namespace tickmarch::skirmish
