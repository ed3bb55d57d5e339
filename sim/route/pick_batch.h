// Picks corners for many units at once, in parallel.
//
// A pick may open its corridor further, or take a plot in its crowd, and others share both. So
// there are three passes, and in each one job has all the picks that share a thing: by corridor;
// by crowd, for those that are near one; and by corridor again, for those that the crowd has no
// place for. Each job takes its picks in the order in which they were added, and stops when it has
// spent their allowances.
//
// It changes no unit's state and no corners: the PathFollower commits the results.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "tickmarch/sim/base/key_sort.h"
#include "tickmarch/sim/base/thread_pool.h"
#include "tickmarch/sim/nav/nav_graphs.h"
#include "tickmarch/sim/route/corner_picker.h"

namespace tickmarch::sim {

class PickBatch {
 public:
  enum class Stage : std::uint8_t { OnCorridor, InCrowd, BackOnCorridor, Done };

  struct Task {
    UnitId unit = kNone;
    PlayerId payer = 0;
    bool entered_crowd = false;       // the crowd now knows where its corridor comes in
    bool waits_for_crowd = false;     // its layout was left busy
    Stage stage = Stage::OnCorridor;  // short of Done if the budget ran out
    bool is_committed = false;        // for the caller
    Corridor* corridor = nullptr;
    FollowState state;  // before the pick, and once it is done after it
    Work allowance = 0, work = 0;
    Pick pick;
  };

  PickBatch(const Setup& setup, const NavGraphs& graphs, const Units& units, OrderQueues& orders)
      : setup_(setup), graphs_(graphs), units_(units), orders_(orders) {}

  void clear() { tasks_.clear(); }
  // Tasks that share a corridor or a crowd must have one payer.
  void add(const Task& task) { tasks_.push_back(task); }
  // Each job can pass its allowances by one pick. Both spans are indexed by unit.
  void run(Tick now, std::span<const LeadCorner> leads,
           std::span<const std::uint16_t> stalled_ticks, ThreadPool& threads);
  std::span<Task> tasks() { return tasks_; }
  // For a pick that is left to the caller.
  PickInput input_for(const Task& task) const;

 private:
  void cut_jobs(Stage stage);
  void run_jobs(ThreadPool& threads);
  void run_job(std::span<const KeySort::Item> job);
  void pick_on_corridor(Task& task) const;
  void pick_in_its_crowd(Task& task);

  const Setup& setup_;
  const NavGraphs& graphs_;
  const Units& units_;
  OrderQueues& orders_;
  Tick now_ = 0;
  std::span<const LeadCorner> leads_;
  std::span<const std::uint16_t> stalled_ticks_;
  std::vector<Task> tasks_;
  KeySort by_job_;
  std::vector<std::span<const KeySort::Item>> jobs_;  // the values are indices into tasks_
};

}  // namespace tickmarch::sim
