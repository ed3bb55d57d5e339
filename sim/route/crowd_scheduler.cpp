#include "tickmarch/sim/route/crowd_scheduler.h"

#include <algorithm>

namespace tickmarch::sim {

void CrowdScheduler::plan_slices(Work budget) {
  Pool<CrowdLayout>& crowds = orders_.crowds();
  slices_.clear();
  for (std::uint32_t tried = 0; tried < crowds.size() && budget > 0; ++tried) {
    CrowdLayout& crowd = crowds[next_crowd_];
    next_crowd_ = (next_crowd_ + 1) % crowds.size();
    if (!crowd.is_busy()) continue;
    slices_.push_back({&crowd, std::min(crowd.work_for_a_tick(), budget)});
    budget -= slices_.back().work;
  }
}

Work CrowdScheduler::advance(Work budget, ThreadPool& threads) {
  woken_.clear();
  if (!any_busy_) return 0;
  plan_slices(std::max<Work>(budget, 1));
  any_busy_ = !slices_.empty();
  threads.run(static_cast<std::uint32_t>(slices_.size()), [&](std::uint32_t i) {
    CrowdLayout& crowd = *slices_[i].crowd;
    slices_[i].work = crowd.advance(graphs_.of(crowd.owner()), slices_[i].work);
  });
  Work spent = 0;
  bool any_ended = !any_busy_;
  for (const Slice& slice : slices_) {
    spent += slice.work;
    any_ended = any_ended || !slice.crowd->is_busy();
  }
  if (!any_ended) return spent;
  waiting_.for_each([&](UnitId unit) {
    const bool has_order = orders_.current(unit).group != kNone;
    const CrowdLayout* crowd = has_order ? orders_.crowd_of(unit) : nullptr;
    if (crowd != nullptr && crowd->is_busy()) return;
    waiting_.reset(unit);
    if (crowd != nullptr) woken_.push_back(unit);
  });
  return spent;
}

}  // namespace tickmarch::sim
