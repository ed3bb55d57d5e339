// What a shot does when it lands, and how units die.
#include <algorithm>

#include "tickmarch/server/modes/skirmish/internal.h"

namespace tickmarch::skirmish {
namespace {

constexpr int kAlarmEveryMs = 10'000;

void credit_kill(Context& ctx, PlayerId killer, const UnitAi& victim) {
  if (victim.player != game::kNeutral) ctx.add(victim.player, Losses, 1);
  if (killer == 0) return;
  const std::int32_t worth = worth_of(ctx.traits(victim).price);
  if (ctx.game.sees(ctx.game.team_of(killer), victim.id)) {
    ctx.add(killer, Kills, 1);
    ctx.add(killer, Score, worth);
  } else {
    PlayerState& side = ctx.state.players[killer];
    ++side.unseen_kills;
    side.unseen_score += std::min(worth, INT32_MAX - side.unseen_score);
  }
}

void raise_alarm(Context& ctx, const UnitAi& victim) {
  PlayerState& side = ctx.state.players[victim.player];
  if (ctx.now < side.no_alarm_until) return;
  side.no_alarm_until = ctx.now + ctx.ticks(kAlarmEveryMs);
  ctx.game.notify(kAttacked, victim.id);
}

// A unit that is free to fight turns on whoever shot it, even from beyond the range of its search.
void retaliate(Context& ctx, UnitAi& victim, UnitId shooter) {
  const bool free =
      victim.idle() || victim.job.kind == kAttackMove || victim.job.kind == OrderKind::Patrol;
  if (!free || victim.foe != kNoUnit || ctx.constants.chooses_targets[victim.type] ||
      !can_fight(ctx, victim, shooter)) {
    return;
  }
  victim.foe = shooter;
  ctx.wake(victim, ctx.now + 1);
}

void strike(Context& ctx, const Shot& shot, UnitId unit, bool glancing) {
  const Game& game = ctx.game;
  if (!game.alive(unit) || game.carrier_of(unit) != kNoUnit ||
      !is_enemy(game, static_cast<PlayerId>(shot.player), unit))
    return;
  const UnitAi& victim = ctx.ai_of(unit);
  const std::int32_t force = ctx.rules.weapons[shot.weapon].damage[victim.type];
  if (force == 0 || game.field(unit, Health) == 0) return;
  const std::int32_t armour = ctx.traits(victim).armour + bonus_of(ctx, victim).armour;
  Hit hit{unit, std::max(1, (force + shot.bonus) / (glancing ? 2 : 1) - armour), shot.shooter,
          static_cast<PlayerId>(shot.player), static_cast<std::uint8_t>(shot.weapon)};
  hit.damage = ctx.mode.damage(ctx.game, hit);
  if (game.alive(unit)) take_health(ctx, hit);
}

void land(Context& ctx, const Shot& shot) {
  const Coord splash = ctx.rules.weapons[shot.weapon].splash;
  if (splash == 0) return strike(ctx, shot, shot.target, false);
  Game& game = ctx.game;
  game.show({.kind = kBlast,
             .from = {shot.at, game.ground_height(shot.at)},
             .values = {shot.weapon, splash}});
  game.units_near(shot.at, splash, game.enemies_of(static_cast<PlayerId>(shot.player)),
                  ctx.scratch.victims);
  for (const UnitId unit : ctx.scratch.victims) {
    if (game.alive(unit)) strike(ctx, shot, unit, game.distance_to(shot.at, unit) > splash / 2);
  }
}

// Cargo comes out of what is destroyed, and dies with it where it cannot stand.
void drown_cargo(Context& ctx, const FatalHit& last) {
  const maps::Ground ground = ctx.game.terrain().at(cell_of(ctx.game.place_of(last.victim).at));
  for (const UnitId unit : ctx.game.cargo_of(last.victim)) {
    const sim::UnitType& type = ctx.type_of(ctx.ai_of(unit));
    if (ctx.rules.movement_classes[type.movement_class].costs[ground & ~maps::kBuiltOn] != 0)
      continue;
    ctx.state.fatal_hits.push_back(
        {unit, last.attacker, ctx.game.field(unit, Health), last.player, last.weapon});
    ctx.game.set_field(unit, Health, 0);
  }
}

void fall(Context& ctx, const FatalHit& last) {
  const auto is_down = [&] {
    return ctx.game.alive(last.victim) && ctx.game.field(last.victim, Health) == 0;
  };
  if (!is_down()) return;
  Hit hit{last.victim, last.damage, last.attacker, static_cast<PlayerId>(last.player)};
  if (last.weapon != FatalHit::kNoWeapon) hit.weapon = static_cast<std::uint8_t>(last.weapon);
  ctx.mode.died(ctx.game, hit);
  if (!is_down()) return;
  credit_kill(ctx, hit.player, ctx.ai_of(hit.victim));
  drown_cargo(ctx, last);
  ctx.game.remove(hit.victim);
}

}  // namespace

void take_health(Context& ctx, const Hit& hit) {
  const std::int32_t health = ctx.game.field(hit.victim, Health);
  if (health <= 0 || hit.damage <= 0) return;
  ctx.game.set_field(hit.victim, Health, std::max(0, health - hit.damage));
  if (hit.damage >= health) {
    ctx.state.fatal_hits.push_back({hit.victim, hit.attacker, hit.damage, hit.player,
                                    hit.weapon ? std::uint16_t{*hit.weapon} : FatalHit::kNoWeapon});
  }
  UnitAi& victim = ctx.ai_of(hit.victim);
  if (victim.player == game::kNeutral) return;
  raise_alarm(ctx, victim);
  if (hit.damage < health) retaliate(ctx, victim, hit.attacker);
}

void land_shots(Context& ctx) {
  State& state = ctx.state;
  const auto due = [&](const Shot& shot) { return shot.lands_at <= ctx.now; };
  for (const Shot& shot : state.shots) {
    if (due(shot)) land(ctx, shot);
  }
  std::erase_if(state.shots, due);
  // A death may cause others. Past so many rounds of that they wait for the next tick, in case a
  // mode revives units and kills them again without end.
  constexpr int kMostRounds = 8;
  for (int round = 0; round < kMostRounds && !state.fatal_hits.empty(); ++round) {
    for (const FatalHit& last : std::exchange(state.fatal_hits, {})) fall(ctx, last);
  }
}

}  // namespace tickmarch::skirmish
