// Lower bounds on the cost between any two nodes of a fixed grid, for the exact search.
#pragma once

#include <vector>

#include "tickmarch/sim/path/classic/static_graph.h"
#include "tickmarch/sim/path/common/simd.h"

namespace tickmarch::sim::grid {

// A step costs more into dear ground than out of it, yet one table serves both ways: it holds
// costs with that difference taken out, and lower_bound() puts it back from the two ends' factors.
class NodeLandmarks {
 public:
  explicit NodeLandmarks(const NodeGraph& graph);

  // May be negative.
  int lower_bound(int from, int to) const {
    Lanes most{};
    for (int i = 0; i < groups_; ++i) {
      const Lanes apart = costs_[from * groups_ + i] - costs_[to * groups_ + i];
      most = lane_max(most, lane_max(apart, -apart));
    }
    const int rounding = (1 << shift_) - 1;
    return (largest_lane(most) << shift_) - rounding +
           kHalfStep * (lattice_.factor(to) - lattice_.factor(from));
  }
  void prefetch(int node) const { __builtin_prefetch(costs_.data() + node * groups_); }

  std::size_t memory_bytes() const { return costs_.size() * sizeof(Lanes); }

 private:
  static constexpr int kHalfStep = kStraight / 2;

  static void measure(const NodeGraph& graph, const std::vector<int>& sources,
                      std::vector<Cost>& costs);

  const Lattice& lattice_;
  int groups_;
  int shift_ = 0;
  std::vector<Lanes> costs_;  // [node][group]
};

}  // namespace tickmarch::sim::grid
