#include "tickmarch/sim/path/grid/grid_profile.h"

#include <algorithm>
#include <array>

#include "tickmarch/sim/base/prefetch.h"

namespace tickmarch::sim::grid {
namespace {

// Finds the open node nearest to a point, looking through rings of clusters around it. A cluster is
// skipped unless it holds a wanted region and could beat the best node so far.
class NearestNode {
 public:
  // The wanted regions are those that `from` reaches, or all if it is 0.
  NearestNode(const Hierarchy& hierarchy, Vec2 point, RegionId from)
      : hierarchy_(hierarchy), point_(point), from_(from) {}

  EntryNode find(Work& work) {
    const PortalGraph& graph = hierarchy_.graph();
    for_rings(
        {cell_of(point_).x >> kClusterShift, cell_of(point_).y >> kClusterShift},
        {graph.clusters_across() - 1, graph.clusters_down() - 1},
        [&](int ring) { return squared((ring - 1) * kClusterSide * kCell) < least_; },
        [&](Cell cluster_at) { visit(cluster_at); });
    work += looks_ / 2;
    return best_;
  }

 private:
  bool wanted(RegionId region) const {
    return from_ == 0 ? region != 0 : hierarchy_.regions().reaches(from_, region);
  }

  void visit(Cell cluster_at) {
    ++looks_;
    const Cell origin{cluster_at.x * kClusterSide, cluster_at.y * kClusterSide};
    const Vec2 off = point_ - hierarchy_.node_grid().position(origin);
    constexpr Coord kLast = (kClusterSide - 1) * kCell;
    const Vec2 closest{std::clamp(off.x, 0, kLast), std::clamp(off.y, 0, kLast)};
    if (length_squared(off - closest) >= least_) return;

    const ClusterId id = hierarchy_.graph().cluster_of(origin);
    const Cluster& cluster = hierarchy_.graph().cluster(id);
    for (int component = 1; component <= cluster.component_count; ++component, ++looks_) {
      const RegionId region = hierarchy_.regions().of_component(id, component);
      if (!wanted(region)) continue;
      for (int y = 0; y < kClusterSide; ++y) {
        const std::int64_t down = squared(off.y - y * kCell);
        if (down + squared(off.x - closest.x) >= least_) continue;
        looks_ += 4;
        for (int x = 0; x < kClusterSide; ++x) {
          const std::int64_t apart = down + squared(off.x - x * kCell);
          if (apart >= least_ || cluster.component_at(y * kClusterSide + x) != component) continue;
          least_ = apart;
          best_ = {{origin.x + x, origin.y + y}, region};
        }
      }
    }
  }

