#include "tickmarch/sim/path/grid/guess.h"

#include <array>

namespace tickmarch::sim::grid {
namespace {

constexpr Coord kMaxDirectDistance = 128 * kCell;
constexpr Coord kFarEnough = 3 * kCell;
constexpr int kStepsAhead = 8;

// Picks the portal that seems to lead toward a goal.
class ExitChooser {
 public:
  ExitChooser(const Hierarchy& hierarchy, Cell goal)
      : hierarchy_(hierarchy),
        graph_(hierarchy.graph()),
        goal_(goal),
        distances_(hierarchy.landmarks().at(goal)) {}

  // The most promising portal of the node's cluster, other than `entered_by`.
  PortalId exit_from(Cell node, PortalId entered_by) const {
    if (graph_.cluster_of(node) == graph_.cluster_of(goal_)) {
      if (const PortalId beyond = portal_beyond_goal(node); beyond != kNoPortal) return beyond;
    }
    PortalId best = kNoPortal;
    std::uint64_t least = UINT64_MAX;
    graph_.for_portals_from(node, [&](PortalId id, Cost cost) {
      const ClusterPortal& portal = graph_.portal(id);
      if (id == entered_by || portal.partner == kNoPortal || portal.kind == PortalKind::LinkExit)
        return;
      const Cost rest = hierarchy_.landmarks().progress_estimate(id, distances_);
      const Cost direct = octile(portal.node(), goal_) * hierarchy_.obstacles().least_factor();
      const std::uint64_t estimate = cost + std::uint64_t{std::max(rest, direct / 2)} * 9 / 8;
      if (estimate < least) {
        least = estimate;
        best = id;
      }
    });
    return best;
  }

 private:
  // In the goal's own cluster the portals serve as landmarks: this picks the one that the goal is
  // most nearly on the way to.
  PortalId portal_beyond_goal(Cell node) const {
    PortalId best = kNoPortal;
    Cost most = 0;
    graph_.for_portals_from(node, [&](PortalId id, Cost cost) {
      const Cost rest = graph_.cost_to(goal_, id);
      if (cost <= rest + most) return;
      most = cost - rest;
      best = id;
    });
    return best;
  }

  const Hierarchy& hierarchy_;
  const PortalGraph& graph_;
  Cell goal_;
  Distances distances_;
};

}  // namespace

Vec2 guess(const GridProfile& profile, Vec2 from, Vec2 goal) {
  const NodeGrid& node_grid = profile.hierarchy->node_grid();
  const PortalGraph& graph = profile.hierarchy->graph();
  const GridCollider collider = profile.collider.with_tolerance();
  Work work = 0;
  if (within(from, goal, kMaxDirectDistance) && collider.can_walk(from, goal, work)) return goal;
  const EntryNode start = entry_node(profile, from, work);
  if (start.region == 0) return from;
  if (!start.walkable) return node_grid.position(start.node);
  const EntryNode end = entry_node(profile, goal, work);

  const ExitChooser chooser(*profile.hierarchy, end.node);
  std::array<Cell, kStepsAhead + 1> ahead{start.node};
  int steps = 0;
  for (PortalId entered_by = kNoPortal; steps < kStepsAhead;) {
    const PortalId exit = chooser.exit_from(ahead[steps], entered_by);
    if (exit == kNoPortal) break;
    const ClusterPortal& portal = graph.portal(exit);
    const Vec2 target = node_grid.position(portal.node());
    if (!within(from, target, kStepsAhead * kCell) && collider.can_walk(from, target, work)) {
      return target;
    }
    const Cluster& cluster = graph.cluster_at(portal.node());
    while (steps < kStepsAhead && ahead[steps] != portal.node()) {
      const auto index = static_cast<int>(exit - cluster.first_portal);
      ahead[steps + 1] = cluster.step_toward(ahead[steps], index, portal, node_grid);
      ++steps;
    }
    if (steps == kStepsAhead || portal.kind != PortalKind::Border || portal.partner == kNoPortal)
      break;
    entered_by = portal.partner;
    // Until a repair ends, a portal's partner may be one that has moved.
    if (octile(portal.node(), graph.portal(entered_by).node()) != kStraight) break;
    ahead[++steps] = graph.portal(entered_by).node();
  }
  // Take the last node that is in a straight line, unless the path doubles back and an earlier one
  // is farther away.
  Vec2 best = from;
  for (; steps >= 0 && within(from, best, kFarEnough); --steps) {
    const Vec2 at = node_grid.position(ahead[steps]);
    if (length_squared(at - from) > length_squared(best - from) &&
        collider.can_walk(from, at, work)) {
      best = at;
    }
  }
  return best;
}

}  // namespace tickmarch::sim::grid
