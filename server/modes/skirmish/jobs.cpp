// What a unit does about its current order.
#include "tickmarch/server/modes/skirmish/parts.h"

namespace tickmarch::skirmish {
namespace {

constexpr Coord kLeash = 12 * kCell;  // for an idle unit's chase
constexpr int kMostTries = 12;

void walk_on(Play& play, Mind& mind) {
  if (!play.game.busy(mind.id)) return end_job(play, mind);
  play.wake_in(mind, kLookEveryMs);
}

// Unlike an errand of the unit's own, its owner hears how this ends.
void march(Play& play, const Mind& mind) {
  Order& order = play.scratch.march;
  order.player = mind.player;
  order.units.assign(1, mind.id);
  order.to = mind.job.to;
  (void)play.game.command(order);
}

void guard(Play& play, Mind& mind) {
  if (has_next(play, mind)) return end_job(play, mind);
  if (mind.stance == Stance::OnJob) mind.job.to = play.game.place_of(mind.id);
  if (mind.stance == Stance::Closing && !within(play.at(mind), mind.job.to.at, kLeash)) {
    play.game.move(mind.id, mind.job.to);
    return begin_job(play, mind, {.kind = JobKind::Walk, .to = mind.job.to}, true);
  }
  if (fight(play, mind, true) || mind.stance == Stance::OnJob) return;
  mind.stance = Stance::OnJob;
  play.game.stop(mind.id);
}

void advance(Play& play, Mind& mind) {
  if (fight(play, mind, true)) return;
  if (mind.stance != Stance::OnJob) {
    // Those who march on in the same tick share one search.
    const Tick period = play.ticks(kLookEveryMs);
    if (play.now % period != 0) return play.wake(mind, play.now + period - play.now % period);
    mind.stance = Stance::OnJob;
    march(play, mind);
  } else if (play.game.busy(mind.id)) {
    return;  // arriving wakes it
  } else if (mind.job.kind == JobKind::Patrol && !has_next(play, mind) &&
             !within(mind.job.to.at, mind.job.back.at, kCell)) {
    std::swap(mind.job.to, mind.job.back);
    play.game.move(mind.id, mind.job.to);
  } else {
    end_job(play, mind);
  }
}

void attack(Play& play, Mind& mind) {
  if (mind.tries > kMostTries) return end_job(play, mind);
  if (play.in_sight(mind.team, mind.job.target)) {
    mind.foe = mind.job.target;
    mind.job.to = play.game.place_of(mind.foe);
    return engage(play, mind);
  }
  if (mind.stance != Stance::OnJob) play.game.move(mind.id, mind.job.to);
  mind.stance = Stance::OnJob;
  mind.foe = kNoUnit;
  walk_on(play, mind);
}

void follow(Play& play, Mind& mind) {
  if (!play.in_sight(mind.team, mind.job.target)) {
    return begin_job(play, mind, {.kind = JobKind::Walk, .to = mind.job.to});
  }
  mind.job.to = play.game.place_of(mind.job.target);
  if (has_next(play, mind) && !play.game.busy(mind.id)) return end_job(play, mind);
  // An enemy can leave sight on any tick.
  play.wake_in(mind, play.mind(mind.job.target).team == mind.team ? kLookEveryMs : 1);
}

void do_job(Play& play, Mind& mind) {
  switch (mind.job.kind) {
    case JobKind::None:
      return guard(play, mind);
    case JobKind::Walk:
      return walk_on(play, mind);
    case JobKind::Hold:
      if (has_next(play, mind)) return end_job(play, mind);
      return (void)fight(play, mind, false);
    case JobKind::Follow:
      return follow(play, mind);
    case JobKind::Attack:
      return attack(play, mind);
    case JobKind::AttackMove:
    case JobKind::Patrol:
      return advance(play, mind);
    case JobKind::Gather:
      return gather(play, mind);
    case JobKind::Build:
      return build(play, mind.id);
    case JobKind::Repair:
      return repair(play, mind);
  }
}

Activity activity_of(const Mind& mind) {
  if (mind.foe != kNoUnit) return Attacking;
  switch (mind.job.kind) {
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

void set_out(Play& play, const Mind& mind) {
  const Job& job = mind.job;
  const bool unseen = job.kind == JobKind::Attack && !play.in_sight(mind.team, job.target);
  if (unseen || job.kind == JobKind::Walk || job.kind == JobKind::AttackMove ||
      job.kind == JobKind::Patrol) {
    march(play, mind);
  } else if (job.kind == JobKind::Hold) {
    play.game.hold(mind.id);
  } else if (job.kind == JobKind::Follow && play.in_sight(mind.team, job.target)) {
    (void)play.game.command({.player = mind.player,
                             .kind = OrderKind::Follow,
                             .units = {mind.id},
                             .target = job.target});
  } else if (job.kind == JobKind::None) {
    play.game.stop(mind.id);
  }
}

}  // namespace

bool has_next(const Play& play, const Mind& mind) {
  return !play.state.later[slot_of(mind.id)].empty();
}

void act(Play& play, UnitId unit) {
  play.state.wake_at[slot_of(unit)] = kNever;
  if (Mind& mind = play.mind(unit); play.body(mind).size == 0) {
    do_job(play, mind);
  } else if (mind.work == 0) {
    fight(play, mind, false);
    train(play, unit);
  }
  const Mind& mind = play.mind(unit);
  const Activity activity = activity_of(mind);
  play.game.set_field(unit, Doing, activity);
  const bool working =
      (activity == Gathering || activity == Building) && mind.stance == Stance::Standing;
  if (mind.foe == kNoUnit && !working) play.show_target(mind, kNoUnit);
}

void begin_job(Play& play, Mind& mind, const Job& job, bool walking) {
  mind.job = job;
  mind.stance = Stance::OnJob;
  mind.foe = kNoUnit;
  mind.tries = 0;
  mind.calm_until = 0;
  mind.done_at = kNever;
  if (!walking) set_out(play, mind);
  play.game.set_field(mind.id, Doing, activity_of(mind));
  play.wake(mind, play.now + 1);
}

void end_job(Play& play, Mind& mind) {
  std::vector<Job>& later = play.state.later[slot_of(mind.id)];
  // One who has arrived is left as it is, so that the rest of its group can gather round it.
  const bool at_rest =
      mind.stance == Stance::OnJob && !play.game.busy(mind.id) && mind.job.kind != JobKind::Follow;
  if (later.empty()) return begin_job(play, mind, {}, at_rest);
  Job next = later.front();
  later.erase(later.begin());
  if (next.kind == JobKind::Patrol) next.back = play.game.place_of(mind.id);
  begin_job(play, mind, next);
}

}  // namespace tickmarch::skirmish
