// What workers do: gather, build and repair.
#include <algorithm>
#include <tuple>

#include "tickmarch/server/modes/skirmish/internal.h"

namespace tickmarch::skirmish {
namespace {

constexpr Coord kWorkReach = kCell * 3 / 4;
constexpr Coord kNextMineWithin = 16 * kCell;
constexpr int kMostWalks = 8;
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

Walk approach(Context& ctx, UnitAi& ai, CellRect cells, Coord height) {
  const Vec2 here = ctx.at(ai);
  if (maps::distance_to(here, cells) <= ctx.type_of(ai).radius + kWorkReach) {
    if (ai.motion != Motion::Standing) ctx.game.stop(ai.id);
    ai.motion = Motion::Standing;
    return Walk::There;
  }
  return walk_to(ctx, ai, {maps::box_of(cells).middle(), height}, [&] {
    find_spots(ctx, ai.team, ai.type, cells);
    if (ctx.scratch.spots.empty()) return maps::box_of(cells).middle();
    // Workers take the nearest few places by turns, and further ones if those fail.
    return nearest_spot(ctx, here, ai.phase % 3 + 2 * ai.tries);
  });
}

Walk approach(Context& ctx, UnitAi& ai, UnitId structure) {
  return approach(ctx, ai, cells_of(ctx, ctx.ai_of(structure)),
                  ctx.game.place_of(structure).height);
}

void quit(Context& ctx, UnitAi& ai, game::EventKind notice) {
  ctx.game.notify(notice, ai.id);
  end_job(ctx, ai);
}

template <class Wanted>
UnitId nearest_of(const Context& ctx, std::span<const UnitId> units, Vec2 at, Wanted wanted) {
  UnitId best = kNoUnit;
  const auto key = [&](UnitId unit) {
    const Vec2 there = ctx.game.place_of(unit).at;
    return std::tuple(length_squared(there - at), there.x, there.y);
  };
  for (const UnitId unit : units) {
    if (wanted(ctx.ai_of(unit)) && (best == kNoUnit || key(unit) < key(best))) best = unit;
  }
  return best;
}

void deliver(Context& ctx, UnitAi& ai) {
  const UnitId depot = nearest_of(ctx, ctx.state.depots, ai.job.to.at,
                                  [&](const UnitAi& other) { return other.player == ai.player; });
  const Walk walk = depot == kNoUnit ? Walk::Failed : approach(ctx, ai, depot);
  if (walk == Walk::Failed) return quit(ctx, ai, kNoMine);
  if (walk != Walk::There) return;
  const std::int32_t load = ctx.game.field(ai.id, Load);
  for (const PlayerField field : {Gold, Gathered, Score}) ctx.add(ai.player, field, load);
  ctx.game.set_field(ai.id, Load, 0);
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

bool sees_all(const Context& ctx, TeamId team, CellRect cells) {
  for (int y = cells.low.y; y <= cells.high.y; ++y) {
    for (int x = cells.low.x; x <= cells.high.x; ++x) {
      if (!ctx.game.sees(team, Cell{x, y})) return false;
    }
  }
  return true;
}

void help_with(Context& ctx, UnitAi& ai, UnitId building) {
  ctx.ai_of(building).is_order_target = true;
  set_job(ctx, ai, {.kind = kRepair, .target = building, .to = ai.job.to});
}

}  // namespace

UnitId mine_near(Context& ctx, TeamId team, Vec2 at, Coord radius) {
  ctx.game.units_near(at, radius, 1, ctx.scratch.found);
  return nearest_of(ctx, ctx.scratch.found, at, [&](const UnitAi& other) {
    return ctx.traits(other).gold > 0 && ctx.game.sees(team, other.id);
  });
}

void find_work(Context& ctx, UnitAi& ai) {
  if (ctx.traits(ai).carries == 0 || !ai.idle()) return;
  const UnitId mine = mine_near(ctx, ai.team, ctx.at(ai), kNextMineWithin);
  if (mine == kNoUnit) return;
  order_unit(ctx, ai, kGather, ctx.game.place_of(mine), mine);
}

void gather(Context& ctx, UnitAi& ai) {
  if (ctx.game.field(ai.id, Load) > 0) return deliver(ctx, ai);
  Job& job = ai.job;
  if (!ctx.in_sight(ai.team, job.target)) {
    ai.done_at = kNever;
    const bool looked = ctx.game.sees(ai.team, cell_of(job.to.at));
    // The offset tells this walk from a later one to the mine itself, so each has its own tries.
    const Place beside{job.to.at + Vec2{1, 0}, job.to.height};
    if (!looked && walk_to(ctx, ai, beside, [&] { return job.to.at; }) != Walk::Failed) {
      if (job.target == kNoUnit) job.target = mine_near(ctx, ai.team, job.to.at, kCell);
      return;
    }
    job.target = mine_near(ctx, ai.team, job.to.at, kNextMineWithin);
    if (job.target == kNoUnit) return quit(ctx, ai, kNoMine);
  }
  job.to = ctx.game.place_of(job.target);
  // Once it has begun, being jostled does not stop it.
  const Walk walk = ai.done_at != kNever ? Walk::There : approach(ctx, ai, job.target);
  if (walk == Walk::Failed) return quit(ctx, ai, kNoMine);
  if (walk == Walk::There) dig(ctx, ai, ctx.ai_of(job.target));
}

void build(Context& ctx, UnitId worker) {
  UnitAi& ai = ctx.ai_of(worker);
  const auto type = static_cast<std::uint8_t>(ai.job.type);
  const CellRect cells = ctx.game.footprint(type, ai.job.to.at);
  const Place site{maps::box_of(cells).middle(), ai.job.to.height};
  ctx.game.units_near(site.at, 0, game::Teams{1} << ai.team, ctx.scratch.found);
  for (const UnitId unit : ctx.scratch.found) {
    const UnitAi& other = ctx.ai_of(unit);
    if (other.type == type && cells_of(ctx, other) == cells) return help_with(ctx, ai, unit);
  }
  // Until it has seen the whole site, it must not learn whether that is free. A site that is wider
  // than its sight, it tries from the middle.
  const Walk walk = sees_all(ctx, ai.team, cells) || within(ctx.at(ai), site.at, kCell)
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
