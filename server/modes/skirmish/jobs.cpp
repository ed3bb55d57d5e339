// What a unit does about its current order.
#include "tickmarch/server/modes/skirmish/internal.h"

namespace tickmarch::skirmish {
namespace {

constexpr Coord kLeashRange = 12 * kCell;  // for an idle unit's chase
constexpr int kMostTries = 12;

void walk_on(Context& ctx, UnitAi& ai) {
  if (!ctx.game.busy(ai.id)) return end_job(ctx, ai);
  ctx.wake_in(ai, kLookEveryMs);
}

// Unlike an errand of the unit's own, its owner hears how this ends.
void march(Context& ctx, const UnitAi& ai) {
  Order& order = ctx.scratch.march;
  order.player = ai.player;
  order.units.assign(1, ai.id);
  order.to = ai.job.to;
  (void)ctx.game.command(order);
}

void guard(Context& ctx, UnitAi& ai) {
  if (has_next(ctx, ai)) return end_job(ctx, ai);
  if (ai.motion == Motion::OnJob) ai.job.to = ctx.game.place_of(ai.id);
  if (ai.motion == Motion::Closing && !within(ctx.at(ai), ai.job.to.at, kLeashRange)) {
    ctx.game.move(ai.id, ai.job.to);
    return begin_job(ctx, ai, {.kind = JobKind::Walk, .to = ai.job.to}, true);
  }
  if (fight(ctx, ai, true) || ai.motion == Motion::OnJob) return;
  ai.motion = Motion::OnJob;
  ctx.game.stop(ai.id);
}

void advance(Context& ctx, UnitAi& ai) {
  if (fight(ctx, ai, true)) return;
  if (ai.motion != Motion::OnJob) {
    // Those who march on in the same tick share one search.
    const Tick period = ctx.ticks(kLookEveryMs);
    if (ctx.now % period != 0) return ctx.wake(ai, ctx.now + period - ctx.now % period);
    ai.motion = Motion::OnJob;
    march(ctx, ai);
  } else if (ctx.game.busy(ai.id)) {
    return;  // arriving wakes it
  } else if (ai.job.kind == JobKind::Patrol && !has_next(ctx, ai) &&
             !within(ai.job.to.at, ai.job.back.at, kCell)) {
    std::swap(ai.job.to, ai.job.back);
    ctx.game.move(ai.id, ai.job.to);
  } else {
    end_job(ctx, ai);
  }
}

void attack(Context& ctx, UnitAi& ai) {
  if (ai.tries > kMostTries) return end_job(ctx, ai);
  if (ctx.in_sight(ai.team, ai.job.target)) {
    ai.foe = ai.job.target;
    ai.job.to = ctx.game.place_of(ai.foe);
    return engage(ctx, ai);
  }
  if (ai.motion != Motion::OnJob) ctx.game.move(ai.id, ai.job.to);
  ai.motion = Motion::OnJob;
  ai.foe = kNoUnit;
  walk_on(ctx, ai);
}

void follow(Context& ctx, UnitAi& ai) {
  if (!ctx.in_sight(ai.team, ai.job.target)) {
    return begin_job(ctx, ai, {.kind = JobKind::Walk, .to = ai.job.to});
  }
  ai.job.to = ctx.game.place_of(ai.job.target);
  if (has_next(ctx, ai) && !ctx.game.busy(ai.id)) return end_job(ctx, ai);
  // An enemy can leave sight on any tick.
  ctx.wake_in(ai, ctx.ai_of(ai.job.target).team == ai.team ? kLookEveryMs : 1);
}

void do_job(Context& ctx, UnitAi& ai) {
  switch (ai.job.kind) {
    case JobKind::None:
      return guard(ctx, ai);
    case JobKind::Walk:
      return walk_on(ctx, ai);
    case JobKind::Hold:
      if (has_next(ctx, ai)) return end_job(ctx, ai);
      return (void)fight(ctx, ai, false);
    case JobKind::Follow:
      return follow(ctx, ai);
    case JobKind::Attack:
      return attack(ctx, ai);
    case JobKind::AttackMove:
    case JobKind::Patrol:
      return advance(ctx, ai);
    case JobKind::Gather:
      return gather(ctx, ai);
    case JobKind::Build:
      return build(ctx, ai.id);
    case JobKind::Repair:
      return repair(ctx, ai);
  }
}

Activity activity_of(const UnitAi& ai) {
  if (ai.foe != kNoUnit) return Attacking;
  switch (ai.job.kind) {
    case JobKind::None:
      return Idle;
    case JobKind::Hold:
      return Holding;
    case JobKind::Attack:
      return Attacking;
    case JobKind::Gather:
      return Gathering;
    case JobKind::Build:
    case JobKind::Repair:
      return Building;
    default:
      return Moving;
  }
}

void set_out(Context& ctx, const UnitAi& ai) {
  const Job& job = ai.job;
  const bool unseen = job.kind == JobKind::Attack && !ctx.in_sight(ai.team, job.target);
  if (unseen || job.kind == JobKind::Walk || job.kind == JobKind::AttackMove ||
      job.kind == JobKind::Patrol) {
    march(ctx, ai);
  } else if (job.kind == JobKind::Hold) {
    ctx.game.hold(ai.id);
  } else if (job.kind == JobKind::Follow && ctx.in_sight(ai.team, job.target)) {
    (void)ctx.game.command(
        {.player = ai.player, .kind = OrderKind::Follow, .units = {ai.id}, .target = job.target});
  } else if (job.kind == JobKind::None) {
    ctx.game.stop(ai.id);
  }
}

}  // namespace

bool has_next(const Context& ctx, const UnitAi& ai) {
  return !ctx.state.later[slot_of(ai.id)].empty();
}

void act(Context& ctx, UnitId unit) {
  ctx.state.wake_at[slot_of(unit)] = kNever;
  if (UnitAi& ai = ctx.ai_of(unit); ctx.type_of(ai).size == 0) {
    do_job(ctx, ai);
  } else if (ai.work == 0) {
    fight(ctx, ai, false);
    train(ctx, unit);
  }
  const UnitAi& ai = ctx.ai_of(unit);
  const Activity activity = activity_of(ai);
  ctx.game.set_field(unit, Doing, activity);
  const bool working =
      (activity == Gathering || activity == Building) && ai.motion == Motion::Standing;
  if (ai.foe == kNoUnit && !working) ctx.show_target(ai, kNoUnit);
}

void begin_job(Context& ctx, UnitAi& ai, const Job& job, bool walking) {
  ai.job = job;
  ai.motion = Motion::OnJob;
  ai.foe = kNoUnit;
  ai.tries = 0;
  ai.no_chase_until = 0;
  ai.done_at = kNever;
  if (!walking) set_out(ctx, ai);
  ctx.game.set_field(ai.id, Doing, activity_of(ai));
  ctx.wake(ai, ctx.now + 1);
}

void end_job(Context& ctx, UnitAi& ai) {
  std::vector<Job>& later = ctx.state.later[slot_of(ai.id)];
  // One who has arrived is left as it is, so that the rest of its group can gather round it.
  const bool at_rest =
      ai.motion == Motion::OnJob && !ctx.game.busy(ai.id) && ai.job.kind != JobKind::Follow;
  if (later.empty()) return begin_job(ctx, ai, {}, at_rest);
  Job next = later.front();
  later.erase(later.begin());
  if (next.kind == JobKind::Patrol) next.back = ctx.game.place_of(ai.id);
  begin_job(ctx, ai, next);
}

}  // namespace tickmarch::skirmish
