// The ALT heuristic for the portal graph: each portal's distance from 32 landmarks in its region.
// common/landmark_distances.h explains the bound.
//
// The bound holds as long as no edge costs less than the difference between the distances at its
// ends. Blocking a cell never breaks that. Opening one can, and is repaired by lowering distances
// outward from the change, which soon stops unless the edit made a real shortcut. Edits also loosen
// the bound, so after many of them the landmarks are chosen and measured again.
#pragma once

#include <cstdint>
#include <utility>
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
      : graph_(&graph), regions_(&regions) {}
  // A copy for copies of those.
  GridLandmarks(GridLandmarks other, const PortalGraph& graph, const GridRegions& regions)
      : GridLandmarks(std::move(other)) {
    graph_ = &graph;
    regions_ = &regions;
  }

  // False after an edit, for as long as lower_bounds() may overestimate.
  bool valid() const { return next_to_repair_ == to_repair_.size() && !half_written_; }
  // The distances of an open node, by way of its cluster's portals.
  Distances at(Cell node) const;
  const Distances& of_portal(PortalId portal) const { return distances_[portal]; }
  // For a batch of portals, a lower bound on the cost between each and every place in the range.
  Uint32x4 lower_bounds(PortalId first, const DistanceRange& range) const {
    return range.lower_bounds(&distances_[first]) << shift_;
  }

  // The most by which one place is nearer to a landmark than another is.
  Cost nearer_by(const Distances& one, const Distances& other) const {
    return static_cast<Cost>(other.excess_over(one)) << shift_;
  }

  // Like lower_bounds(), but landmarks behind the portal count only half. That is a weaker bound
  // but a better guide for greedy steps: few directions lead toward a landmark beyond the goal, and
  // many lead away from one behind.
  Cost progress_estimate(PortalId portal, const Distances& goal) const {
    const Distances& own = distances_[portal];
    Int16x8 most{};
    for (int i = 0; i < kLandmarkGroups; ++i) {
      const Int16x8 ahead = own.groups[i] - goal.groups[i];
      most = simd_max(most, simd_max(ahead, -ahead >> 1));
    }
    return static_cast<Cost>(horizontal_max(most)) << shift_;
  }

  // Queues the cluster's portals for repair, and starts a full rebuild if enough has changed.
  void on_cluster_rebuilt(ClusterId cluster, bool connections_changed);
  bool done() const { return valid() && phase_ == Phase::Done; }
  // Does a little of the repair or rebuild. The graph and the regions must be up to date.
  Work step();
  // Once done().
  void share();

  std::size_t memory_bytes() const;

  static void fields(auto& self, auto& archive) {
    archive(self.distances_, self.to_repair_, self.next_to_repair_, self.queued_, self.staleness_,
            self.phase_, self.round_, self.half_written_, self.cursor_);
    if (self.phase_ != Phase::Done) archive(self.candidates_, self.costs_, self.open_);
  }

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

  const PortalGraph* graph_;
  const GridRegions* regions_;
  PortalTable<Distances> distances_{0, Distances::unknown()};
  int shift_ = 0;  // a stored distance is a Cost shifted right by this

  std::vector<PortalId> to_repair_;
  std::size_t next_to_repair_ = 0;
  std::vector<bool> queued_;
  std::uint32_t staleness_ = 0;

  // A rebuild has one round for each landmark: choose it, run Dijkstra's algorithm from it, and
  // write the distances. Round -1 comes first, and only finds the far ends of each region.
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
