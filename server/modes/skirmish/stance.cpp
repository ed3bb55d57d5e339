// How a unit stands while it fights. One that fires from afar is idle to the engine, and makes way
// for any friend. A shove would take a melee fighter out of reach, so it holds its ground, except
// while a friend wants to get past.
#include <algorithm>
#include <utility>

#include "tickmarch/server/modes/skirmish/internal.h"

namespace tickmarch::skirmish {
namespace {

// A fighter must let go before the friend has waited long enough to look for a way round.
constexpr int kLookBehindMs = 500;
constexpr Coord kPassingWithin = 3 * kCell;  // from rim to rim

// Whether the unit is on its way to somewhere other than the fight with `foe`.
bool is_passing(const Context& ctx, const UnitAi& ai, UnitId foe) {
  if (ai.job.kind == kAttackMove || ai.job.kind == OrderKind::Patrol || ai.job.kind == kHunt)
    return false;
  return (ai.foe == kNoUnit || (ai.job.kind == kAttack && ai.foe != foe)) && ctx.game.busy(ai.id);
}

bool is_in_a_friends_way(Context& ctx, const UnitAi& ai) {
  const auto flies = [&](const UnitAi& unit) {
    return ctx.rules.movement_classes[ctx.type_of(unit).movement_class].flies;
  };
  ctx.game.units_near(ctx.at(ai), ctx.type_of(ai).radius + kPassingWithin,
                      game::Teams{1} << ai.team, ctx.scratch.found);
  return std::ranges::any_of(ctx.scratch.found, [&](UnitId unit) {
    const UnitAi& other = ctx.ai_of(unit);
    return unit != ai.id && is_passing(ctx, other, ai.foe) && flies(other) == flies(ai);
  });
}

}  // namespace

void stand_to_fight(Context& ctx, UnitAi& ai) {
  if (ai.job.kind == OrderKind::Hold || ctx.type_of(ai).size > 0) return;
  const bool is_melee = ctx.weapon_of(ai).range <= kMaxMeleeRange;
  if (is_melee && ai.job.kind == kHunt) return;  // the horde stops it at its target
  if (is_melee) ctx.wake_in(ai, kLookBehindMs);
  const Motion stance =
      is_melee && !is_in_a_friends_way(ctx, ai) ? Motion::Braced : Motion::Standing;
  if (std::exchange(ai.motion, stance) == stance) return;
  ctx.steer(ai, stance == Motion::Braced ? Steering::Hold : Steering::Stop);
}

}  // namespace tickmarch::skirmish
