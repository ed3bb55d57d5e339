// Gatherers take turns at a mine or a depot that stands at the end of a narrow way. They wait on
// open ground outside, and only as many go in as there are spots to work from.
#include <algorithm>

#include "tickmarch/server/modes/skirmish/internal.h"

namespace tickmarch::skirmish {
namespace {

constexpr int kMostSpotsInNook = 3;
constexpr Coord kShortestNook = 3 * kCell, kLongestNook = 24 * kCell;
constexpr Coord kClearOfMouth = 2 * kCell;

// Whether a few workers can wait here, and leave room for another to pass.
bool is_roomy(const Context& ctx, const UnitAi& ai, Vec2 at) {
  const Coord pitch = std::max(kCell, 2 * ctx.type_of(ai).radius);
  int open = 0;
  for (int i = 0; i < 25; ++i) {
    const Vec2 beside = centre_of(cell_of(at)) + scaled({i % 5 - 2, i / 5 - 2}, pitch, 1);
    open += seems_open(ctx.game, ai.team, ai.type, beside) ? 1 : 0;
  }
  return open >= 20;
}

// Of those in scratch.spots that can be reached from there; it stops counting past a nook's.
int count_spots(Context& ctx, UnitAi& ai, Place from) {
  int count = 0;
  while (count <= kMostSpotsInNook && count < std::ssize(ctx.scratch.spots)) {
    // The spots before `count` have passed, so if the rest fail it wraps round to one of those.
    take_spot(ctx, ai, from, from.height, count);
    if (count < std::ssize(ctx.scratch.spots)) ++count;
  }
  return count;
}

}  // namespace

std::optional<Nook> find_nook(Context& ctx, UnitAi& ai, CellRect cells, Place inside) {
  const int perimeter = 2 * (cells.high.x - cells.low.x + cells.high.y - cells.low.y + 2);
  if (std::ssize(ctx.scratch.spots) == perimeter) return std::nullopt;
  const maps::Box box = maps::box_of(cells);
  Place place = inside;
  const auto walk_out_to = [&](Coord out) {
    const Goal goal{box.low, box.high, place.height, out, 2 * kLongestNook};
    const NearestGoal way = find_way(ctx, ai, place, {&goal, 1}, 12 * kCell);
    if (way.status == GoalStatus::Found) place = way.place;
    return way.status == GoalStatus::Found;
  };
  Coord out = kShortestNook;
  if (!walk_out_to(out) || is_roomy(ctx, ai, place.at)) return std::nullopt;
  const int spots = count_spots(ctx, ai, inside);
  if (spots > kMostSpotsInNook) return std::nullopt;
  do {
    out += kCell;
    if (out > kLongestNook || !walk_out_to(out)) return std::nullopt;
  } while (!is_roomy(ctx, ai, place.at));
  walk_out_to(out + kClearOfMouth);
  return Nook{place.at, out, std::max(spots, 1)};
}

bool may_enter(Context& ctx, const UnitAi& ai) {
  const Nook& nook = ai.nook;
  const Coord radius = distance(ai.site, nook.outside) + 2 * kTurnWithin;
  // Where two can pass, the next sets out so as to arrive when a digger is done.
  const Tick walk = ctx.ticks(nook.depth * 1000 / ctx.type_of(ai).speed);
  ctx.game.units_near(ai.site, radius, game::Teams{1} << ai.team, ctx.scratch.found);
  int inside = 0;
  for (const UnitId unit : ctx.scratch.found) {
    const UnitAi& other = ctx.ai_of(unit);
    if (unit == ai.id || other.job.kind != kGather) continue;
    const bool same_site = other.site == ai.site;
    if (same_site && other.turn == Turn::Waiting) continue;
    if (same_site && other.turn == Turn::Taken) {
      inside += nook.spots > 1 && other.done_at <= ctx.now + walk ? 0 : 1;
    } else if (nook.spots == 1 && other.motion == Motion::Closing &&
               within(ctx.at(other), ai.site, nook.depth)) {
      ++inside;  // it is on its way out
    }
  }
  return inside < nook.spots;
}

}  // namespace tickmarch::skirmish
