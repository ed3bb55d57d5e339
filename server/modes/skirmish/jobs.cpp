// What a unit does about the order at the head of its queue. Each job must either end itself with
// end_job(), or call Context::wake() to be run again.
#include "tickmarch/server/modes/skirmish/internal.h"

namespace tickmarch::skirmish {
namespace {

constexpr Coord kLeashRange = 12 * kCell;  // how far an idle unit chases before it goes back
constexpr int kMostTries = 12;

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
    ai.foe = ai.job.target;
    ai.job.to = ctx.footing_of(ai.foe);
    return (void)engage(ctx, ai);
  }
  if (ai.foe != kNoUnit) ctx.steer(ai, Steering::Move, ai.job.to);  // to where it was last seen
  ai.motion = Motion::OnJob;
  ai.foe = kNoUnit;
  end_if_stopped(ctx, ai);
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
  if (kind == kGather) return gather(ctx, ai);
  if (kind == kBuild) return build(ctx, ai.id);
  if (kind == kRepair) return repair(ctx, ai);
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
  if (UnitAi& ai = ctx.ai_of(unit); ctx.type_of(ai).size == 0) {
    do_job(ctx, ai);
  } else if (ai.unbuilt_ticks == 0) {
    fight(ctx, ai, false);
    train(ctx, unit);
  }
  finish_acting(ctx, ctx.ai_of(unit));
}

void plan_fighter(Context& ctx, UnitAi& ai) {
  ctx.state.wake_at[slot_of(ai.id)] = kNever;
  do_job(ctx, ai);
  finish_acting(ctx, ai);
}

void begin_order(Context& ctx, UnitAi& ai, const Order& order) {
  set_job(ctx, ai,
          {.kind = order.kind,
           .type = order.kind == kBuild ? order.data[0] : std::uint8_t{0},
           .target = order.target,
           .to = order.to});
  if (order.kind == OrderKind::Stop) ctx.game.end_order(ai.id);
  if (order.kind == OrderKind::Hold) ctx.steer(ai, Steering::Hold);
  if (order.kind == kAttack) ai.foe = order.target;
}

void set_job(Context& ctx, UnitAi& ai, const Job& job) {
  ai.job = job;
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

}  // namespace tickmarch::skirmish
