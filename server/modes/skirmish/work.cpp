// What workers do: gather, build and repair.
#include <algorithm>
#include <tuple>

#include "tickmarch/server/modes/skirmish/parts.h"

namespace tickmarch::skirmish {
namespace {

constexpr Coord kArmsReach = kCell * 3 / 4;
constexpr Coord kNextMineWithin = 16 * kCell;
constexpr int kMostWalks = 8;
constexpr int kStrokeMs = 500;  // of a builder's hammer

enum class Walk : std::uint8_t { There, OnTheWay, Failed };

// Sets out unless it is on its way to `what` already.
template <class ChooseAim>
Walk walk_to(Play& play, Mind& mind, Place what, ChooseAim choose_aim) {
  const bool on_course = mind.stance == Stance::Closing && mind.foe_at == what.at;
  play.wake_in(mind, kLookEveryMs);
  if (on_course && play.game.busy(mind.id)) return Walk::OnTheWay;
  mind.tries = on_course ? mind.tries + 1 : 0;
  if (mind.tries > kMostWalks) return Walk::Failed;
  mind.stance = Stance::Closing;
  mind.foe_at = what.at;
  mind.aim = choose_aim();
  play.game.move(mind.id, {mind.aim, what.height});
  return Walk::OnTheWay;
}

Walk approach(Play& play, Mind& mind, CellRect cells, Coord height) {
  const Vec2 here = play.at(mind);
  if (distance_to(here, cells) <= play.body(mind).radius + kArmsReach) {
    if (mind.stance != Stance::Standing) play.game.stop(mind.id);
    mind.stance = Stance::Standing;
    return Walk::There;
  }
  return walk_to(play, mind, {middle_of(cells), height}, [&] {
    find_spots(play, mind.team, mind.type, cells);
    if (play.scratch.spots.empty()) return middle_of(cells);
    // Workers take the nearest few places by turns, and further ones if those fail.
    return nearest_spot(play, here, mind.phase % 3 + 2 * mind.tries);
  });
}

Walk approach(Play& play, Mind& mind, UnitId structure) {
  return approach(play, mind, cells_of(play, play.mind(structure)),
                  play.game.place_of(structure).height);
}

void quit(Play& play, Mind& mind, game::EventKind notice) {
  play.game.notify(notice, mind.id);
  end_job(play, mind);
}

template <class Wanted>
UnitId nearest_of(const Play& play, std::span<const UnitId> units, Vec2 at, Wanted wanted) {
  UnitId best = kNoUnit;
  const auto key = [&](UnitId unit) {
    const Vec2 there = play.game.place_of(unit).at;
    return std::tuple(length_squared(there - at), there.x, there.y);
  };
  for (const UnitId unit : units) {
    if (wanted(play.mind(unit)) && (best == kNoUnit || key(unit) < key(best))) best = unit;
  }
  return best;
}

void deliver(Play& play, Mind& mind) {
  const UnitId depot = nearest_of(play, play.state.depots, mind.job.to.at,
                                  [&](const Mind& other) { return other.player == mind.player; });
  const Walk walk = depot == kNoUnit ? Walk::Failed : approach(play, mind, depot);
  if (walk == Walk::Failed) return quit(play, mind, kNoMine);
  if (walk != Walk::There) return;
  const std::int32_t load = play.game.field(mind.id, Load);
  for (const PlayerField field : {Gold, Gathered, Score}) play.add(mind.player, field, load);
  play.game.set_field(mind.id, Load, 0);
  if (has_next(play, mind)) return end_job(play, mind);
  play.wake(mind, play.now + 1);
}

void dig(Play& play, Mind& mind, Mind& mine) {
  play.show_target(mind, mine.id);
  if (mind.done_at == kNever) {
    // Diggers start at even intervals, so that no more than the mine takes are ever at work.
    if (play.now < mine.ready_at) return play.wake(mind, mine.ready_at);
    const Tick shift = play.ticks(play.traits(mind).gather_ms);
    const int booked = mine.work + static_cast<int>(shift), diggers = play.traits(mine).diggers;
    mine.ready_at = play.now + booked / diggers;
    mine.work = booked % diggers;
    mind.done_at = play.now + shift;
  }
  if (play.now < mind.done_at) return play.wake(mind, mind.done_at);
  const std::int32_t stock = play.game.field(mine.id, Load);
  const std::int32_t load = std::min(stock, play.traits(mind).carries);
  play.game.set_field(mind.id, Load, load);
  play.game.set_field(mine.id, Load, stock - load);
  mind.done_at = kNever;
  play.wake(mind, play.now + 1);
  if (load == stock) discharge(play, mine.id);
}

bool sees_all(const Play& play, TeamId team, CellRect cells) {
  for (int y = cells.low.y; y <= cells.high.y; ++y) {
    for (int x = cells.low.x; x <= cells.high.x; ++x) {
      if (!play.game.sees(team, Cell{x, y})) return false;
    }
  }
  return true;
}

void help_with(Play& play, Mind& mind, UnitId building) {
  play.mind(building).named = 1;
  begin_job(play, mind, {.kind = JobKind::Repair, .target = building, .to = mind.job.to});
}

}  // namespace

UnitId mine_near(Play& play, TeamId team, Vec2 at, Coord radius) {
  play.game.units_near(at, radius, 1, play.scratch.found);
  return nearest_of(play, play.scratch.found, at, [&](const Mind& other) {
    return play.traits(other).gold > 0 && play.game.sees(team, other.id);
  });
}

void find_work(Play& play, Mind& mind) {
  if (play.traits(mind).carries == 0 || mind.job.kind != JobKind::None) return;
  const UnitId mine = mine_near(play, mind.team, play.at(mind), kNextMineWithin);
  if (mine == kNoUnit) return;
  begin_job(play, mind, {.kind = JobKind::Gather, .target = mine, .to = play.game.place_of(mine)});
}

void gather(Play& play, Mind& mind) {
  if (play.game.field(mind.id, Load) > 0) return deliver(play, mind);
  Job& job = mind.job;
  if (!play.in_sight(mind.team, job.target)) {
    mind.done_at = kNever;
    const bool looked = play.game.sees(mind.team, cell_of(job.to.at));
    const Place beside{job.to.at + Vec2{1, 0}, job.to.height};  // a course of its own
    if (!looked && walk_to(play, mind, beside, [&] { return job.to.at; }) != Walk::Failed) {
      if (job.target == kNoUnit) job.target = mine_near(play, mind.team, job.to.at, kCell);
      return;
    }
    job.target = mine_near(play, mind.team, job.to.at, kNextMineWithin);
    if (job.target == kNoUnit) return quit(play, mind, kNoMine);
  }
  job.to = play.game.place_of(job.target);
  // Once it has begun, being jostled does not stop it.
  const Walk walk = mind.done_at != kNever ? Walk::There : approach(play, mind, job.target);
  if (walk == Walk::Failed) return quit(play, mind, kNoMine);
  if (walk == Walk::There) dig(play, mind, play.mind(job.target));
}

void build(Play& play, UnitId worker) {
  Mind& mind = play.mind(worker);
  const auto type = static_cast<std::uint8_t>(mind.job.type);
  const CellRect cells = play.game.footprint(type, mind.job.to.at);
  const Place site{middle_of(cells), mind.job.to.height};
  play.game.units_near(site.at, 0, game::Teams{1} << mind.team, play.scratch.found);
  for (const UnitId unit : play.scratch.found) {
    const Mind& other = play.mind(unit);
    if (other.type == type && cells_of(play, other) == cells) return help_with(play, mind, unit);
  }
  // Until it has seen the whole site, it must not learn whether that is free. A site that is wider
  // than its sight, it tries from the middle.
  const Walk walk = sees_all(play, mind.team, cells) || within(play.at(mind), site.at, kCell)
                        ? approach(play, mind, cells, site.height)
                        : walk_to(play, mind, site, [&] { return site.at; });
  if (walk == Walk::OnTheWay) return;
  if (walk == Walk::Failed || !play.game.has_room(type, site.at)) return quit(play, mind, kNoRoom);
  const std::int32_t cost = play.rules.traits[type].cost;
  if (play.game.player_field(mind.player, Gold) < cost) return quit(play, mind, kNoGold);
  const Result<UnitId> building = play.game.spawn(mind.player, type, site);
  if (!building) return quit(play, mind, kNoRoom);
  pay(play, mind.player, cost);
  enlist(play, *building, false);
  help_with(play, play.mind(worker), *building);
}

void repair(Play& play, Mind& mind) {
  if (!play.game.alive(mind.job.target)) return end_job(play, mind);
  Mind& building = play.mind(mind.job.target);
  const std::int64_t most = play.traits(building).health;
  const std::int32_t health = play.game.field(building.id, Health);
  if (building.work == 0 && health == most) {
    end_job(play, mind);
    return find_work(play, mind);
  }
  const bool was_there = mind.stance == Stance::Standing;
  const Walk walk = approach(play, mind, building.id);
  if (walk == Walk::Failed) return quit(play, mind, game::EventKind::GaveUp);
  if (walk != Walk::There) return;
  play.show_target(mind, building.id);
  const auto stroke = static_cast<std::int32_t>(play.ticks(kStrokeMs));
  if (!was_there) mind.done_at = play.now + stroke;
  if (play.now < mind.done_at) return play.wake(mind, mind.done_at);
  mind.done_at = play.now + stroke;
  play.wake(mind, mind.done_at);

  const std::int64_t whole = play.ticks(play.traits(building).time_ms);
  std::int64_t gain = std::max<std::int64_t>(1, most * stroke / whole / 2);  // mending is slower
  if (building.work > 0) {
    const std::int32_t left = std::max(0, building.work - stroke);
    const std::int64_t to_add = most - (most + 9) / 10;
    gain = to_add * building.work / whole - to_add * left / whole;
    building.work = left;
    play.game.set_field(building.id, Unbuilt,
                        static_cast<std::int32_t>((left * 100 + whole - 1) / whole));
    if (left == 0) {
      open_building(play, building);
      play.add(building.player, Built, 1);
      play.game.notify(kBuilt, building.id);
      play.wake(mind, play.now + 1);
    }
  }
  play.game.set_field(building.id, Health,
                      static_cast<std::int32_t>(std::min(most, health + gain)));
}

}  // namespace tickmarch::skirmish
