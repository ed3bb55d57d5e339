// Lower bounds on the cost between gates, from each gate's cost to a few far-flung ones.
//
// A bound is valid as long as no edge is cheaper than the difference of the values at its ends.
// Building on a cell never breaks that. Opening one can, and is mended by lowering values outward
// from the change, which stops at once unless it made a real shortcut.
#pragma once

#include <cstdint>
#include <vector>

#include "tickmarch/sim/path/common/landmark_distances.h"
#include "tickmarch/sim/path/common/min_heap.h"
#include "tickmarch/sim/path/grid/portal_graph.h"
#include "tickmarch/sim/path/grid/regions.h"

namespace tickmarch::sim::grid {

inline constexpr int kLandmarkGroups = 4;
using Distances = LandmarkDistances<kLandmarkGroups>;
using DistanceRange = LandmarkRange<kLandmarkGroups>;

class GridLandmarks {
 public:
  GridLandmarks(const PortalGraph& graph, const GridRegions& regions)
      : graph_(graph), regions_(regions) {}

  // False while bounds may be too high, after an edit.
  bool valid() const { return next_to_repair_ == to_repair_.size() && !half_written_; }
  Distances at(Cell node) const;
  // On the cost between the gate and any place in the range.
  Cost lower_bound(PortalId portal, const DistanceRange& range) const {
    return static_cast<Cost>(range.lower_bound(distances_[portal])) << shift_;
  }

  // How much nearer the goal is than the gate to the landmark that lies most squarely beyond it.
  // This is a weaker bound than lower_bound(), but a better guide: there is one way to go toward a
  // landmark, and many to go away from it.
  Cost progress_estimate(PortalId portal, const Distances& goal) const {
    Int16x8 most{};
    for (int i = 0; i < kLandmarkGroups; ++i) {
      const Int16x8 ahead = distances_[portal].groups[i] - goal.groups[i];
      most = simd_max(most, simd_max(ahead, -ahead >> 1));
    }
    return static_cast<Cost>(horizontal_max(most)) << shift_;
  }

  // The chunk was rebuilt. Enough of this makes the bounds slack, and starts a new survey.
  void on_cluster_rebuilt(ClusterId cluster, bool connections_changed);
  bool done() const { return valid() && phase_ == Phase::Done; }
  // Only while the graph and the regions are up to date.
  Work step();

  std::size_t memory_bytes() const;

 private:
  enum class Phase : std::uint8_t { Choose, Seed, Measure, Write, Done };
  struct Candidate {
    int remoteness = -1;
    PortalId portal = kNoPortal;
  };

  Distances farther(const Distances& distances, Cost by) const;
  void queue_for_repair(PortalId portal);
  void lower(PortalId portal, const Distances& limit);
  Work repair();

  void begin_round();
  Work choose();
  Work seed();
  Work measure();
  Work write();

  const PortalGraph& graph_;
  const GridRegions& regions_;
  std::vector<Distances> distances_;
  int shift_ = 0;

  std::vector<PortalId> to_repair_;
  std::size_t next_to_repair_ = 0;
  std::vector<bool> queued_;
  std::uint32_t staleness_ = 0;

  // A survey has one round a landmark, after round -1 has found where the map's far ends are.
  Phase phase_ = Phase::Choose;
  int round_ = -1;
  bool first_build_ = true;
  bool half_written_ = false;
  std::uint32_t cursor_ = 0;
  std::vector<Candidate> candidates_;  // by region
  std::vector<Cost> costs_;
  MinHeap open_;
};

}  // namespace tickmarch::sim::grid
