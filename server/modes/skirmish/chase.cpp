// Closing in on a foe: to the nearest place to fire from, or to a free spot beside it.
#include <algorithm>

#include "tickmarch/server/modes/skirmish/internal.h"

namespace tickmarch::skirmish {
namespace {

constexpr int kJammedAfterMs = 1000;
constexpr int kStepsRound = 6;  // to the far side of a foe
constexpr Coord kFanOutFrom = 3 * kCell;
// A chase that is under way may take a somewhat longer walk than one would begin with.
constexpr Coord kLongestDetour = 8 * kCell;

// Drops from scratch.spots those where a friend fights, or is about to.
void drop_taken_spots(Context& ctx, const UnitAi& ai, const UnitAi& foe) {
  const Coord radius = ctx.type_of(ai).radius;
  const Coord around = std::max(ctx.type_of(foe).size, ctx.type_of(foe).size_y) * kCell +
                       ctx.type_of(foe).radius + 2 * radius + kFanOutFrom;
  ctx.game.units_near(ctx.at(foe), around, game::Teams{1} << ai.team, ctx.scratch.found);
  for (const UnitId unit : ctx.scratch.found) {
    const UnitAi& other = ctx.ai_of(unit);
    const bool closing =
        other.motion == Motion::Closing && other.foe == foe.id && other.has_spot != 0;
    const bool stands = other.motion == Motion::Standing || other.motion == Motion::Braced;
    if (unit == ai.id || (!closing && !stands)) continue;
    const Vec2 held = closing ? other.aim : ctx.at(other);
    const Coord apart = (radius + ctx.type_of(other).radius) * 7 / 8;
    std::erase_if(ctx.scratch.spots, [&](Vec2 spot) { return within(spot, held, apart); });
  }
}

// The next place to walk to on the way to `spot`, keeping outside the ring of those who fight.
Place way_round(const Context& ctx, const UnitAi& ai, const UnitAi& foe, Place spot) {
  const Vec2 middle = ctx.at(foe), from = ctx.at(ai) - middle, to = spot.at - middle;
  const bool in_front = dot(from, to) * 2 >= std::int64_t{length(from)} * length(to);
  if (in_front || ctx.type_of(foe).size > 0) return spot;
  const Vec2 sideways = cross(from, to) >= 0 ? Vec2{-from.y, from.x} : Vec2{from.y, -from.x};
  const Coord out = length(to) + 2 * ctx.type_of(ai).radius + kCell / 2;
  const Place beside{middle + with_length(from + sideways, out), spot.height};
  return is_straight(ctx, ai, spot, beside) ? beside : spot;
}

// Sends a melee unit to a free spot round its foe. `nearest` is where it can first strike.
void fan_out(Context& ctx, UnitAi& ai, const UnitAi& foe, Place nearest) {
  const Place here = ctx.game.place_of(ai.id);
  const Coord height = ctx.footing_of(foe.id).height;
  find_spots(ctx, ai.team, ai.type, foe);
  const std::size_t all = ctx.scratch.spots.size();
  drop_taken_spots(ctx, ai, foe);
  const bool some_taken = ctx.scratch.spots.size() < all;
  // It keeps to its choice for a while, or it would turn back at every step round.
  const bool keeps = ai.tries % kStepsRound != 0;
  sort_spots(ctx, keeps ? ai.aim : here.at);
  const std::optional<Vec2> spot =
      take_spot(ctx, ai, here, height, keeps ? 0 : ai.tries / kStepsRound);
  if (!spot && some_taken) {
    ai.closed_in_at = ctx.now;  // it is only waiting its turn
    return ctx.steer(ai, Steering::Stop);
  }
  if (ctx.plan != nullptr) ctx.plan->takes_spot = true;
  ai.aim = spot.value_or(nearest.at);
  ai.has_spot = 1;
  ai.jammed_at = ctx.now + ctx.ticks(kJammedAfterMs);
  ctx.steer(ai, Steering::Move, spot ? way_round(ctx, ai, foe, {*spot, height}) : nearest);
}

// Where to walk, so as to come into range at `first`. That is as far on toward the foe as a
// straight line leads, which leaves room for those behind.
Place aim_beyond(const Context& ctx, const UnitAi& ai, Place first) {
  const Place there = ctx.footing_of(ai.foe);
  // Chasers who name the very same point share one search.
  const Place shared{centre_of(cell_of(there.at)), there.height};
  const bool is_building = ctx.type_of(ctx.ai_of(ai.foe)).size > 0;
  if (ctx.weapon_of(ai).range <= kMaxMeleeRange) return is_building ? first : shared;
  const Place end = ctx.game.line_of_walk(ai.player, ai.type, first, there);
  const Coord beside = ctx.type_of(ai).radius;
  return !is_building && within(end.at, there.at, beside) ? shared : end;
}

}  // namespace

Goal firing_places(const Context& ctx, const UnitAi& ai, UnitId foe) {
  const game::Weapon& weapon = ctx.weapon_of(ai);
  const UnitAi& other = ctx.ai_of(foe);
  const Place there = ctx.footing_of(foe);
  const bool is_building = ctx.type_of(other).size > 0;
  const maps::Box box =
      is_building ? maps::box_of(cells_of(ctx, other)) : maps::Box{there.at, there.at};
  const Coord rims = ctx.type_of(ai).radius + (is_building ? 0 : ctx.type_of(other).radius);
  // A walk may end a little short, and a foe that is too near may come nearer.
  const Coord depth = weapon.range - weapon.min_range;
  return {box.low, box.high, there.height,
          weapon.min_range == 0 ? 0 : rims + weapon.min_range + std::min(kCell / 2, depth / 4),
          rims + weapon.range - std::min(kCell / 8, depth / 4)};
}

bool close_in(Context& ctx, UnitAi& ai, Coord gap) {
  const game::Weapon& weapon = ctx.weapon_of(ai);
  const Place here = ctx.game.place_of(ai.id), there = ctx.footing_of(ai.foe);
  const bool beside = weapon.range <= kMaxMeleeRange && gap <= kFanOutFrom;
  const bool fans_out = beside && ctx.now >= ai.detour_until;
  const bool on_course = ai.motion == Motion::Closing && (ai.has_spot != 0 || !fans_out) &&
                         within(ai.foe_at, there.at, std::max(kCell, gap / 2));
  const bool round_a_unit = fans_out && ctx.type_of(ctx.ai_of(ai.foe)).size == 0;
  if (on_course && ctx.busy(ai) && (!round_a_unit || ctx.now < ai.jammed_at)) return true;

  const bool ordered = ai.job.kind == kAttack;
  const Goal goal = firing_places(ctx, ai, ai.foe);
  const std::int64_t longest = std::max<std::int64_t>(kLongestChaseWalk, gap) + kLongestDetour;
  const NearestGoal way = find_way(ctx, ai, here, {&goal, 1}, ordered ? kAnyWalk : longest);
  if (way.status == GoalStatus::Unreachable && !ordered) return false;

  ai.tries = on_course ? ai.tries + 1 : 0;
  ai.motion = Motion::Closing;
  ai.foe_at = centre_of(cell_of(there.at));
  ai.has_spot = 0;
  // The gap may grow on the way round an obstacle, so the chase is not judged by it until then.
  const bool found = way.status == GoalStatus::Found;
  const bool detours = found && way.cost > std::max(gap, kFanOutFrom) + 2 * kCell;
  if (!detours) {
    ai.detour_until = 0;
  } else if (!on_course) {
    const std::int64_t walk = (way.cost - kFanOutFrom) * ctx.ticks_per_second;
    ai.detour_until = ctx.now + static_cast<Tick>(walk / ctx.game.speed_of(ai.id)) + 1;
  }

  const bool too_near = gap < weapon.min_range;
  if (beside && !too_near && !detours && way.status != GoalStatus::Unreachable) {
    fan_out(ctx, ai, ctx.ai_of(ai.foe), way.place);
    return true;
  }
  const Place aim = too_near ? way.place
                    : found  ? aim_beyond(ctx, ai, way.place)
                             : Place{ai.foe_at, there.height};
  if (beside && ctx.now >= ai.detour_until) {
    ai.has_spot = 1;  // there is no better one to fan out to
    ai.jammed_at = kNever;
  }
  ai.aim = aim.at;
  ctx.steer(ai, Steering::Move, aim);
  return true;
}

}  // namespace tickmarch::skirmish
