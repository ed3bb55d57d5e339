// How a unit gets to what it is to work on, board or use an ability on.
#include <algorithm>

#include "tickmarch/server/modes/skirmish/internal.h"

namespace tickmarch::skirmish {
namespace {

constexpr Coord kWorkReach = kCell * 3 / 4;
constexpr int kMostWalks = 8;
constexpr int kCheckTurnMs = 200;

// Sends the worker to the place that choose_aim() gives, unless it is on its way to `what` already.
template <class ChooseAim>
Walk walk_to(Context& ctx, UnitAi& ai, Place what, ChooseAim choose_aim) {
  const bool on_course = ai.motion == Motion::Closing && ai.site == what.at;
  ctx.wake_in(ai, kCheckWalkMs);
  if (on_course && ctx.game.busy(ai.id)) return Walk::OnTheWay;
  ai.tries = on_course ? ai.tries + 1 : 0;
  if (ai.tries > kMostWalks) return Walk::Failed;
  ai.motion = Motion::Closing;
  ai.site = what.at;
  ai.aim = choose_aim();
  ctx.game.move(ai.id, {ai.aim, what.height});
  return Walk::OnTheWay;
}

// Where a worker walks next, to work on what covers the cells.
Vec2 choose_spot(Context& ctx, UnitAi& ai, CellRect cells, Coord height) {
  const Goal goal = working_places(ctx, ai.type, cells, height);
  const NearestGoal way = find_way(ctx, ai, ctx.game.place_of(ai.id), {&goal, 1});
  // It goes to look, since a building that its team remembers may be gone.
  if (way.status == GoalStatus::Unreachable) return way.place.at;
  find_spots(ctx, ai.team, ai.type, cells);
  sort_spots(ctx, way.place.at);
  if (ai.job.kind == kGather && (ai.job.type < kFirstCrop || ai.depot != kNoUnit)) {
    ai.tries %= kMostWalks;  // only units are in its way, and it waits however long those take
    const std::optional<Nook> nook = ai.turn == Turn::None && way.status == GoalStatus::Found
                                         ? find_nook(ctx, ai, cells, way.place)
                                         : std::nullopt;
    if (nook) {
      ai.nook = *nook;
      ai.turn = way.cost < nook->depth - kTurnWithin ? Turn::Taken : Turn::Waiting;
    }
    if (ai.turn == Turn::Waiting) return ai.nook.outside;
  }
  // Workers take the nearest few places by turns, and further ones if those fail.
  return take_spot(ctx, ai, way.place, height, ai.phase % 3 + 2 * ai.tries).value_or(way.place.at);
}

}  // namespace

Walk approach(Context& ctx, UnitAi& ai, CellRect cells, Coord height) {
  const Vec2 here = ctx.at(ai);
  const Place site{maps::box_of(cells).middle(), height};
  if (ai.site != site.at) ai.turn = Turn::None;
  if (maps::distance_to(here, cells) <= ctx.type_of(ai).radius + kWorkReach) {
    if (std::exchange(ai.motion, Motion::Standing) != Motion::Standing) {
      ctx.game.stop(ai.id);
      if (ai.depot == kNoUnit) ctx.game.face(ai.id, site.at - here);
    }
    if (ai.turn == Turn::Waiting) ai.turn = Turn::Taken;
    return Walk::There;
  }
  if (ai.turn != Turn::None) ctx.wake_in(ai, kCheckTurnMs);
  const Coord near = ctx.game.busy(ai.id) ? kTurnWithin : 2 * kTurnWithin;
  if (ai.turn == Turn::Waiting && within(here, ai.nook.outside, near)) {
    if (!may_enter(ctx, ai)) return Walk::OnTheWay;
    ai.turn = Turn::Taken;
    ai.motion = Motion::OnJob;  // so that it sets out again
  }
  return walk_to(ctx, ai, site, [&] { return choose_spot(ctx, ai, cells, height); });
}

Walk approach(Context& ctx, UnitAi& ai, UnitId structure) {
  return approach(ctx, ai, cells_of(ctx, ctx.ai_of(structure)),
                  ctx.game.place_of(structure).height);
}

Walk head_for(Context& ctx, UnitAi& ai, Place place) {
  // It keeps to its course while the place has moved only a little, for how far off that is.
  const Coord slack = std::max(kCell, distance(ctx.at(ai), place.at) / 4);
  if (ai.motion == Motion::Closing && within(ai.site, place.at, slack)) place.at = ai.site;
  const Walk walk = walk_to(ctx, ai, place, [&] { return place.at; });
  if (ctx.game.busy(ai.id) && ai.tries == 0) ctx.wake_in(ai, kCheckTurnMs);
  return walk;
}

Coord floor_meant(const Context& ctx, const UnitAi& ai, Place place) {
  place.height = ctx.game.floor_height(place);
  if (place.height == ctx.game.ground_height(place.at)) return place.height;
  const Place top{place.at, ctx.game.ground_height(place.at)};
  const auto miss = [&](Place goal) {
    const Place end =
        ctx.game.nearest_reachable(ai.player, ai.type, ctx.game.place_of(ai.id), goal);
    return distance(end.at, goal.at) + std::abs(end.height - goal.height);
  };
  return miss(top) < miss(place) ? top.height : place.height;
}

Goal working_places(const Context& ctx, std::uint8_t type, CellRect cells, Coord height) {
  const maps::Box box = maps::box_of(cells);
  // A walk may end a little short.
  return {box.low, box.high, height, 0, ctx.rules.types[type].radius + kWorkReach * 2 / 3};
}

}  // namespace tickmarch::skirmish
