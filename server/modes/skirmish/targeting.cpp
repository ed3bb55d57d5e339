// Choosing a foe, closing in on it and firing.
#include <algorithm>
#include <tuple>

#include "tickmarch/server/modes/skirmish/internal.h"

namespace tickmarch::skirmish {
namespace {

constexpr int kSearchEveryMs = 500;
constexpr int kFutileChaseMs = 3000;  // with a chase that gains nothing
constexpr int kJammedAfterMs = 1000;
constexpr int kStepsRound = 6;  // to the far side of a foe
constexpr Coord kMaxMeleeRange = kCell;
constexpr Coord kMinAcquireRange = 6 * kCell;
constexpr Coord kFanOutFrom = 3 * kCell;
constexpr Coord kFloorHeight = 2 * kCell;
constexpr int kShotCounterWraps = 64;

const game::Weapon& weapon_of(const Context& ctx, const UnitAi& ai) {
  return ctx.rules.weapons[ctx.traits(ai).weapon.value_or(0)];
}

// From rim to rim.
Coord gap_to(const Context& ctx, const UnitAi& ai, UnitId other) {
  const sim::UnitType& body = ctx.type_of(ai);
  const Place here = ctx.game.place_of(ai.id);
  const Coord own = body.size > 0 ? body.size * kCell / 2 : body.radius;
  const Coord climb = std::abs(ctx.game.place_of(other).height - here.height) - kFloorHeight;
  return std::max({0, ctx.game.distance_to(here.at, other) - own, climb});
}

bool in_range(const game::Weapon& weapon, Coord gap) {
  return gap >= weapon.min_range && gap <= weapon.range;
}

bool is_fighter(const game::Traits& traits) { return traits.weapon && traits.carries == 0; }

// The nearest, except that fighters come before workers, and those before buildings.
UnitId best_within(Context& ctx, const UnitAi& ai, Coord reach) {
  const game::Weapon& weapon = weapon_of(ctx, ai);
  const sim::UnitType& body = ctx.type_of(ai);
  const Vec2 here = ctx.at(ai);
  ctx.game.units_near(here, reach + std::max(body.size * kCell / 2, body.radius),
                      ctx.game.enemies_of(ai.player), ctx.scratch.found);
  UnitId best = kNoUnit;
  std::tuple<int, std::int64_t, Coord, Coord> least{3, 0, 0, 0};
  for (const UnitId unit : ctx.scratch.found) {
    const std::uint8_t type = ctx.game.type_of(unit);
    if (weapon.damage[type] == 0) continue;
    const Vec2 there = ctx.game.place_of(unit).at;
    const int rank = is_fighter(ctx.rules.traits[type]) ? 0
                     : ctx.rules.types[type].size == 0  ? 1
                                                        : 2;
    const std::tuple key(rank, length_squared(there - here), there.x, there.y);
    if (key >= least || !ctx.game.sees(ai.team, unit)) continue;
    if (const Coord gap = gap_to(ctx, ai, unit); gap < weapon.min_range || gap > reach) continue;
    least = key;
    best = unit;
  }
  return best;
}

UnitId search(Context& ctx, const UnitAi& ai, bool may_chase) {
  const Coord range = weapon_of(ctx, ai).range;
  if (!may_chase) return best_within(ctx, ai, range);
  // In the middle of a fight a small circle is enough, and is much cheaper to search.
  if (ai.motion != Motion::OnJob) {
    const UnitId near = best_within(ctx, ai, std::max(range, 2 * kCell));
    if (near != kNoUnit && is_fighter(ctx.traits(ctx.ai_of(near)))) return near;
  }
  return best_within(ctx, ai, std::max(range + 2 * kCell, kMinAcquireRange));
}

void stand(Context& ctx, UnitAi& ai) {
  const bool immobile = ai.job.kind == OrderKind::Hold || ctx.type_of(ai).size > 0;
  if (ai.motion == Motion::Standing || immobile) return;
  ai.motion = Motion::Standing;
  // A shove would take a melee fighter out of reach. The others make way for those behind.
  if (weapon_of(ctx, ai).range <= kMaxMeleeRange) return ctx.game.hold(ai.id);
  ctx.game.stop(ai.id);
}

void fire(Context& ctx, UnitAi& ai, Coord gap) {
  const game::Weapon& weapon = weapon_of(ctx, ai);
  const Coord speed = weapon.projectile_speed;
  const Tick flight = speed == 0 ? 0 : (gap * ctx.ticks_per_second + speed - 1) / speed;
  ctx.state.shots.push_back({ctx.now + flight, ai.id, ai.foe, ctx.at(ctx.ai_of(ai.foe)),
                             ctx.traits(ai).weapon.value_or(0), ai.player});
  ai.reloaded_at = ctx.now + ctx.ticks(weapon.cooldown_ms);
  ctx.game.set_field(ai.id, Shots, (ctx.game.field(ai.id, Shots) + 1) % kShotCounterWraps);
  ctx.show_target(ai, ai.foe);
}

// Drops from scratch.spots those where a friend fights, or is about to.
void drop_taken_spots(Context& ctx, const UnitAi& ai, const UnitAi& foe) {
  const Coord radius = ctx.type_of(ai).radius;
  const Coord around =
      ctx.type_of(foe).size * kCell + ctx.type_of(foe).radius + 2 * radius + kFanOutFrom;
  ctx.game.units_near(ctx.at(foe), around, game::Teams{1} << ai.team, ctx.scratch.found);
  for (const UnitId unit : ctx.scratch.found) {
    const UnitAi& other = ctx.ai_of(unit);
    const bool closing =
        other.motion == Motion::Closing && other.foe == foe.id && other.aim != other.foe_at;
    if (unit == ai.id || (!closing && other.motion != Motion::Standing)) continue;
    const Vec2 held = closing ? other.aim : ctx.at(other);
    const Coord apart = (radius + ctx.type_of(other).radius) * 7 / 8;
    std::erase_if(ctx.scratch.spots, [&](Vec2 spot) { return within(spot, held, apart); });
  }
}

// The next place to walk to on the way to `spot`, keeping outside the ring of those who fight.
Vec2 way_round(const Context& ctx, const UnitAi& ai, const UnitAi& foe, Vec2 spot) {
  const Vec2 middle = ctx.at(foe), from = ctx.at(ai) - middle, to = spot - middle;
  const bool in_front = dot(from, to) * 2 >= std::int64_t{length(from)} * length(to);
  if (in_front || ctx.type_of(foe).size > 0) return spot;
  const Vec2 sideways = cross(from, to) >= 0 ? Vec2{-from.y, from.x} : Vec2{from.y, -from.x};
  return middle + with_length(from + sideways, length(to) + 2 * ctx.type_of(ai).radius + kCell / 2);
}

// Sends a melee unit to a free spot round its foe.
void fan_out(Context& ctx, UnitAi& ai, const UnitAi& foe, Vec2 old_aim) {
  find_spots(ctx, ai.team, ai.type, foe);
  if (ctx.scratch.spots.empty()) return ctx.game.stop(ai.id);
  drop_taken_spots(ctx, ai, foe);
  if (ctx.scratch.spots.empty()) {
    ai.closed_in_at = ctx.now;  // it is only waiting its turn
    return ctx.game.stop(ai.id);
  }
  // It keeps to its choice for a while, or it would turn back at every step round.
  const bool keeps = ai.tries % kStepsRound != 0;
  ai.aim = nearest_spot(ctx, keeps ? old_aim : ctx.at(ai), keeps ? 0 : ai.tries / kStepsRound);
  ai.jammed_at = ctx.now + ctx.ticks(kJammedAfterMs);
  ctx.game.move(ai.id, {way_round(ctx, ai, foe, ai.aim), ctx.game.place_of(foe.id).height});
}

void close_in(Context& ctx, UnitAi& ai, Coord gap) {
  const game::Weapon& weapon = weapon_of(ctx, ai);
  const Place there = ctx.game.place_of(ai.foe);
  const bool fans_out = weapon.range <= kMaxMeleeRange && gap <= kFanOutFrom;
  const bool has_spot = ai.aim != ai.foe_at;
  const bool on_course = ai.motion == Motion::Closing && (has_spot || !fans_out) &&
                         within(ai.foe_at, there.at, std::max(kCell, gap / 2));
  const bool round_a_unit = fans_out && ctx.type_of(ctx.ai_of(ai.foe)).size == 0;
  if (on_course && ctx.game.busy(ai.id) && (!round_a_unit || ctx.now < ai.jammed_at)) return;
  ai.tries = on_course ? ai.tries + 1 : 0;
  ai.motion = Motion::Closing;

  const Vec2 old_aim = ai.aim;
  // Chasers who name the very same point share one search.
  ai.aim = ai.foe_at = centre_of(cell_of(there.at));
  if (gap < weapon.min_range) {
    ai.aim = ctx.at(ai) + with_length(ctx.at(ai) - there.at, weapon.min_range - gap + kCell);
  } else if (fans_out) {
    return fan_out(ctx, ai, ctx.ai_of(ai.foe), old_aim);
  }
  ctx.game.move(ai.id, {ai.aim, there.height});
}

// The unit starts no new chase for twice as long as this one was in vain, so that a foe across a
// river cannot hold up a march.
void drop_chase(Context& ctx, UnitAi& ai) {
  if (ai.motion == Motion::Closing) ai.no_chase_until = ctx.now + 2 * (ctx.now - ai.closed_in_at);
  ai.foe = kNoUnit;
}

}  // namespace

void engage(Context& ctx, UnitAi& ai) {
  const game::Weapon& weapon = weapon_of(ctx, ai);
  const Coord gap = gap_to(ctx, ai, ai.foe);
  if (in_range(weapon, gap)) {
    stand(ctx, ai);
    if (ctx.now >= ai.reloaded_at) fire(ctx, ai, gap);
    return ctx.wake(ai, ai.reloaded_at);
  }
  if (ai.motion != Motion::Closing || gap <= ai.least_gap - kCell / 4) {
    ai.closed_in_at = ctx.now;
    ai.least_gap = gap;
  }
  close_in(ctx, ai, gap);
  const Coord closing_speed = ctx.type_of(ai).speed + ctx.type_of(ctx.ai_of(ai.foe)).speed;
  const auto soonest_ms = std::int64_t{gap - weapon.range} * 1000 / closing_speed;
  const bool waiting = !ctx.game.busy(ai.id);
  ctx.wake_in(
      ai, waiting ? kSearchEveryMs
                  : static_cast<int>(std::clamp<std::int64_t>(soonest_ms, 150, kSearchEveryMs)));
}

bool fight(Context& ctx, UnitAi& ai, bool may_chase) {
  if (!ctx.traits(ai).weapon) return false;
  const game::Weapon& weapon = weapon_of(ctx, ai);
  may_chase = may_chase && ctx.now >= ai.no_chase_until;
  const bool had_foe = ai.foe != kNoUnit;
  bool settled = false;
  if (had_foe) {
    const bool seen = ctx.in_sight(ai.team, ai.foe);
    const Coord gap = seen ? gap_to(ctx, ai, ai.foe) : 0;
    if (!seen || gap < weapon.min_range || (gap > weapon.range && !may_chase)) {
      ai.foe = kNoUnit;
      ai.search_at = ctx.now;
    } else {
      const bool ordered = ctx.type_of(ai).size > 0 && ai.foe == ai.job.target;
      settled = gap <= weapon.range && (ordered || is_fighter(ctx.traits(ctx.ai_of(ai.foe))));
    }
  }
  if (!settled && ctx.now >= ai.search_at) {
    const Tick period = ctx.ticks(kSearchEveryMs);
    ai.search_at = ctx.now + period - (ctx.now + ai.phase) % period;
    if (const UnitId found = search(ctx, ai, may_chase); found != kNoUnit && found != ai.foe) {
      ai.foe = found;
      ai.least_gap = gap_to(ctx, ai, found);
    }
  }
  const bool out_of_patience = ai.motion == Motion::Closing && may_chase && !settled &&
                               ctx.now - ai.closed_in_at > ctx.ticks(kFutileChaseMs);
  if (ai.foe != kNoUnit && !out_of_patience) {
    engage(ctx, ai);
    return true;
  }
  if (had_foe || out_of_patience) drop_chase(ctx, ai);
  ctx.wake(ai, std::max(ai.search_at, ctx.now + 1));
  return false;
}

}  // namespace tickmarch::skirmish
