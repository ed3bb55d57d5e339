// From a player's order to its units' jobs.
#include <algorithm>

#include "tickmarch/server/modes/skirmish/parts.h"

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

void order_buildings(Play& play, const Order& order, std::span<const UnitId> buildings) {
  if (order.kind == kTrain) {
    const UnitId freest =
        std::ranges::min(buildings, {}, [&](UnitId unit) { return queue_length(play.mind(unit)); });
    return enqueue(play, play.mind(freest), order.data[0]);
  }
  for (const UnitId unit : buildings) {
    Mind& mind = play.mind(unit);
    if (order.kind == kRally) {
      play.game.set_field(unit, RallyX, order.to.at.x);
      play.game.set_field(unit, RallyY, order.to.at.y);
    } else if (mind.work == 0) {
      cancel_last(play, mind);
    } else {
      pay(play, mind.player, -play.traits(mind).cost * 3 / 4);
      discharge(play, unit);
    }
  }
}

void order_units(Play& play, const Order& order, std::span<const UnitId> units) {
  Job job = job_for(order);
  if (job.target != kNoUnit) {
    job.to = play.game.place_of(job.target);
    play.mind(job.target).named = 1;
  }
  job.back = play.game.place_of(units.front());
  // The movement layer takes a group as one, so that it marches in lanes and passes waypoints.
  const bool marches =
      job.kind == JobKind::Walk || job.kind == JobKind::AttackMove || job.kind == JobKind::Patrol;
  Order march{.player = order.player,
              .kind = order.kind == OrderKind::Formation ? order.kind : OrderKind::Move,
              .to = order.to,
              .facing = order.facing};
  Order onward = march;
  onward.queued = true;
  for (const UnitId unit : units) {
    Mind& mind = play.mind(unit);
    std::vector<Job>& later = play.state.later[slot_of(unit)];
    if (play.body(mind).size > 0) {
      mind.foe = mind.job.target = job.target;  // a tower keeps it for as long as it is in range
    } else if (!order.queued || (mind.job.kind == JobKind::None && later.empty())) {
      later.clear();
      begin_job(play, mind, job, marches);
      if (marches) march.units.push_back(unit);
    } else if (job.kind == JobKind::Walk && mind.job.kind == JobKind::Walk && later.empty()) {
      onward.units.push_back(unit);
    } else {
      later.push_back(job);
      play.wake(mind, play.now + 1);
    }
  }
  if (!march.units.empty()) (void)play.game.command(march);
  if (!onward.units.empty()) (void)play.game.command(onward);
}

}  // namespace

void take_order(Play& play, const Order& order) {
  if (order.kind == OrderKind::Surrender) return;
  std::vector<UnitId> units = order.units;
  std::ranges::sort(units);
  units.erase(std::unique(units.begin(), units.end()), units.end());
  std::erase_if(units, [&](UnitId unit) { return !takes(play.game, play.mind(unit), order); });
  if (is_for_buildings(order.kind)) return order_buildings(play, order, units);
  order_units(play, order, units);
}

}  // namespace tickmarch::skirmish
