// What workers do: gather, build and repair.
#include <algorithm>
#include <tuple>

#include "tickmarch/server/modes/skirmish/internal.h"

namespace tickmarch::skirmish {
namespace {

constexpr Coord kWorkReach = kCell * 3 / 4;
constexpr Coord kNextMineWithin = 16 * kCell;
constexpr Coord kFurthestNextMine = 48 * kCell;  // if those nearer are a longer walk
constexpr int kMostWalks = 8;
constexpr int kCheckTurnMs = 200;
constexpr int kBuildIntervalMs = 500;  // of a builder's hammer

enum class Walk : std::uint8_t { There, OnTheWay, Failed };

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
  if (ai.job.kind == kGather) {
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

Walk approach(Context& ctx, UnitAi& ai, CellRect cells, Coord height) {
  const Vec2 here = ctx.at(ai);
  const Place site{maps::box_of(cells).middle(), height};
  if (ai.site != site.at) ai.turn = Turn::None;
  if (maps::distance_to(here, cells) <= ctx.type_of(ai).radius + kWorkReach) {
    if (ai.motion != Motion::Standing) ctx.game.stop(ai.id);
    ai.motion = Motion::Standing;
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

// The height of the floor that an order for that place means. Of several floors it is one that the
// worker can reach, and so not the ground inside a hill.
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

void quit(Context& ctx, UnitAi& ai, game::EventKind notice) {
  ctx.game.notify(notice, ai.id);
  end_job(ctx, ai);
}

// Which of the structures in scratch.found is the shortest walk from there.
NearestGoal nearest_structure(Context& ctx, UnitAi& ai, Place from) {
  // Ties go by place, and not by slot.
  std::ranges::sort(ctx.scratch.found, {}, [&](UnitId unit) {
    const Vec2 there = ctx.game.place_of(unit).at;
    return std::tuple(length_squared(there - from.at), there.x, there.y);
  });
  ctx.scratch.goals.clear();
  for (const UnitId unit : ctx.scratch.found) {
    ctx.scratch.goals.push_back(working_places(ctx, ai.type, cells_of(ctx, ctx.ai_of(unit)),
                                               ctx.game.place_of(unit).height));
  }
  return find_way(ctx, ai, from, ctx.scratch.goals);
}

// Fills scratch.found with the mines in sight.
void find_mines(Context& ctx, TeamId team, Vec2 at, Coord radius) {
  ctx.game.units_near(at, radius, 1, ctx.scratch.found);
  std::erase_if(ctx.scratch.found, [&](UnitId unit) {
    return ctx.traits(ctx.ai_of(unit)).gold == 0 || !ctx.game.sees(team, unit);
  });
}

// Of the mines round `near`, the one that is the shortest walk from `from`. The index is into
// scratch.found.
NearestGoal next_mine(Context& ctx, UnitAi& ai, Place from, Place near) {
  find_mines(ctx, ai.team, near.at, kNextMineWithin);
  const NearestGoal way = nearest_structure(ctx, ai, from);
  if (way.status != GoalStatus::Found || way.cost <= kNextMineWithin) return way;
  find_mines(ctx, ai.team, near.at,
             static_cast<Coord>(std::min<std::int64_t>(way.cost, kFurthestNextMine)));
  return nearest_structure(ctx, ai, from);
}

// The cells that the job's mine is taken to cover while it is out of sight.
CellRect unseen_mine(const Context& ctx, const Job& job) {
  const auto is_mine = [](const game::Traits& traits) { return traits.gold > 0; };
  const std::span<const game::Traits> types = ctx.rules.traits;
  const auto type =
      is_mine(types[job.type]) ? job.type : std::ranges::find_if(types, is_mine) - types.begin();
  if (type == std::ssize(types)) return {cell_of(job.to.at), cell_of(job.to.at)};
  return ctx.game.footprint(static_cast<std::uint8_t>(type), job.to.at);
}

// Gives a gatherer another mine. False if it has none yet, or has quit.
bool change_mine(Context& ctx, UnitAi& ai) {
  ai.rethink_at = kNever;
  const Place from =
      ctx.game.nearest_reachable(ai.player, ai.type, ctx.game.place_of(ai.id), ai.job.to);
  const NearestGoal way = next_mine(ctx, ai, from, ai.job.to);
  if (way.status == GoalStatus::Unreachable) {
    quit(ctx, ai, kNoMine);
  } else if (ai.rethink_at != kNever) {
    ctx.wake(ai, ai.rethink_at);  // it would keep a guess for good, so it waits for the answer
  } else {
    ai.job.target = ctx.scratch.found[way.index];
    return true;
  }
  return false;
}

// Sets ai.depot, to kNoUnit if its player has none. False if it must ask again later.
bool choose_depot(Context& ctx, UnitAi& ai) {
  std::vector<UnitId>& depots = ctx.scratch.found;
  depots = ctx.state.depots;
  std::erase_if(depots, [&](UnitId depot) { return ctx.ai_of(depot).player != ai.player; });
  ai.rethink_at = kNever;
  const std::size_t index =
      depots.size() > 1 ? nearest_structure(ctx, ai, ctx.game.place_of(ai.id)).index : 0;
  if (ai.rethink_at != kNever) return false;
  ai.depot = depots.empty() ? kNoUnit : depots[index];
  return true;
}

void deliver(Context& ctx, UnitAi& ai) {
  // For a trip, it keeps to its depot unless the walk falls short. A wrong one could lead it far
  // astray, so it does not guess.
  if ((!ctx.game.alive(ai.depot) || !ctx.game.busy(ai.id)) && !choose_depot(ctx, ai) &&
      !ctx.game.alive(ai.depot)) {
    return ctx.wake(ai, ai.rethink_at);
  }
  const Walk walk = ai.depot == kNoUnit ? Walk::Failed : approach(ctx, ai, ai.depot);
  if (walk == Walk::Failed) return quit(ctx, ai, kNoMine);
  if (walk != Walk::There) return;
  const std::int32_t load = ctx.game.field(ai.id, Load);
  for (const PlayerField field : {Gold, Gathered, Score}) ctx.add(ai.player, field, load);
  ctx.game.set_field(ai.id, Load, 0);
  ai.depot = kNoUnit;
  if (has_next(ctx, ai)) return end_job(ctx, ai);
  ctx.wake(ai, ctx.now + 1);
}

void dig(Context& ctx, UnitAi& ai, UnitAi& mine) {
  ctx.show_target(ai, mine.id);
  if (ai.done_at == kNever) {
    // Diggers start at even intervals, so that no more are ever at work than the mine allows.
    if (ctx.now < mine.next_digger_at) return ctx.wake(ai, mine.next_digger_at);
    const Tick shift = ctx.ticks(ctx.traits(ai).gather_ms);
    const int booked = mine.digger_remainder + static_cast<int>(shift),
              diggers = ctx.traits(mine).diggers;
    mine.next_digger_at = ctx.now + booked / diggers;
    mine.digger_remainder = booked % diggers;
    ai.done_at = ctx.now + shift;
  }
  if (ctx.now < ai.done_at) return ctx.wake(ai, ai.done_at);
  const std::int32_t stock = ctx.game.field(mine.id, Load);
  const std::int32_t load = std::min(stock, ctx.traits(ai).carries);
  ctx.game.set_field(ai.id, Load, load);
  ctx.game.set_field(mine.id, Load, stock - load);
  ai.done_at = kNever;
  ctx.wake(ai, ctx.now + 1);
  if (load == stock) destroy_unit(ctx, mine.id);
}

void help_with(Context& ctx, UnitAi& ai, UnitId building) {
  ctx.ai_of(building).is_order_target = true;
  ctx.state.has_targets[slot_of(ai.id)] = 1;
  set_job(ctx, ai, {.kind = kRepair, .target = building, .to = ai.job.to});
}

}  // namespace

Goal working_places(const Context& ctx, std::uint8_t type, CellRect cells, Coord height) {
  const maps::Box box = maps::box_of(cells);
  // A walk may end a little short.
  return {box.low, box.high, height, 0, ctx.rules.types[type].radius + kWorkReach * 2 / 3};
}

UnitId mine_at(Context& ctx, TeamId team, Vec2 at) {
  find_mines(ctx, team, at, kCell);
  if (ctx.scratch.found.empty()) return kNoUnit;
  return std::ranges::min(ctx.scratch.found, {}, [&](UnitId unit) {
    const Vec2 there = ctx.game.place_of(unit).at;
    return std::tuple(length_squared(there - at), there.x, there.y);
  });
}

bool has_work_at(Context& ctx, UnitAi& ai, Place place) {
  return ctx.traits(ai).carries > 0 && next_mine(ctx, ai, place, place).status == GoalStatus::Found;
}

void find_work(Context& ctx, UnitAi& ai) {
  if (ctx.traits(ai).carries == 0 || !ai.idle()) return;
  const Place here = ctx.game.place_of(ai.id);
  const NearestGoal way = next_mine(ctx, ai, here, here);
  if (way.status == GoalStatus::Unreachable) return;
  // With no target, gather() chooses one when it can.
  if (way.status == GoalStatus::Unknown) return order_unit(ctx, ai, kGather, here);
  const UnitId mine = ctx.scratch.found[way.index];
  order_unit(ctx, ai, kGather, ctx.game.place_of(mine), mine);
}

void gather(Context& ctx, UnitAi& ai) {
  if (ctx.game.field(ai.id, Load) > 0) return deliver(ctx, ai);
  Job& job = ai.job;
  if (!ctx.in_sight(ai.team, job.target)) {
    ai.done_at = kNever;
    const bool looked = ctx.game.sees(ai.team, cell_of(job.to.at));
    if (!looked &&
        approach(ctx, ai, unseen_mine(ctx, job), floor_meant(ctx, ai, job.to)) == Walk::OnTheWay) {
      if (job.target == kNoUnit) job.target = mine_at(ctx, ai.team, job.to.at);
      return;
    }
    job.target = mine_at(ctx, ai.team, job.to.at);
    if (job.target == kNoUnit && !change_mine(ctx, ai)) return;
  }
  job.to = ctx.game.place_of(job.target);
  job.type = ctx.game.type_of(job.target);
  // Once it has begun, being jostled does not stop it.
  const Walk walk = ai.done_at != kNever ? Walk::There : approach(ctx, ai, job.target);
  if (walk == Walk::There) return dig(ctx, ai, ctx.ai_of(job.target));
  // The mine is shut off. walk_to() has asked for the worker to be woken.
  if (walk == Walk::Failed && change_mine(ctx, ai)) ai.tries = 0;
}

void build(Context& ctx, UnitId worker) {
  UnitAi& ai = ctx.ai_of(worker);
  const auto type = static_cast<std::uint8_t>(ai.job.type);
  const CellRect cells = ctx.game.footprint(type, ai.job.to.at);
  const Vec2 middle = maps::box_of(cells).middle();
  const Place site{middle, floor_meant(ctx, ai, {middle, ai.job.to.height})};
  ctx.game.units_near(site.at, 0, game::Teams{1} << ai.team, ctx.scratch.found);
  for (const UnitId unit : ctx.scratch.found) {
    const UnitAi& other = ctx.ai_of(unit);
    if (other.type == type && cells_of(ctx, other) == cells) return help_with(ctx, ai, unit);
  }
  // Until it has seen the whole site, it must not learn whether that is free. A site that is wider
  // than its sight, it tries from the middle.
  const Walk walk = sees_all(ctx.game, ai.team, cells) || within(ctx.at(ai), site.at, kCell)
                        ? approach(ctx, ai, cells, site.height)
                        : walk_to(ctx, ai, site, [&] { return site.at; });
  if (walk == Walk::OnTheWay) return;
  if (walk == Walk::Failed || !ctx.game.has_room(type, site.at)) return quit(ctx, ai, kNoRoom);
  const std::int32_t cost = ctx.rules.traits[type].cost;
  if (ctx.game.player_field(ai.player, Gold) < cost) return quit(ctx, ai, kNoGold);
  const Result<UnitId> building = ctx.game.spawn(ai.player, type, site);
  if (!building) return quit(ctx, ai, kNoRoom);
  pay(ctx, ai.player, cost);
  register_unit(ctx, *building, false);
  help_with(ctx, ctx.ai_of(worker), *building);
}

void repair(Context& ctx, UnitAi& ai) {
  if (!ctx.game.alive(ai.job.target)) return end_job(ctx, ai);
  UnitAi& building = ctx.ai_of(ai.job.target);
  const std::int64_t most = ctx.traits(building).health;
  const std::int32_t health = ctx.game.field(building.id, Health);
  if (building.unbuilt_ticks == 0 && health == most) {
    end_job(ctx, ai);
    return find_work(ctx, ai);
  }
  const bool was_there = ai.motion == Motion::Standing;
  const Walk walk = approach(ctx, ai, building.id);
  if (walk == Walk::Failed) return quit(ctx, ai, game::EventKind::GaveUp);
  if (walk != Walk::There) return;
  ctx.show_target(ai, building.id);
  const auto stroke = static_cast<std::int32_t>(ctx.ticks(kBuildIntervalMs));
  if (!was_there) ai.done_at = ctx.now + stroke;
  if (ctx.now < ai.done_at) return ctx.wake(ai, ai.done_at);
  ai.done_at = ctx.now + stroke;
  ctx.wake(ai, ai.done_at);

  const std::int64_t whole = ctx.ticks(ctx.traits(building).time_ms);
  std::int64_t gain = std::max<std::int64_t>(1, most * stroke / whole / 2);  // mending is slower
  if (building.unbuilt_ticks > 0) {
    const std::int32_t left = std::max(0, building.unbuilt_ticks - stroke);
    const std::int64_t to_add = most - (most + 9) / 10;
    gain = to_add * building.unbuilt_ticks / whole - to_add * left / whole;
    building.unbuilt_ticks = left;
    ctx.game.set_field(building.id, Unbuilt,
                       static_cast<std::int32_t>((left * 100 + whole - 1) / whole));
    if (left == 0) {
      complete_building(ctx, building);
      ctx.add(building.player, Built, 1);
      ctx.game.notify(kBuilt, building.id);
      ctx.wake(ai, ctx.now + 1);
    }
  }
  ctx.game.set_field(building.id, Health, static_cast<std::int32_t>(std::min(most, health + gain)));
}

}  // namespace tickmarch::skirmish
