#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "tickmarch/sim/path/atlas.h"

namespace tickmarch::sim {

struct GraphEdit {
  NavGraphId chart = 0;
  maps::Edit edit;
};

// Owns the navigator and is all that changes it. Edits wait here while searches are under way.
// What was done is logged, and that log is the navigator's saved form.
class NavGraphs {
 public:
  explicit NavGraphs(std::vector<std::unique_ptr<Navigator>> charts) : atlas_(std::move(charts)) {}

  const Atlas& navigator() const { return atlas_; }

  void edit(const GraphEdit& edit);
  bool up_to_date() const { return repaired_count_ == edits_.size(); }
  // Part of the way through a repair, when no search may run.
  bool torn() const { return repaired_count_ != applied_count_; }

  // Neither may be called while a search is under way.
  Work repair(Work budget);
  // Work that only makes searches faster or better.
  Work improve(Work budget);

  // The edits that searches have come to see since the last call.
  std::span<const GraphEdit> take_repaired();

  static void fields(auto& self, auto& archive) {
    archive(self.edits_hash_, self.applied_count_, self.repaired_count_, self.reported_count_);
    if constexpr (std::remove_cvref_t<decltype(archive)>::kWholeState) {
      archive(self.edits_, self.log_);
    }
  }
  // Repeats the log on a new navigator, after the fields were loaded.
  void restore();

 private:
  struct RepairLogEntry {
    std::uint64_t edit_count;  // that had been applied
    Work work;
  };

  Work work_on_graph(Work budget);

  Atlas atlas_;
  std::vector<GraphEdit> edits_;
  std::uint64_t edits_hash_ = 0;
  std::uint64_t applied_count_ = 0, repaired_count_ = 0, reported_count_ = 0;
  std::vector<RepairLogEntry> log_;
};

}  // namespace tickmarch::sim
