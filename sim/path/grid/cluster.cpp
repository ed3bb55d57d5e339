#include "tickmarch/sim/path/grid/cluster.h"

namespace tickmarch::sim::grid {

int Cluster::step_toward(Cell node, int heading, int index, const ClusterPortal& portal,
                         const NodeGrid& node_grid) const {
  if (uniform_factor != 0) {
    const Cell next = toward(node, portal.node());
    constexpr std::array<int, 9> kStepByOffset = {6, 3, 7, 2, kNoStep, 0, 5, 1, 4};
    return kStepByOffset[3 * (next.y - node.y + 1) + next.x - node.x + 1];
  }
  const Neighbourhood around = node_grid.around(node);
  const Cost here = cost_to(node, index, portal);
  const auto leads_on = [&](int step) {
    const Cell next = stepped(node, step);
    const bool leaves_cluster = ((node.x ^ next.x) | (node.y ^ next.y)) >> kClusterShift != 0;
    if (leaves_cluster) return false;
    const Cost cost = mean_step_cost(step, around.factor(), around.factor(step));
    return cost_to(next, index, portal) + cost == here && around.allows(step);
  };
  if (heading != kNoStep && leads_on(heading)) return heading;
  for (int step = 0; step < 8; ++step) {
    if (leads_on(step)) return step;
  }
  return kNoStep;
}

}  // namespace tickmarch::sim::grid