  const Hierarchy& hierarchy_;
  Vec2 point_;
  RegionId from_;
  Work looks_ = 0;
  std::int64_t least_ = INT64_MAX;
  EntryNode best_;
};

// A unit that is narrower than its footprint can stand a little nearer to the goal than the node
// is.
Vec2 nudged_toward(const GridProfile& profile, const EntryNode& entry, Vec2 goal, Work& work) {
  const NodeGrid& node_grid = profile.hierarchy->node_grid();
  const Vec2 node = node_grid.position(entry.node), off = goal - node;
  const auto limited = [&](Coord limit) {
    return Vec2{std::clamp(off.x, -limit, limit), std::clamp(off.y, -limit, limit)};
  };
  const Vec2 sure = limited(node_grid.footprint().width * kCell / 2 - profile.collider.radius());
  const Vec2 most = limited(kCell / 2 - 1);
  Vec2 best = node;
  for (const Vec2 nudge : {Vec2{sure.x, most.y}, Vec2{most.x, sure.y}, sure}) {
    if (length_squared(off - nudge) < length_squared(goal - best) &&
        profile.collider.can_walk(node, node + nudge, work)) {
      best = node + nudge;
    }
  }
  return best;
}

// Asks for the tables of the node at a point, which are seldom in the cache, before they are
// needed.
void prefetch_node(const Hierarchy& hierarchy, Vec2 point) {
  const Cell node = cell_of(point);
  if (!hierarchy.node_grid().contains(node)) return;
  const Cluster& cluster = hierarchy.graph().cluster_at(node);
  if (cluster.node_costs.empty()) return;
  prefetch(&cluster.components[local_index(node)]);
  prefetch(&cluster.node_costs[local_index(node) * cluster.portal_count]);
}

struct RoughGoal {
  Cell node;
  Distances distances;
};

// From afar, any portal that is connected to the goal will do for it, and is much cheaper to look
// up.
RoughGoal rough_goal(const GridProfile& profile, Vec2 from, Vec2 goal, Work& work) {
  constexpr Coord kFar = 6 * kClusterSide * kCell;
  const Hierarchy& hierarchy = *profile.hierarchy;
  if (const Cell cell = cell_of(goal);
      !within(from, goal, kFar) && hierarchy.node_grid().contains(cell)) {
    const Cluster& cluster = hierarchy.graph().cluster_at(cell);
    if (cluster.component_count == 1 && cluster.portal_count != 0) {
      return {cell, hierarchy.landmarks().of_portal(cluster.first_portal)};
    }
  }
  const Cell node = entry_node(profile, goal, work).node;
  return {node, hierarchy.landmarks().at(node)};
}

// In the goal's own cluster the portals serve as landmarks: this picks the one that the goal is
// most nearly on the way to.
PortalId portal_beyond_goal(const PortalGraph& graph, Cell node, Cell goal) {
  PortalId best = kNoPortal;
  Cost most = 0;
  graph.for_portals_from(node, [&](PortalId id, Cost cost) {
    const Cost rest = graph.cost_to(goal, id);
    if (cost <= rest + most) return;
    most = cost - rest;
    best = id;
  });
  return best;
}

// The portal of the node's cluster, other than `entered_by`, that seems to lead toward the goal.
PortalId choose_exit(const Hierarchy& hierarchy, Cell node, PortalId entered_by, Cell goal,
                     const Distances& goal_distances) {
  const PortalGraph& graph = hierarchy.graph();
  if (graph.cluster_of(node) == graph.cluster_of(goal)) {
    if (const PortalId beyond = portal_beyond_goal(graph, node, goal); beyond != kNoPortal)
      return beyond;
  }
  PortalId best = kNoPortal;
  std::uint64_t least = UINT64_MAX;
  graph.for_portals_from(node, [&](PortalId id, Cost cost) {
    const ClusterPortal& portal = graph.portal(id);
    if (id == entered_by || portal.partner == kNoPortal || portal.kind == PortalKind::LinkExit)
      return;
    const Cost rest = hierarchy.landmarks().progress_estimate(id, goal_distances);
    const Cost direct = octile(portal.node(), goal) * hierarchy.obstacles().least_factor();
    const std::uint64_t estimate = cost + std::uint64_t{std::max(rest, direct / 2)} * 9 / 8;
    if (estimate < least) {
      least = estimate;
      best = id;
    }
  });
  return best;
}

}  // namespace

EntryNode adjacent_entry_node(const GridProfile& profile, Vec2 point, Work& work) {
  const NodeGrid& node_grid = profile.hierarchy->node_grid();
  for (const Cell node : node_grid.nodes_around(point)) {
    work += 2;
    const RegionId region =
        node_grid.contains(node) ? profile.hierarchy->regions().of_node(node) : 0;
    if (region != 0 &&
        profile.collider.with_tolerance().can_walk(point, node_grid.position(node), work)) {
      return {node, region, true};
    }
  }
  return {};
}

EntryNode entry_node(const GridProfile& profile, Vec2 point, Work& work) {
  const EntryNode beside = adjacent_entry_node(profile, point, work);
  if (beside.walkable || profile.hierarchy->regions().count() == 0) return beside;
  return NearestNode(*profile.hierarchy, point, 0).find(work);
}

Vec2 nearest_reachable(const GridProfile& profile, Vec2 from, Vec2 goal, Work& work) {
  prefetch_node(*profile.hierarchy, from);
  prefetch_node(*profile.hierarchy, goal);
  const RegionId home = entry_node(profile, from, work).region;
  if (home == 0) return from;
  if (profile.hierarchy->regions().reaches(home, adjacent_entry_node(profile, goal, work).region) &&
      profile.collider.fits(goal, work)) {
    return goal;
  }
  const EntryNode nearest = NearestNode(*profile.hierarchy, goal, home).find(work);
  return nudged_toward(profile, nearest, goal, work);
}

Vec2 guess(const GridProfile& profile, Vec2 from, Vec2 goal) {
  constexpr Coord kMaxDirectDistance = 128 * kCell;
  constexpr Coord kFarEnough = 3 * kCell;
  constexpr int kStepsAhead = 8;
  const NodeGrid& node_grid = profile.hierarchy->node_grid();
  const PortalGraph& graph = profile.hierarchy->graph();
  const GridCollider collider = profile.collider.with_tolerance();
  Work work = 0;
  prefetch_node(*profile.hierarchy, from);
  if (within(from, goal, kMaxDirectDistance) && collider.can_walk(from, goal, work)) return goal;
  const EntryNode start = entry_node(profile, from, work);
  if (start.region == 0) return from;
  if (!start.walkable) return node_grid.position(start.node);
  const RoughGoal end = rough_goal(profile, from, goal, work);

  std::array<Cell, kStepsAhead + 1> ahead{start.node};
  int steps = 0;
  for (PortalId entered_by = kNoPortal; steps < kStepsAhead;) {
    const PortalId exit =
        choose_exit(*profile.hierarchy, ahead[steps], entered_by, end.node, end.distances);
    if (exit == kNoPortal) break;
    const ClusterPortal& portal = graph.portal(exit);
    const Vec2 target = node_grid.position(portal.node());
    if (!within(from, target, kStepsAhead * kCell) && collider.can_walk(from, target, work)) {
      return target;
    }
    const Cluster& cluster = graph.cluster_at(portal.node());
    for (int heading = kNoStep; steps < kStepsAhead && ahead[steps] != portal.node(); ++steps) {
      const auto index = static_cast<int>(exit - cluster.first_portal);
      heading = cluster.step_toward(ahead[steps], heading, index, portal, node_grid);
      ahead[steps + 1] = heading == kNoStep ? ahead[steps] : stepped(ahead[steps], heading);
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
