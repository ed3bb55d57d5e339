#include "tickmarch/sim/path/grid/cluster.h"

#include <bit>

namespace tickmarch::sim::grid {

Cell Cluster::step_toward(Cell node, int index, const ClusterPortal& portal,
                          const NodeGrid& node_grid) const {
  if (uniform_factor != 0) return toward(node, portal.node());
  const int at = node_grid.index(node);
  const Cost here = cost_to(node, index, portal);
  for (unsigned moves = node_grid.moves(at); moves != 0; moves &= moves - 1) {
    const int step = std::countr_zero(moves);
    const Cell next = stepped(node, step);
    const bool leaves_cluster = ((node.x ^ next.x) | (node.y ^ next.y)) >> kClusterShift != 0;
    if (leaves_cluster) continue;
    const int factor = node_grid.factor(at + node_grid.index_step(step));
    if (cost_to(next, index, portal) + mean_step_cost(step, node_grid.factor(at), factor) == here) {
      return next;
    }
  }
  return node;
}

}  // namespace tickmarch::sim::grid
