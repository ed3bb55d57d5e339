#include "tickmarch/sim/route/pick_batch.h"

#include <algorithm>
#include <array>

#include "tickmarch/sim/route/crowd_picker.h"

namespace tickmarch::sim {
namespace {

constexpr std::uint32_t kPicksPerJob = 24, kMostJobsPerPayer = 32;
constexpr Work kWorkBesidesLineChecks = 20;

}  // namespace

PickInput PickBatch::input_for(const Task& task) const {
  return {.setup = setup_,
          .navigator = graphs_.of(units_.player[task.unit]),
          .units = units_,
          .orders = orders_,
          .corridor = *task.corridor,
          .now = now_,
          .unit = task.unit,
          .lead = leads_[task.unit],
          .stalled = stalled_ticks_[task.unit] != 0,
          .skips_crowd = task.stage == Stage::BackOnCorridor};
}

void PickBatch::run(Tick now, std::span<const LeadCorner> leads,
                    std::span<const std::uint16_t> stalled_ticks, ThreadPool& threads) {
  now_ = now;
  leads_ = leads;
  stalled_ticks_ = stalled_ticks;
  for (const Stage stage : {Stage::OnCorridor, Stage::InCrowd, Stage::BackOnCorridor}) {
    cut_jobs(stage);
    if (jobs_.empty()) return;
    run_jobs(threads);
  }
}

void PickBatch::run_jobs(ThreadPool& threads) {
  std::size_t picks = 0;
  for (const auto job : jobs_) picks += job.size();
  // A few picks are done sooner than another thread wakes.
  const auto jobs_in_a_part = static_cast<std::uint32_t>(picks < kPicksPerJob ? kMaxPlayers : 1);
  threads.run_each(jobs_.size(), jobs_in_a_part,
                   [&](std::uint32_t, std::uint32_t job) { run_job(jobs_[job]); });
}

void PickBatch::cut_jobs(Stage stage) {
  std::array<std::uint32_t, kMaxPlayers + 1> counts{};
  for (const Task& task : tasks_) counts[task.payer] += task.stage == stage ? 1 : 0;
  by_job_.clear();
  for (std::uint32_t index = 0; index < tasks_.size(); ++index) {
    const Task& task = tasks_[index];
    if (task.stage != stage) continue;
    const std::uint32_t shared =
        stage == Stage::InCrowd ? orders_.make_crowd(task.unit) : task.state.corridor;
    const std::uint32_t jobs = std::min(counts[task.payer] / kPicksPerJob + 1, kMostJobsPerPayer);
    by_job_.add(task.payer * kMostJobsPerPayer + shared % jobs, index);
  }
  jobs_.clear();
  for_each_run(by_job_.sort(), [&](auto job) { jobs_.push_back(job); });
}

void PickBatch::run_job(std::span<const KeySort::Item> job) {
  Work left = 0;
  for (const KeySort::Item item : job)
    left += tasks_[item.value].allowance - tasks_[item.value].work;
  for (const KeySort::Item item : job) {
    Task& task = tasks_[item.value];
    const Work before = task.work;
    task.work += kWorkBesidesLineChecks;
    task.stage == Stage::InCrowd ? pick_in_its_crowd(task) : pick_on_corridor(task);
    left -= task.work - before;
    if (left <= 0) break;
  }
}

void PickBatch::pick_on_corridor(Task& task) const {
  task.pick = pick_corners(input_for(task), task.state, task.work);
  task.stage = task.pick.outcome == Pick::Outcome::NearCrowd ? Stage::InCrowd : Stage::Done;
}

void PickBatch::pick_in_its_crowd(Task& task) {
  CrowdLayout& crowd = *orders_.crowd_of(task.unit);
  const CrowdPick found =
      pick_in_crowd(input_for(task), crowd, orders_.current(task.unit), task.state, task.work);
  task.entered_crowd = found.entered;
  task.waits_for_crowd = crowd.is_busy();
  task.stage = found.corners ? Stage::Done : Stage::BackOnCorridor;
  if (found.corners) task.pick = leave_corridor(task.state, *found.corners);
}

}  // namespace tickmarch::sim
