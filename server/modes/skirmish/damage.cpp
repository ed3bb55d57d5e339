// What a shot does when it lands.
#include <algorithm>

#include "tickmarch/server/modes/skirmish/internal.h"

namespace tickmarch::skirmish {
namespace {

constexpr int kAlarmEveryMs = 10'000;

void credit_kill(Context& ctx, PlayerId killer, const UnitAi& victim) {
  const std::int32_t worth = ctx.traits(victim).cost;
  if (ctx.game.sees(ctx.game.team_of(killer), victim.id)) {
    ctx.add(killer, Kills, 1);
    ctx.add(killer, Score, worth);
  } else {
    PlayerState& side = ctx.state.players[killer];
    ++side.unseen_kills;
    side.unseen_score += std::min(worth, INT32_MAX - side.unseen_score);
  }
  ctx.add(victim.player, Losses, 1);
}

// A unit that is free to fight turns on whoever shot it, even from beyond the range of its search.
void retaliate(Context& ctx, UnitAi& victim, UnitId shooter) {
  const std::optional<std::uint8_t> weapon = ctx.traits(victim).weapon;
  const bool free =
      victim.idle() || victim.job.kind == kAttackMove || victim.job.kind == OrderKind::Patrol;
  if (!weapon || !free || victim.foe != kNoUnit || !ctx.in_sight(victim.team, shooter)) return;
  if (ctx.rules.weapons[*weapon].damage[ctx.ai_of(shooter).type] == 0) return;
  victim.foe = shooter;
  ctx.wake(victim, ctx.now + 1);
}

void apply_damage(Context& ctx, const Shot& shot, UnitId unit, bool glancing) {
  UnitAi& victim = ctx.ai_of(unit);
  const std::int32_t force = ctx.rules.weapons[shot.weapon].damage[victim.type];
  const std::int32_t health = ctx.game.field(unit, Health);
  if (force == 0 || health == 0) return;
  const std::int32_t damage =
      std::max(1, (glancing ? force / 2 : force) - ctx.traits(victim).armour);
  ctx.game.set_field(unit, Health, std::max(0, health - damage));
  if (PlayerState& side = ctx.state.players[victim.player]; ctx.now >= side.no_alarm_until) {
    side.no_alarm_until = ctx.now + ctx.ticks(kAlarmEveryMs);
    ctx.game.notify(kAttacked, unit);
  }
  if (damage < health) return retaliate(ctx, victim, shot.shooter);
  credit_kill(ctx, static_cast<PlayerId>(shot.player), victim);
  ctx.scratch.fallen.push_back(unit);
}

void land(Context& ctx, const Shot& shot) {
  const Coord splash = ctx.rules.weapons[shot.weapon].splash;
  if (splash == 0) {
    if (ctx.game.alive(shot.target)) apply_damage(ctx, shot, shot.target, false);
    return;
  }
  const game::Teams enemies = ctx.game.enemies_of(static_cast<PlayerId>(shot.player));
  ctx.game.units_near(shot.at, splash, enemies, ctx.scratch.found);
  for (const UnitId unit : ctx.scratch.found) {
    apply_damage(ctx, shot, unit, ctx.game.distance_to(shot.at, unit) > splash / 2);
  }
}

}  // namespace

void land_shots(Context& ctx) {
  ctx.scratch.fallen.clear();
  const auto due = [&](const Shot& shot) { return shot.lands_at <= ctx.now; };
  for (const Shot& shot : ctx.state.shots) {
    if (due(shot)) land(ctx, shot);
  }
  std::erase_if(ctx.state.shots, due);
  for (const UnitId unit : ctx.scratch.fallen) destroy_unit(ctx, unit);
}

}  // namespace tickmarch::skirmish
