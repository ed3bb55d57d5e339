// Choosing a foe, closing in on it and firing.
#include <algorithm>
#include <tuple>

#include "tickmarch/server/modes/skirmish/parts.h"

namespace tickmarch::skirmish {
namespace {

constexpr int kSearchEveryMs = 500;
constexpr int kPatienceMs = 3000;  // with a chase that gains nothing
constexpr int kJammedAfterMs = 1000;
constexpr int kStepsRound = 6;  // to the far side of a foe
constexpr Coord kLongestMelee = kCell;
constexpr Coord kLeastLookout = 6 * kCell;
constexpr Coord kFanOutFrom = 3 * kCell;
constexpr Coord kFloorHeight = 2 * kCell;
constexpr int kShotCounterWraps = 64;

const game::Weapon& weapon_of(const Play& play, const Mind& mind) {
  return play.rules.weapons[play.traits(mind).weapon.value_or(0)];
}

// From rim to rim.
Coord gap_to(const Play& play, const Mind& mind, UnitId other) {
  const sim::UnitType& body = play.body(mind);
  const Place here = play.game.place_of(mind.id);
  const Coord own = body.size > 0 ? body.size * kCell / 2 : body.radius;
  const Coord climb = std::abs(play.game.place_of(other).height - here.height) - kFloorHeight;
  return std::max({0, play.game.distance_to(here.at, other) - own, climb});
}

bool in_range(const game::Weapon& weapon, Coord gap) {
  return gap >= weapon.min_range && gap <= weapon.range;
}

bool is_fighter(const game::Traits& traits) { return traits.weapon && traits.carries == 0; }

// The nearest, except that fighters come before workers, and those before buildings.
UnitId best_within(Play& play, const Mind& mind, Coord reach) {
  const game::Weapon& weapon = weapon_of(play, mind);
  const sim::UnitType& body = play.body(mind);
  const Vec2 here = play.at(mind);
  play.game.units_near(here, reach + std::max(body.size * kCell / 2, body.radius),
                       play.game.enemies_of(mind.player), play.scratch.found);
  UnitId best = kNoUnit;
  std::tuple<int, std::int64_t, Coord, Coord> least{3, 0, 0, 0};
  for (const UnitId unit : play.scratch.found) {
    const std::uint8_t type = play.game.type_of(unit);
    if (weapon.damage[type] == 0) continue;
    const Vec2 there = play.game.place_of(unit).at;
    const int rank = is_fighter(play.rules.traits[type]) ? 0
                     : play.rules.types[type].size == 0  ? 1
                                                         : 2;
    const std::tuple key(rank, length_squared(there - here), there.x, there.y);
    if (key >= least || !play.game.sees(mind.team, unit)) continue;
    if (const Coord gap = gap_to(play, mind, unit); gap < weapon.min_range || gap > reach) continue;
    least = key;
    best = unit;
  }
  return best;
}

UnitId search(Play& play, const Mind& mind, bool may_chase) {
  const Coord range = weapon_of(play, mind).range;
  if (!may_chase) return best_within(play, mind, range);
  // In the thick of it, a small circle is enough, and holds far fewer.
  if (mind.stance != Stance::OnJob) {
    const UnitId near = best_within(play, mind, std::max(range, 2 * kCell));
    if (near != kNoUnit && is_fighter(play.traits(play.mind(near)))) return near;
  }
  return best_within(play, mind, std::max(range + 2 * kCell, kLeastLookout));
}

void stand(Play& play, Mind& mind) {
  const bool rooted = mind.job.kind == JobKind::Hold || play.body(mind).size > 0;
  if (mind.stance == Stance::Standing || rooted) return;
  mind.stance = Stance::Standing;
  // A shove would take a melee fighter out of reach. The others make way for those behind.
  if (weapon_of(play, mind).range <= kLongestMelee) return play.game.hold(mind.id);
  play.game.stop(mind.id);
}

void fire(Play& play, Mind& mind, Coord gap) {
  const game::Weapon& weapon = weapon_of(play, mind);
  const Coord speed = weapon.projectile_speed;
  const Tick flight = speed == 0 ? 0 : (gap * play.ticks_per_second + speed - 1) / speed;
  play.state.shots.push_back({play.now + flight, mind.id, mind.foe, play.at(play.mind(mind.foe)),
                              play.traits(mind).weapon.value_or(0), mind.player});
  mind.ready_at = play.now + play.ticks(weapon.cooldown_ms);
  play.game.set_field(mind.id, Shots, (play.game.field(mind.id, Shots) + 1) % kShotCounterWraps);
  play.show_target(mind, mind.foe);
}

// Drops from scratch.spots those where a friend fights, or is about to.
void drop_taken_spots(Play& play, const Mind& mind, const Mind& foe) {
  const Coord radius = play.body(mind).radius;
  const Coord around =
      play.body(foe).size * kCell + play.body(foe).radius + 2 * radius + kFanOutFrom;
  play.game.units_near(play.at(foe), around, game::Teams{1} << mind.team, play.scratch.found);
  for (const UnitId unit : play.scratch.found) {
    const Mind& other = play.mind(unit);
    const bool closing =
        other.stance == Stance::Closing && other.foe == foe.id && other.aim != other.foe_at;
    if (unit == mind.id || (!closing && other.stance != Stance::Standing)) continue;
    const Vec2 held = closing ? other.aim : play.at(other);
    const Coord apart = (radius + play.body(other).radius) * 7 / 8;
    std::erase_if(play.scratch.spots, [&](Vec2 spot) { return within(spot, held, apart); });
  }
}

// The next place to make for on the way to `spot`, outside the ring of those who are fighting.
Vec2 way_round(const Play& play, const Mind& mind, const Mind& foe, Vec2 spot) {
  const Vec2 middle = play.at(foe), from = play.at(mind) - middle, to = spot - middle;
  const bool in_front = dot(from, to) * 2 >= std::int64_t{length(from)} * length(to);
  if (in_front || play.body(foe).size > 0) return spot;
  const Vec2 sideways = cross(from, to) >= 0 ? Vec2{-from.y, from.x} : Vec2{from.y, -from.x};
  return middle + with_length(from + sideways, length(to) + 2 * play.body(mind).radius + kCell / 2);
}

void fan_out(Play& play, Mind& mind, const Mind& foe, Vec2 old_aim) {
  find_spots(play, mind.team, mind.type, foe);
  if (play.scratch.spots.empty()) return play.game.stop(mind.id);
  drop_taken_spots(play, mind, foe);
  if (play.scratch.spots.empty()) {
    mind.gained_at = play.now;  // it is only waiting its turn
    return play.game.stop(mind.id);
  }
  // It keeps to its choice for a while, or it would turn back at every step round.
  const bool keeps = mind.tries % kStepsRound != 0;
  mind.aim =
      nearest_spot(play, keeps ? old_aim : play.at(mind), keeps ? 0 : mind.tries / kStepsRound);
  mind.done_at = play.now + play.ticks(kJammedAfterMs);
  play.game.move(mind.id,
                 {way_round(play, mind, foe, mind.aim), play.game.place_of(foe.id).height});
}

void close_in(Play& play, Mind& mind, Coord gap) {
  const game::Weapon& weapon = weapon_of(play, mind);
  const Place there = play.game.place_of(mind.foe);
  const bool fans_out = weapon.range <= kLongestMelee && gap <= kFanOutFrom;
  const bool has_spot = mind.aim != mind.foe_at;
  const bool on_course = mind.stance == Stance::Closing && (has_spot || !fans_out) &&
                         within(mind.foe_at, there.at, std::max(kCell, gap / 2));
  const bool round_a_unit = fans_out && play.body(play.mind(mind.foe)).size == 0;
  if (on_course && play.game.busy(mind.id) && (!round_a_unit || play.now < mind.done_at)) return;
  mind.tries = on_course ? mind.tries + 1 : 0;
  mind.stance = Stance::Closing;

  const Vec2 old_aim = mind.aim;
  // Chasers who name the very same point share one search.
  mind.aim = mind.foe_at = centre_of(cell_of(there.at));
  if (gap < weapon.min_range) {
    mind.aim =
        play.at(mind) + with_length(play.at(mind) - there.at, weapon.min_range - gap + kCell);
  } else if (fans_out) {
    return fan_out(play, mind, play.mind(mind.foe), old_aim);
  }
  play.game.move(mind.id, {mind.aim, there.height});
}

// Twice as long as the chase was in vain, so that a foe across a river cannot hold a march up.
void give_up(Play& play, Mind& mind) {
  if (mind.stance == Stance::Closing) mind.calm_until = play.now + 2 * (play.now - mind.gained_at);
  mind.foe = kNoUnit;
}

}  // namespace

void engage(Play& play, Mind& mind) {
  const game::Weapon& weapon = weapon_of(play, mind);
  const Coord gap = gap_to(play, mind, mind.foe);
  if (in_range(weapon, gap)) {
    stand(play, mind);
    if (play.now >= mind.ready_at) fire(play, mind, gap);
    return play.wake(mind, mind.ready_at);
  }
  if (mind.stance != Stance::Closing || gap <= mind.least_gap - kCell / 4) {
    mind.gained_at = play.now;
    mind.least_gap = gap;
  }
  close_in(play, mind, gap);
  const Coord closing_speed = play.body(mind).speed + play.body(play.mind(mind.foe)).speed;
  const auto soonest_ms = std::int64_t{gap - weapon.range} * 1000 / closing_speed;
  const bool waiting = !play.game.busy(mind.id);
  play.wake_in(
      mind, waiting ? kSearchEveryMs
                    : static_cast<int>(std::clamp<std::int64_t>(soonest_ms, 150, kSearchEveryMs)));
}

bool fight(Play& play, Mind& mind, bool may_chase) {
  if (!play.traits(mind).weapon) return false;
  const game::Weapon& weapon = weapon_of(play, mind);
  may_chase = may_chase && play.now >= mind.calm_until;
  const bool had_foe = mind.foe != kNoUnit;
  bool settled = false;
  if (had_foe) {
    const bool seen = play.in_sight(mind.team, mind.foe);
    const Coord gap = seen ? gap_to(play, mind, mind.foe) : 0;
    if (!seen || gap < weapon.min_range || (gap > weapon.range && !may_chase)) {
      mind.foe = kNoUnit;
      mind.search_at = play.now;
    } else {
      const bool ordered = play.body(mind).size > 0 && mind.foe == mind.job.target;
      settled = gap <= weapon.range && (ordered || is_fighter(play.traits(play.mind(mind.foe))));
    }
  }
  if (!settled && play.now >= mind.search_at) {
    const Tick period = play.ticks(kSearchEveryMs);
    mind.search_at = play.now + period - (play.now + mind.phase) % period;
    if (const UnitId found = search(play, mind, may_chase); found != kNoUnit && found != mind.foe) {
      mind.foe = found;
      mind.least_gap = gap_to(play, mind, found);
    }
  }
  const bool weary = mind.stance == Stance::Closing && may_chase && !settled &&
                     play.now - mind.gained_at > play.ticks(kPatienceMs);
  if (mind.foe != kNoUnit && !weary) {
    engage(play, mind);
    return true;
  }
  if (had_foe || weary) give_up(play, mind);
  play.wake(mind, std::max(mind.search_at, play.now + 1));
  return false;
}

}  // namespace tickmarch::skirmish
