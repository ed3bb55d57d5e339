#include "tickmarch/sim/queue/nav_graphs.h"

#include <algorithm>
#include <utility>

#include "tickmarch/sim/base/archive.h"

namespace tickmarch::sim {

void NavGraphs::edit(const GraphEdit& edit) {
  edits_.push_back(edit);
  edits_hash_ = hash_bytes(&edit, sizeof edit, edits_hash_);
}

Work NavGraphs::work_on_graph(Work budget) {
  const Work spent = atlas_.repair(budget);
  if (log_.empty() || log_.back().edit_count != applied_count_) log_.push_back({applied_count_, 0});
  log_.back().work += spent;
  return spent;
}

Work NavGraphs::repair(Work budget) {
  Work spent = 0;
  // Later edits wait for the next repair, so that a stream of them cannot put this one off.
  if (!torn()) {
    while (applied_count_ < edits_.size() && spent < budget) {
      const auto& [chart, edit] = edits_[applied_count_++];
      atlas_.edit(chart, edit);
      spent += Work{edit.cells.high.x - edit.cells.low.x + 1} *
               (edit.cells.high.y - edit.cells.low.y + 1);
    }
  }
  // In small slices, since the navigator would go on to its improvements.
  constexpr Work kSlice = 1000;
  while (!atlas_.ready() && spent < budget) {
    spent += work_on_graph(std::min(kSlice, budget - spent));
  }
  if (atlas_.ready()) repaired_count_ = applied_count_;
  return spent;
}

Work NavGraphs::improve(Work budget) { return atlas_.settled() ? 0 : work_on_graph(budget); }

std::span<const GraphEdit> NavGraphs::take_repaired() {
  const std::uint64_t first = std::exchange(reported_count_, repaired_count_);
  return std::span(edits_).subspan(first, repaired_count_ - first);
}

void NavGraphs::restore() {
  std::uint64_t applied = 0;
  const auto apply_up_to = [&](std::uint64_t count) {
    for (; applied < count; ++applied) atlas_.edit(edits_[applied].chart, edits_[applied].edit);
  };
  for (const RepairLogEntry& spell : log_) {
    apply_up_to(spell.edit_count);
    atlas_.repair(std::max<Work>(spell.work, 1));
  }
  apply_up_to(applied_count_);
}

}  // namespace tickmarch::sim
