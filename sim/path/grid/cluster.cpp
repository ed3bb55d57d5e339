#include "tickmarch/sim/path/grid/cluster.h"

#include <bit>

namespace tickmarch::sim::grid {

namespace {

constexpr bool same_cluster(Cell a, Cell b) {
  return ((a.x ^ b.x) | (a.y ^ b.y)) >> kClusterShift == 0;
}

}  // namespace

Cell Cluster::step_toward(Cell node, int index, const ClusterPortal& portal,
                          const NodeGrid& node_grid) const {
  if (uniform_factor != 0) return toward(node, portal.node());
  const int at = node_grid.index(node);
  const Cost here = cost_to(node, index, portal);
  for (unsigned moves = node_grid.moves(at); moves != 0; moves &= moves - 1) {
    const int step = std::countr_zero(moves);
    const Cell next = stepped(node, step);
    if (!same_cluster(node, next)) continue;
    const int factor = node_grid.factor(at + node_grid.index_step(step));
    if (cost_to(next, index, portal) + mean_step_cost(step, node_grid.factor(at), factor) == here) {
      return next;
    }
  }
  return node;
}

}  // namespace tickmarch::sim::grid
