// Jump point pruning (Harabor and Grastien), with the jumps worked out beforehand.
//
// On even ground many paths cost the same, and only the one that takes its diagonal steps first
// needs to be followed. It can turn only at a few nodes, so a search jumps from one to the next.
// Where factors differ that does not hold, so a jump stops there and every way on is tried.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "tickmarch/sim/path/classic/static_graph.h"

namespace tickmarch::sim::grid {

class JumpTable {
 public:
  explicit JumpTable(const StaticGraph& graph);

  // The steps to the next node where a path may turn; or, negated, those that are free before a
  // wall with no such node.
  int length(int node, int step) const { return lengths_[node][step]; }
  // A bit for each step that is worth taking from a node that was entered by `step`.
  unsigned successors(int node, int step) const;

  std::size_t memory_bytes() const { return lengths_.size() * (sizeof lengths_[0] + 1); }

 private:
  bool stops_at(int node, int step) const;

  const StaticGraph& graph_;
  std::vector<std::uint8_t> uniform_;  // the open nodes round it all have its factor
  std::vector<std::array<std::int8_t, 8>> lengths_;
};

}  // namespace tickmarch::sim::grid
