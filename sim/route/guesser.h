// Tells units that have no route yet where to walk, within a budget.
//
// Each gets the nav graph's guess. In a large group, one unit of each tile asks, and the others
// there walk parallel to it. Those whom the budget does not reach head straight for their goal,
// and get their guess in a later tick if they still need it.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "tickmarch/sim/base/bit_set.h"
#include "tickmarch/sim/base/scratch.h"
#include "tickmarch/sim/base/thread_pool.h"
#include "tickmarch/sim/nav/nav_graphs.h"
#include "tickmarch/sim/orders/order_queues.h"

namespace tickmarch::sim {

class Guesser {
 public:
  Guesser(const Setup& setup, const NavGraphs& graphs, const Units& units,
          const OrderQueues& orders);

  void resize(UnitId unit_count) {
    overdue_.resize(unit_count);
    reserve_mapped(asking_, unit_count);
    reserve_mapped(guess_of_, unit_count);
  }
  void ask(UnitId unit) { asking_.push_back(unit); }

  // Calls head_for(unit, corner) for each that has asked, unless needs_guess(unit) is false by now.
  void answer(ThreadPool& threads, auto needs_guess, auto head_for) {
    std::erase_if(asking_, [&](UnitId unit) { return !needs_guess(unit); });
    if (std::exchange(any_overdue_, false)) {
      overdue_.for_each([&](UnitId unit) {
        const bool waits = needs_guess(unit) && asking_.size() >= most_guesses_;
        if (!waits && needs_guess(unit)) asking_.push_back(unit);
        overdue_.assign(unit, waits);
        any_overdue_ = any_overdue_ || waits;
      });
    }
    guess(threads);
    for (std::size_t i = 0; i < asking_.size(); ++i) head_for(asking_[i], corner_of(i));
    asking_.clear();
  }

  static void fields(auto& self, auto& archive) {
    archive(self.asking_, self.overdue_, self.any_overdue_);
  }

 private:
  struct Guess {
    UnitId unit;
    std::uint32_t bucket = kNone;  // if it is shared
    std::uint64_t key = 0;         // of those who share it
    Vec2 way;                      // from the unit to its corner
  };

  void guess(ThreadPool& threads);
  std::uint32_t guess_for(UnitId unit);
  Vec2 corner_of(std::size_t index) const;

  const Setup& setup_;
  const NavGraphs& graphs_;
  const Units& units_;
  const OrderQueues& orders_;
  std::uint32_t most_guesses_;  // in a tick

  std::vector<UnitId> asking_;
  BitSet overdue_;  // those who head straight for their goal
  bool any_overdue_ = false;

  // Scratch.
  std::vector<Guess> guesses_;
  std::vector<std::uint32_t> guess_of_;  // for each of asking_: an index into guesses_, or kNone
  std::vector<std::uint32_t> buckets_;   // the same, for a hash table of the shared ones
};

}  // namespace tickmarch::sim
