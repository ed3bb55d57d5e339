#include "tickmarch/sim/route/guesser.h"

#include <algorithm>
#include <bit>

#include "tickmarch/maps/bounds.h"
#include "tickmarch/sim/queue/request_queue.h"

namespace tickmarch::sim {
namespace {

// A tick has a guess for each order that the path budget pays for, within these limits.
constexpr Work kFewestGuesses = 512, kMostGuesses = 16'384;
constexpr std::uint32_t kFewestToShareGuesses = 256, kGuessesPerJob = 64;

}  // namespace

Guesser::Guesser(const Setup& setup, const NavGraphs& graphs, const Units& units,
                 const OrderQueues& orders)
    : setup_(setup),
      graphs_(graphs),
      units_(units),
      orders_(orders),
      most_guesses_(static_cast<std::uint32_t>(
          std::clamp(setup.path_budget / kNewcomerWork, kFewestGuesses, kMostGuesses))) {}

void Guesser::guess(ThreadPool& threads) {
  guesses_.clear();
  guess_of_.resize(asking_.size());
  for (std::size_t i = 0; i < asking_.size(); ++i) {
    guess_of_[i] = guess_for(asking_[i]);
    if (guess_of_[i] != kNone) continue;
    overdue_.set(asking_[i]);
    any_overdue_ = true;
  }
  for (const Guess& made : guesses_) {
    if (made.bucket != kNone) buckets_[made.bucket] = kNone;
  }
  threads.run_each(guesses_.size(), kGuessesPerJob, [&](std::uint32_t, std::uint32_t i) {
    const UnitId unit = guesses_[i].unit;
    const Place here = units_.place(unit);
    const Navigator& navigator = graphs_.of(units_.player[unit]);
    guesses_[i].way =
        navigator.guess(units_.body(unit).profile, here, orders_.goal_of(unit)).at - here.at;
  });
}

// Adds a guess, unless there is one to share. Returns kNone if the budget is spent.
std::uint32_t Guesser::guess_for(UnitId unit) {
  Guess wanted{unit};
  if (orders_.group_of(unit).member_count >= kFewestToShareGuesses) {
    if (buckets_.empty()) buckets_.assign(std::bit_ceil(2 * most_guesses_), kNone);
    const UnitOrder& order = orders_.current(unit);
    wanted.key = std::uint64_t{walking_party(order, units_.body(unit))} << 32 |
                 start_tile(units_.place(unit));
    const auto mask = static_cast<std::uint32_t>(buckets_.size() - 1);
    wanted.bucket = static_cast<std::uint32_t>(wanted.key * 0x9E37'79B9'7F4A'7C15 >> 48) & mask;
    for (; buckets_[wanted.bucket] != kNone; wanted.bucket = (wanted.bucket + 1) & mask) {
      if (guesses_[buckets_[wanted.bucket]].key == wanted.key) return buckets_[wanted.bucket];
    }
  }
  const auto index = static_cast<std::uint32_t>(guesses_.size());
  if (index == most_guesses_) return kNone;
  if (wanted.bucket != kNone) buckets_[wanted.bucket] = index;
  guesses_.push_back(wanted);
  return index;
}

Vec2 Guesser::corner_of(std::size_t index) const {
  const UnitId unit = asking_[index];
  if (guess_of_[index] == kNone) return orders_.goal_of(unit).at;
  const Guess& made = guesses_[guess_of_[index]];
  if (made.unit != unit && made.way == Vec2{}) return orders_.goal_of(unit).at;
  const maps::Terrain& map = setup_.map.terrain;
  const maps::Box on_map{{}, {map.width() * kCell - 1, map.height() * kCell - 1}};
  return on_map.nearest(units_.at(unit) + made.way);
}

}  // namespace tickmarch::sim
