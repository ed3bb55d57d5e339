// Precomputed jump distances for jump point search, as in JPS+.
//
// On uniform ground many paths cost the same, and only the one that takes its diagonal steps first
// needs to be followed. That path can turn at only a few nodes, the jump points. Where cost factors
// differ this does not hold, so a jump also stops there and more directions are tried.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "tickmarch/sim/path/classic/static_graph.h"

namespace tickmarch::sim::grid {

class JumpTable {
 public:
  explicit JumpTable(const StaticGraph& graph);

  // If positive, the number of steps to the next jump point. Otherwise there is none that way, and
  // this is minus the number of free steps before a wall.
  int length(int node, int step) const { return lengths_[node][step]; }
  // A bit for each step that is worth taking from a node that was entered by `step`.
  unsigned successors(int node, int step) const;

  std::size_t memory_bytes() const { return lengths_.size() * (sizeof lengths_[0] + 1); }

 private:
  bool stops_at(int node, int step) const;

  const StaticGraph& graph_;
  std::vector<std::uint8_t> uniform_;  // 1 if the node's open neighbours all have its factor
  std::vector<std::array<std::int8_t, 8>> lengths_;
};

}  // namespace tickmarch::sim::grid
