// Carries on the crowd layouts that are too large to finish within a pick, inside a budget.
//
// Units that find no place meanwhile keep to their corridors, and look again when the work is done.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "tickmarch/sim/base/bit_set.h"
#include "tickmarch/sim/base/thread_pool.h"
#include "tickmarch/sim/nav/nav_graphs.h"
#include "tickmarch/sim/orders/order_queues.h"

namespace tickmarch::sim {

class CrowdScheduler {
 public:
  CrowdScheduler(const NavGraphs& graphs, OrderQueues& orders) : graphs_(graphs), orders_(orders) {}

  void resize(UnitId unit_count) { waiting_.resize(unit_count); }
  // For a unit whose pick has left its crowd's layout busy.
  void wait(UnitId unit) {
    waiting_.set(unit);
    any_busy_ = true;
  }
  // Returns the work spent, which passes the budget by at most one step of each layout.
  Work advance(Work budget, ThreadPool& threads);
  // Those whose wait the last advance() has ended. They may have other orders by now.
  std::span<const UnitId> woken() const { return woken_; }

  static void fields(auto& self, auto& archive) {
    archive(self.waiting_, self.any_busy_, self.next_crowd_);
  }

 private:
  struct Slice {
    CrowdLayout* crowd;
    Work work;  // allowed, and then spent
  };

  void plan_slices(Work budget);

  const NavGraphs& graphs_;
  OrderQueues& orders_;
  BitSet waiting_;
  bool any_busy_ = false;
  std::uint32_t next_crowd_ = 0;  // the layouts take turns, from this one
  std::vector<Slice> slices_;     // scratch
  std::vector<UnitId> woken_;     // scratch
};

}  // namespace tickmarch::sim
