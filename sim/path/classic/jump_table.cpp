#include "tickmarch/sim/path/classic/jump_table.h"

namespace tickmarch::sim::grid {
namespace {

constexpr unsigned bit(int step) { return 1U << step; }
constexpr int clockwise(int straight) { return (straight + 1) % 4; }
constexpr int anticlockwise(int straight) { return (straight + 3) % 4; }

}  // namespace

JumpTable::JumpTable(const StaticGraph& graph)
    : graph_(graph), uniform_(graph.node_grid().size()), lengths_(graph.node_grid().size()) {
  const IndexedNodeGrid& node_grid = graph.node_grid();
  // The pruning rules are those of strict diagonals. Under the others, no ground counts as uniform.
  for (int node = 0; node < node_grid.size() && graph.diagonals() == Diagonals::Strict; ++node) {
    bool uniform = node_grid.factor(node) != 0;
    for (int step = 0; step < 8 && uniform; ++step) {
      const int beside = node_grid.factor(node + node_grid.index_step(step));
      uniform = beside == 0 || beside == node_grid.factor(node);
    }
    uniform_[node] = uniform ? 1 : 0;
  }
  for (int step = 0; step < 8; ++step) {
    // Each jump is one longer than the next node's, so visit the nodes against the step.
    const int stride = node_grid.index_step(step);
    for (int i = 0; i < node_grid.size(); ++i) {
      const int node = stride < 0 ? i : node_grid.size() - 1 - i;
      if ((graph.moves(node) & bit(step)) == 0) continue;
      const int rest = length(node + stride, step);
      const bool stops = stops_at(node + stride, step) || std::abs(rest) == INT8_MAX;
      lengths_[node][step] = static_cast<std::int8_t>(stops ? 1 : rest + (rest > 0 ? 1 : -1));
    }
  }
}

bool JumpTable::stops_at(int node, int step) const {
  if (uniform_[node] == 0) return true;
  if (step < 4) return (successors(node, step) & ~bit(step)) != 0;
  return length(node, step - 4) > 0 || length(node, clockwise(step - 4)) > 0;
}

unsigned JumpTable::successors(int node, int step) const {
  const IndexedNodeGrid& node_grid = graph_.node_grid();
  const bool uniform = uniform_[node] != 0;
  unsigned steps = bit(step);
  if (step >= 4) {
    steps |= bit(step - 4) | bit(clockwise(step - 4));
    if (!uniform) steps |= bit(4 + clockwise(step - 4)) | bit(4 + anticlockwise(step - 4));
    return steps & graph_.moves(node);
  }
  // Forced neighbours. A turn to the side is needed only if the previous node could not have
  // stepped there diagonally for less.
  const unsigned before = graph_.moves(node - node_grid.index_step(step));
  for (const int side : {clockwise(step), anticlockwise(step)}) {
    const int slant = 4 + (side == clockwise(step) ? step : side);
    const int there = node_grid.factor(node + node_grid.index_step(side));
    const bool cut = (before & bit(slant)) != 0 &&
                     (kDiagonal - kStraight) * there < kStraight * node_grid.factor(node);
    if (!cut) steps |= bit(side);
    if (!cut || !uniform) steps |= bit(slant);
  }
  return steps & graph_.moves(node);
}

}  // namespace tickmarch::sim::grid
