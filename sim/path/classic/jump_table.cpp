#include "tickmarch/sim/path/classic/jump_table.h"

namespace tickmarch::sim::grid {
namespace {

constexpr unsigned bit(int step) { return 1U << step; }
constexpr int clockwise(int straight) { return (straight + 1) % 4; }
constexpr int anticlockwise(int straight) { return (straight + 3) % 4; }

}  // namespace

Jumps::Jumps(const NodeGraph& graph)
    : graph_(graph), even_(graph.lattice().size()), lengths_(graph.lattice().size()) {
  const Lattice& lattice = graph.lattice();
  // The pruning rules are those of strict diagonals. Under the others, no ground counts as even.
  for (int node = 0; node < lattice.size() && graph.diagonals() == Diagonals::Strict; ++node) {
    bool even = lattice.factor(node) != 0;
    for (int step = 0; step < 8 && even; ++step) {
      const int beside = lattice.factor(node + lattice.index_step(step));
      even = beside == 0 || beside == lattice.factor(node);
    }
    even_[node] = even ? 1 : 0;
  }
  // Each jump is one longer than the next node's, so that one is found first.
  for (int step = 0; step < 8; ++step) {
    const int stride = lattice.index_step(step);
    for (int i = 0; i < lattice.size(); ++i) {
      const int node = stride < 0 ? i : lattice.size() - 1 - i;
      if ((graph.moves(node) & bit(step)) == 0) continue;
      const int rest = length(node + stride, step);
      const bool stops = stops_at(node + stride, step) || std::abs(rest) == INT8_MAX;
      lengths_[node][step] = static_cast<std::int8_t>(stops ? 1 : rest + (rest > 0 ? 1 : -1));
    }
  }
}

bool Jumps::stops_at(int node, int step) const {
  if (even_[node] == 0) return true;
  if (step < 4) return (onward(node, step) & ~bit(step)) != 0;
  return length(node, step - 4) > 0 || length(node, clockwise(step - 4)) > 0;
}

unsigned Jumps::onward(int node, int step) const {
  const Lattice& lattice = graph_.lattice();
  const bool even = even_[node] != 0;
  unsigned steps = bit(step);
  if (step >= 4) {
    steps |= bit(step - 4) | bit(clockwise(step - 4));
    if (!even) steps |= bit(4 + clockwise(step - 4)) | bit(4 + anticlockwise(step - 4));
    return steps & graph_.moves(node);
  }
  // A turn to the side is needless if the node before could have stepped there for less.
  const unsigned before = graph_.moves(node - lattice.index_step(step));
  for (const int side : {clockwise(step), anticlockwise(step)}) {
    const int slant = 4 + (side == clockwise(step) ? step : side);
    const int there = lattice.factor(node + lattice.index_step(side));
    const bool cut = (before & bit(slant)) != 0 &&
                     (kDiagonal - kStraight) * there < kStraight * lattice.factor(node);
    if (!cut) steps |= bit(side);
    if (!cut || !even) steps |= bit(slant);
  }
  return steps & graph_.moves(node);
}

}  // namespace tickmarch::sim::grid
