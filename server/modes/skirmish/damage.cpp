#include <algorithm>

#include "tickmarch/server/modes/skirmish/parts.h"

namespace tickmarch::skirmish {
namespace {

constexpr int kAlarmEveryMs = 10'000;

void credit_kill(Play& play, PlayerId killer, const Mind& victim) {
  const std::int32_t worth = play.traits(victim).cost;
  if (play.game.sees(play.game.team_of(killer), victim.id)) {
    play.add(killer, Kills, 1);
    play.add(killer, Score, worth);
  } else {
    Side& side = play.state.sides[killer];
    ++side.unseen_kills;
    side.unseen_score += std::min(worth, INT32_MAX - side.unseen_score);
  }
  play.add(victim.player, Losses, 1);
}

// One who is free to fight turns on whoever shot it, even from further than it would look.
void provoke(Play& play, Mind& victim, UnitId shooter) {
  const std::optional<std::uint8_t> weapon = play.traits(victim).weapon;
  const JobKind job = victim.job.kind;
  const bool free = job == JobKind::None || job == JobKind::AttackMove || job == JobKind::Patrol;
  if (!weapon || !free || victim.foe != kNoUnit || !play.in_sight(victim.team, shooter)) return;
  if (play.rules.weapons[*weapon].damage[play.mind(shooter).type] == 0) return;
  victim.foe = shooter;
  play.wake(victim, play.now + 1);
}

void hurt(Play& play, const Shot& shot, UnitId unit, bool glancing) {
  Mind& victim = play.mind(unit);
  const std::int32_t force = play.rules.weapons[shot.weapon].damage[victim.type];
  const std::int32_t health = play.game.field(unit, Health);
  if (force == 0 || health == 0) return;
  const std::int32_t damage =
      std::max(1, (glancing ? force / 2 : force) - play.traits(victim).armour);
  play.game.set_field(unit, Health, std::max(0, health - damage));
  if (Side& side = play.state.sides[victim.player]; play.now >= side.quiet_until) {
    side.quiet_until = play.now + play.ticks(kAlarmEveryMs);
    play.game.notify(kAttacked, unit);
  }
  if (damage < health) return provoke(play, victim, shot.shooter);
  credit_kill(play, static_cast<PlayerId>(shot.player), victim);
  play.scratch.fallen.push_back(unit);
}

void land(Play& play, const Shot& shot) {
  const Coord splash = play.rules.weapons[shot.weapon].splash;
  if (splash == 0) {
    if (play.game.alive(shot.target)) hurt(play, shot, shot.target, false);
    return;
  }
  const game::Teams enemies = play.game.enemies_of(static_cast<PlayerId>(shot.player));
  play.game.units_near(shot.at, splash, enemies, play.scratch.found);
  for (const UnitId unit : play.scratch.found) {
    hurt(play, shot, unit, play.game.distance_to(shot.at, unit) > splash / 2);
  }
}

}  // namespace

void land_shots(Play& play) {
  play.scratch.fallen.clear();
  const auto due = [&](const Shot& shot) { return shot.lands_at <= play.now; };
  for (const Shot& shot : play.state.shots) {
    if (due(shot)) land(play, shot);
  }
  std::erase_if(play.state.shots, due);
  for (const UnitId unit : play.scratch.fallen) discharge(play, unit);
}

}  // namespace tickmarch::skirmish
