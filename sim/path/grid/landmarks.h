// Lower bounds on the cost between gates, from each gate's cost to a few far-flung ones.
//
// A bound is valid as long as no edge is cheaper than the difference of the values at its ends.
// Building on a cell never breaks that. Opening one can, and is mended by lowering values outward
// from the change, which stops at once unless it made a real shortcut.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "tickmarch/sim/path/common/min_heap.h"
#include "tickmarch/sim/path/common/simd.h"
#include "tickmarch/sim/path/grid/portal_graph.h"
#include "tickmarch/sim/path/grid/regions.h"

namespace tickmarch::sim::grid {

inline constexpr int kLandmarkGroups = 4;
inline constexpr int kLandmarks = kLandmarkGroups * kLaneCount;  // in each region

// One place's cost to every landmark, scaled to fit.
struct alignas(64) Bearings {
  std::array<Lanes, kLandmarkGroups> groups;
};

// The range of the bearings of several places.
struct BearingRange {
  Bearings low, high;

  void include(const Bearings& bearings) {
    for (int i = 0; i < kLandmarkGroups; ++i) {
      low.groups[i] = lane_min(low.groups[i], bearings.groups[i]);
      high.groups[i] = lane_max(high.groups[i], bearings.groups[i]);
    }
  }
};

class Landmarks {
 public:
  Landmarks(const GateGraph& graph, const Regions& regions) : graph_(graph), regions_(regions) {}

  // False while bounds may be too high, after an edit.
  bool valid() const { return next_to_mend_ == to_mend_.size() && !half_written_; }
  Bearings at(Cell node) const;
  // On the cost between the gate and any place in the range.
  Cost lower_bound(GateId gate, const BearingRange& range) const {
    Lanes most{};
    for (int i = 0; i < kLandmarkGroups; ++i) {
      const Lanes here = bearings_[gate].groups[i];
      most = lane_max(most, lane_max(here - range.high.groups[i], range.low.groups[i] - here));
    }
    return static_cast<Cost>(largest_lane(most)) << shift_;
  }

  // How much nearer the goal is than the gate to the landmark that lies most squarely beyond it.
  // This is a weaker bound than lower_bound(), but a better guide: there is one way to go toward a
  // landmark, and many to go away from it.
  Cost lead(GateId gate, const Bearings& goal) const {
    Lanes most{};
    for (int i = 0; i < kLandmarkGroups; ++i) {
      const Lanes ahead = bearings_[gate].groups[i] - goal.groups[i];
      most = lane_max(most, lane_max(ahead, -ahead >> 1));
    }
    return static_cast<Cost>(largest_lane(most)) << shift_;
  }

  // The chunk was rebuilt. Enough of this makes the bounds slack, and starts a new survey.
  void forget(ChunkId chunk, bool connections_changed);
  bool done() const { return valid() && phase_ == Phase::Done; }
  // Only while the graph and the regions are up to date.
  Work step();

  std::size_t memory_bytes() const;

 private:
  enum class Phase : std::uint8_t { Choose, Seed, Measure, Write, Done };
  struct Candidate {
    int remoteness = -1;
    GateId gate = kNoGate;
  };

  Bearings farther(const Bearings& bearings, Cost by) const;
  void queue_for_mending(GateId gate);
  void lower(GateId gate, const Bearings& limit);
  Work mend();

  void begin_round();
  Work choose();
  Work seed();
  Work measure();
  Work write();

  const GateGraph& graph_;
  const Regions& regions_;
  std::vector<Bearings> bearings_;
  int shift_ = 0;

  std::vector<GateId> to_mend_;
  std::size_t next_to_mend_ = 0;
  std::vector<bool> queued_;
  std::uint32_t wear_ = 0;

  // A survey has one round a landmark, after round -1 has found where the map's far ends are.
  Phase phase_ = Phase::Choose;
  int round_ = -1;
  bool first_survey_ = true;
  bool half_written_ = false;
  std::uint32_t cursor_ = 0;
  std::vector<Candidate> candidates_;  // by region
  std::vector<Cost> costs_;
  MinHeap open_;
};

}  // namespace tickmarch::sim::grid
