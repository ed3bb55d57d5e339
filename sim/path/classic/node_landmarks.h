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
  explicit NodeLandmarks(const StaticGraph& graph);

  // May be negative.
  int lower_bound(int from, int to) const {
    Int16x8 most{};
    for (int i = 0; i < groups_; ++i) {
      const Int16x8 apart = costs_[from * groups_ + i] - costs_[to * groups_ + i];
      most = simd_max(most, simd_max(apart, -apart));
    }
    const int rounding = (1 << shift_) - 1;
    return (horizontal_max(most) << shift_) - rounding +
           kHalfStep * (node_grid_.factor(to) - node_grid_.factor(from));
  }
  void prefetch(int node) const { __builtin_prefetch(costs_.data() + node * groups_); }

  std::size_t memory_bytes() const { return costs_.size() * sizeof(Int16x8); }

 private:
  static constexpr int kHalfStep = kStraight / 2;

  static void measure(const StaticGraph& graph, const std::vector<int>& sources,
                      std::vector<Cost>& costs);

  const NodeGrid& node_grid_;
  int groups_;
  int shift_ = 0;
  std::vector<Int16x8> costs_;  // [node][group]
};

}  // namespace tickmarch::sim::grid
