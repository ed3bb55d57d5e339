#include "tickmarch/sim/path/grid/nearest_node.h"

#include <algorithm>

namespace tickmarch::sim::grid {
namespace {

// Finds the open node nearest to a point, looking through rings of clusters around it. A cluster is
// skipped unless it holds a wanted region and could beat the best node so far.
class NearestNode {
 public:
  // The wanted regions are those that `from` reaches, or all if it is 0.
  NearestNode(const Hierarchy& hierarchy, Vec2 point, RegionId from, Work& work)
      : hierarchy_(hierarchy), point_(point), from_(from), work_(work) {}

  EntryNode find() {
    const PortalGraph& graph = hierarchy_.graph();
    for_rings(
        {cell_of(point_).x >> kClusterShift, cell_of(point_).y >> kClusterShift},
        {graph.clusters_across() - 1, graph.clusters_down() - 1},
        [&](int ring) { return squared((ring - 1) * kClusterSide * kCell) < least_; },
        [&](Cell cluster_at) { visit(cluster_at); });
    work_ += looks_ / 2;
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
  Work& work_;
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
  return NearestNode(*profile.hierarchy, point, 0, work).find();
}

Vec2 nearest_reachable(const GridProfile& profile, Vec2 from, Vec2 goal, Work& work) {
  const RegionId home = entry_node(profile, from, work).region;
  if (home == 0) return from;
  if (profile.hierarchy->regions().reaches(home, adjacent_entry_node(profile, goal, work).region) &&
      profile.collider.fits(goal, work)) {
    return goal;
  }
  const EntryNode nearest = NearestNode(*profile.hierarchy, goal, home, work).find();
  return nudged_toward(profile, nearest, goal, work);
}

}  // namespace tickmarch::sim::grid
