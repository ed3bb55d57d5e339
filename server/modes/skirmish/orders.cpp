// From a player's order to its units' jobs.
#include <algorithm>

#include "tickmarch/server/modes/skirmish/internal.h"

namespace tickmarch::skirmish {
namespace {

Job job_for(const Order& order) {
  Job job{.target = names_target(order.kind) ? order.target : kNoUnit, .to = order.to};
  if (order.kind == OrderKind::Move || order.kind == OrderKind::Formation) job.kind = JobKind::Walk;
  if (order.kind == OrderKind::Hold) job.kind = JobKind::Hold;
  if (order.kind == OrderKind::Patrol) job.kind = JobKind::Patrol;
  if (order.kind == OrderKind::Follow) job.kind = JobKind::Follow;
  if (order.kind == kAttackMove) job.kind = JobKind::AttackMove;
  if (order.kind == kAttack)
    job.kind = order.target == kNoUnit ? JobKind::AttackMove : JobKind::Attack;
  if (order.kind == kGather) job.kind = JobKind::Gather;
  if (order.kind == kRepair) job.kind = JobKind::Repair;
  if (order.kind == kBuild) job = {.kind = JobKind::Build, .type = order.data[0], .to = order.to};
  return job;
}

void order_buildings(Context& ctx, const Order& order, std::span<const UnitId> buildings) {
  if (order.kind == kTrain) {
    const UnitId freest =
        std::ranges::min(buildings, {}, [&](UnitId unit) { return queue_length(ctx.ai_of(unit)); });
    return queue_training(ctx, ctx.ai_of(freest), order.data[0]);
  }
  for (const UnitId unit : buildings) {
    UnitAi& ai = ctx.ai_of(unit);
    if (order.kind == kRally) {
      ctx.game.set_field(unit, RallyX, order.to.at.x);
      ctx.game.set_field(unit, RallyY, order.to.at.y);
    } else if (ai.work == 0) {
      cancel_last(ctx, ai);
    } else {
      pay(ctx, ai.player, -ctx.traits(ai).cost * 3 / 4);
      destroy_unit(ctx, unit);
    }
  }
}

void order_units(Context& ctx, const Order& order, std::span<const UnitId> units) {
  Job job = job_for(order);
  if (job.target != kNoUnit) {
    job.to = ctx.game.place_of(job.target);
    ctx.ai_of(job.target).is_order_target = 1;
  }
  job.back = ctx.game.place_of(units.front());
  // The movement layer can_obey a group as one, so that it marches in lanes and passes waypoints.
  const bool marches =
      job.kind == JobKind::Walk || job.kind == JobKind::AttackMove || job.kind == JobKind::Patrol;
  Order march{.player = order.player,
              .kind = order.kind == OrderKind::Formation ? order.kind : OrderKind::Move,
              .to = order.to,
              .facing = order.facing};
  Order onward = march;
  onward.queued = true;
  for (const UnitId unit : units) {
    UnitAi& ai = ctx.ai_of(unit);
    std::vector<Job>& later = ctx.state.later[slot_of(unit)];
    if (ctx.type_of(ai).size > 0) {
      ai.foe = ai.job.target = job.target;  // a tower keeps it for as long as it is in range
    } else if (!order.queued || (ai.job.kind == JobKind::None && later.empty())) {
      later.clear();
      begin_job(ctx, ai, job, marches);
      if (marches) march.units.push_back(unit);
    } else if (job.kind == JobKind::Walk && ai.job.kind == JobKind::Walk && later.empty()) {
      onward.units.push_back(unit);
    } else {
      later.push_back(job);
      ctx.wake(ai, ctx.now + 1);
    }
  }
  if (!march.units.empty()) (void)ctx.game.command(march);
  if (!onward.units.empty()) (void)ctx.game.command(onward);
}

}  // namespace

void take_order(Context& ctx, const Order& order) {
  if (order.kind == OrderKind::Surrender) return;
  std::vector<UnitId> units = order.units;
  std::ranges::sort(units);
  units.erase(std::unique(units.begin(), units.end()), units.end());
  std::erase_if(units, [&](UnitId unit) { return !can_obey(ctx.game, ctx.ai_of(unit), order); });
  if (is_for_buildings(order.kind)) return order_buildings(ctx, order, units);
  order_units(ctx, order, units);
}

}  // namespace tickmarch::skirmish
