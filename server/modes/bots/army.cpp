#include "tickmarch/server/modes/bots/army.h"

#include <algorithm>

namespace tickmarch::server::bots {
namespace {

using namespace skirmish;

constexpr Coord kThreatWithin = 18 * kCell;  // of a building
constexpr Coord kRecallWithin = 50 * kCell;
constexpr int kRallySteps = 24;
constexpr int kStalledAfterS = 75;  // with no new recruit
constexpr std::size_t kSearchParty = 3, kPartiesAtOnce = 6;

// The total cost, without workers: drafting those must not look like an army that is still growing.
int value_of(const Entities& entities) {
  std::int64_t value = 0;
  for (const Entity& entity : entities)
    value += entity.traits->carries > 0 ? 0 : entity.traits->cost;
  return static_cast<int>(std::min<std::int64_t>(value, INT32_MAX / 2));
}

const Entity* find_threat(const Blackboard& now, Vec2 home) {
  return min_by(now.enemy_units, [&](const Entity& enemy) {
    const bool near = any_within(now.buildings, enemy.at, kThreatWithin) ||
                      any_within(now.allied_buildings, enemy.at, kThreatWithin / 2);
    return near ? Key(length_squared(enemy.at - home)) : Key();
  });
}

std::optional<Vec2> unseen_start(const Blackboard& now, const Territory& territory) {
  const std::size_t count = std::min(now.match.starts.size(), now.match.players.size());
  std::optional<Vec2> best;
  for (std::size_t i = 0; i < count; ++i) {
    const Vec2 start{now.match.starts[i].x, now.match.starts[i].y};
    if (!now.is_enemy(i + 1) || territory.has_seen(start) || territory.steps_to(start) < 0)
      continue;
    if (!best || territory.steps_to(start) < territory.steps_to(*best)) best = start;
  }
  return best;
}

}  // namespace

void Army::scout(Blackboard& now, Territory& territory) {
  const auto found = std::ranges::find(now.fighters, scout_, &Entity::id);
  if (found != now.fighters.end() && now.fighters.size() + now.buildings.size() > 1) {
    next_scout_s_ = now.seconds + 90;
    if (found->idle())
      now.order(game::OrderKind::Move, {scout_},
                territory.next_to_explore(now, scaled(found->at + territory.home(), 1, 2)));
    if (!now.workers.empty()) return (void)now.fighters.erase(found);
  }
  scout_ = game::kNoUnit;
  if (now.seconds < std::max(next_scout_s_, now.difficulty.peace_s) || now.workers.empty()) return;
  const Entity* fastest = min_by(now.fighters, [&](const Entity& fighter) {
    return assignments_[fighter.id].in_wave
               ? Key()
               : Key(fighter.traits->cost - fighter.unit_type->speed / 16);
  });
  if (fastest != nullptr) scout_ = fastest->id;
}

void Army::send(Blackboard& now, std::span<const Entity> entities, Vec2 goal, Coord near_enough) {
  std::vector<game::UnitId> ids;
  for (const Entity& entity : entities) {
    Assignment& assignment = assignments_[entity.id];
    if (entity.fields[Doing] == Attacking || within(entity.at, goal, near_enough)) continue;
    const bool going =
        within(assignment.goal, goal, std::max(6 * kCell, distance(entity.at, goal) / 4));
    if (going && (!entity.idle() || now.seconds < assignment.ordered_s + 6)) continue;
    assignment.goal = goal;
    assignment.ordered_s = now.seconds;
    ids.push_back(entity.id);
  }
  if (!ids.empty()) now.order(kAttackMove, std::move(ids), goal);
}

void Army::attack(Blackboard& now, Territory& territory, const Entities& wave) {
  if (wave.empty()) return;
  const Entity* target = nearest(now.enemy_buildings, wave.front().at);
  if (target != nullptr) return send(now, wave, target->at, 0);
  if (const std::optional<Vec2> start = unseen_start(now, territory))
    return send(now, wave, *start, 0);
  target = nearest(now.enemy_units, wave.front().at);
  if (target != nullptr && now.enemy_units.size() > 1) return send(now, wave, target->at, 0);
  Entities idle = wave;
  std::erase_if(idle, [](const Entity& entity) { return !entity.idle(); });
  for (std::size_t i = 0; i < std::min(idle.size(), kSearchParty * kPartiesAtOnce);
       i += kSearchParty) {
    const auto party = std::span(idle).subspan(i, std::min(kSearchParty, idle.size() - i));
    send(now, party, territory.next_to_explore(now, party.front().at), 0);
  }
}

void Army::command(Blackboard& now, Territory& territory) {
  if (!rally_point_) {
    rally_point_ =
        territory.toward(unseen_start(now, territory).value_or(territory.home()), kRallySteps);
    wave_value_ = now.random.between(600, 3000);
  }
  scout(now, territory);
  // With nothing left to dig or to carry it to, the workers fight.
  const auto can_earn = [](const Entity& worker) {
    return !worker.idle() && worker.fields[Doing] != Moving && worker.fields[Doing] != Attacking;
  };
  const bool stalled = now.seconds > grew_s_ + kStalledAfterS;
  if (stalled && std::ranges::none_of(now.workers, can_earn)) {
    now.fighters.insert(now.fighters.end(), now.workers.begin(), now.workers.end());
  }
  const Entity* threat = find_threat(now, territory.home());
  Entities reserve, wave, defenders;
  std::map<game::UnitId, Assignment> living;
  for (const Entity& fighter : now.fighters) {
    const bool in_wave = (living[fighter.id] = assignments_[fighter.id]).in_wave;
    const bool defends =
        threat != nullptr && (!in_wave || within(fighter.at, threat->at, kRecallWithin));
    (defends ? defenders : in_wave ? wave : reserve).push_back(fighter);
  }
  assignments_ = std::move(living);
  if (threat != nullptr) send(now, defenders, threat->at, 0);

  const int value = value_of(reserve);
  if (value > last_reserve_value_ && now.seconds > 0) grew_s_ = now.seconds;
  if (threat == nullptr) last_reserve_value_ = value;
  const bool full = now.supply + 4 >= now.rules.max_supply;
  if (!reserve.empty() && now.seconds >= now.difficulty.peace_s &&
      (value >= wave_value_ || full || now.seconds > grew_s_ + kStalledAfterS ||
       now.buildings.empty())) {
    for (const Entity& fighter : reserve) assignments_[fighter.id].in_wave = true;
    wave.insert(wave.end(), reserve.begin(), reserve.end());
    if (value >= wave_value_) wave_value_ += now.random.between(500, 2500);
  } else {
    send(now, reserve, *rally_point_, 4 * kCell + isqrt(std::ssize(reserve)) * kCell);
  }
  attack(now, territory, wave);
}

}  // namespace tickmarch::server::bots
