#include "tickmarch/server/modes/bots/army.h"

#include <algorithm>

namespace tickmarch::server::bots {
namespace {

using namespace skirmish;

constexpr Coord kThreatWithin = 18 * kCell;  // of a building
constexpr Coord kRecallWithin = 50 * kCell;
constexpr int kMusterSteps = 24;
constexpr int kStalledAfterS = 75;  // with no new recruit
constexpr std::size_t kSearchParty = 3, kPartiesAtOnce = 6;

// Workers count for nothing, or their taking up arms would pass for an army that still grows.
int worth_of(const Pieces& pieces) {
  std::int64_t worth = 0;
  for (const Piece& piece : pieces) worth += piece.traits->carries > 0 ? 0 : piece.traits->cost;
  return static_cast<int>(std::min<std::int64_t>(worth, INT32_MAX / 2));
}

const Piece* find_threat(const Situation& now, Vec2 home) {
  return least(now.enemy_units, [&](const Piece& enemy) {
    const bool near = any_within(now.buildings, enemy.at, kThreatWithin) ||
                      any_within(now.allied_buildings, enemy.at, kThreatWithin / 2);
    return near ? Key(length_squared(enemy.at - home)) : Key();
  });
}

std::optional<Vec2> unseen_start(const Situation& now, const Atlas& atlas) {
  const std::size_t count = std::min(now.match.starts.size(), now.match.players.size());
  std::optional<Vec2> best;
  for (std::size_t i = 0; i < count; ++i) {
    const Vec2 start{now.match.starts[i].x, now.match.starts[i].y};
    if (!now.is_enemy(i + 1) || atlas.has_seen(start) || atlas.steps_to(start) < 0) continue;
    if (!best || atlas.steps_to(start) < atlas.steps_to(*best)) best = start;
  }
  return best;
}

}  // namespace

void Army::scout(Situation& now, Atlas& atlas) {
  const auto found = std::ranges::find(now.fighters, scout_, &Piece::id);
  if (found != now.fighters.end() && now.fighters.size() + now.buildings.size() > 1) {
    next_scout_s_ = now.seconds + 90;
    if (found->idle())
      now.order(game::OrderKind::Move, {scout_},
                atlas.next_to_explore(now, scaled(found->at + atlas.home(), 1, 2)));
    if (!now.workers.empty()) return (void)now.fighters.erase(found);
  }
  scout_ = game::kNoUnit;
  if (now.seconds < std::max(next_scout_s_, now.ambition.peace_s) || now.workers.empty()) return;
  const Piece* fastest = least(now.fighters, [&](const Piece& fighter) {
    return duties_[fighter.id].in_wave ? Key()
                                       : Key(fighter.traits->cost - fighter.body->speed / 16);
  });
  if (fastest != nullptr) scout_ = fastest->id;
}

void Army::send(Situation& now, std::span<const Piece> pieces, Vec2 goal, Coord near_enough) {
  std::vector<game::UnitId> ids;
  for (const Piece& piece : pieces) {
    Duty& duty = duties_[piece.id];
    if (piece.fields[Doing] == Attacking || within(piece.at, goal, near_enough)) continue;
    const bool going = within(duty.goal, goal, std::max(6 * kCell, distance(piece.at, goal) / 4));
    if (going && (!piece.idle() || now.seconds < duty.ordered_s + 6)) continue;
    duty.goal = goal;
    duty.ordered_s = now.seconds;
    ids.push_back(piece.id);
  }
  if (!ids.empty()) now.order(kAttackMove, std::move(ids), goal);
}

void Army::attack(Situation& now, Atlas& atlas, const Pieces& wave) {
  if (wave.empty()) return;
  const Piece* target = nearest(now.enemy_buildings, wave.front().at);
  if (target != nullptr) return send(now, wave, target->at, 0);
  if (const std::optional<Vec2> start = unseen_start(now, atlas)) return send(now, wave, *start, 0);
  target = nearest(now.enemy_units, wave.front().at);
  if (target != nullptr && now.enemy_units.size() > 1) return send(now, wave, target->at, 0);
  Pieces idle = wave;
  std::erase_if(idle, [](const Piece& piece) { return !piece.idle(); });
  for (std::size_t i = 0; i < std::min(idle.size(), kSearchParty * kPartiesAtOnce);
       i += kSearchParty) {
    const auto party = std::span(idle).subspan(i, std::min(kSearchParty, idle.size() - i));
    send(now, party, atlas.next_to_explore(now, party.front().at), 0);
  }
}

void Army::command(Situation& now, Atlas& atlas) {
  if (!muster_) {
    muster_ = atlas.toward(unseen_start(now, atlas).value_or(atlas.home()), kMusterSteps);
    wave_worth_ = now.random.between(600, 3000);
  }
  scout(now, atlas);
  // With nothing left to dig or to carry it to, the workers fight.
  const auto can_earn = [](const Piece& worker) {
    return !worker.idle() && worker.fields[Doing] != Moving && worker.fields[Doing] != Attacking;
  };
  const bool stalled = now.seconds > grew_s_ + kStalledAfterS;
  if (stalled && std::ranges::none_of(now.workers, can_earn)) {
    now.fighters.insert(now.fighters.end(), now.workers.begin(), now.workers.end());
  }
  const Piece* threat = find_threat(now, atlas.home());
  Pieces reserve, wave, defenders;
  std::map<game::UnitId, Duty> living;
  for (const Piece& fighter : now.fighters) {
    const bool in_wave = (living[fighter.id] = duties_[fighter.id]).in_wave;
    const bool defends =
        threat != nullptr && (!in_wave || within(fighter.at, threat->at, kRecallWithin));
    (defends ? defenders : in_wave ? wave : reserve).push_back(fighter);
  }
  duties_ = std::move(living);
  if (threat != nullptr) send(now, defenders, threat->at, 0);

  const int worth = worth_of(reserve);
  if (worth > last_reserve_worth_ && now.seconds > 0) grew_s_ = now.seconds;
  if (threat == nullptr) last_reserve_worth_ = worth;
  const bool full = now.supply + 4 >= now.rules.max_supply;
  if (!reserve.empty() && now.seconds >= now.ambition.peace_s &&
      (worth >= wave_worth_ || full || now.seconds > grew_s_ + kStalledAfterS ||
       now.buildings.empty())) {
    for (const Piece& fighter : reserve) duties_[fighter.id].in_wave = true;
    wave.insert(wave.end(), reserve.begin(), reserve.end());
    if (worth >= wave_worth_) wave_worth_ += now.random.between(500, 2500);
  } else {
    send(now, reserve, *muster_, 4 * kCell + isqrt(std::ssize(reserve)) * kCell);
  }
  attack(now, atlas, wave);
}

}  // namespace tickmarch::server::bots
