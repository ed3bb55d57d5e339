// From arbitrary points to nodes, and the answers that need no search.
#pragma once

#include "tickmarch/sim/path/grid/hierarchy.h"

namespace tickmarch::sim::grid {

// A profile, resolved.
struct GridProfile {
  GridCollider collider;
  const Hierarchy* hierarchy;
};

// The node that a point joins the graph at.
struct EntryNode {
  Cell node;
  RegionId region = 0;    // 0 if there is no such node
  bool walkable = false;  // if not, the point is inside an obstacle
};

// For a point where the body stands, a node next to it that it can walk to.
EntryNode adjacent_entry_node(const GridProfile& profile, Vec2 point, Work& work);
// The same, or else the nearest open node.
EntryNode entry_node(const GridProfile& profile, Vec2 point, Work& work);

Vec2 nearest_reachable(const GridProfile& profile, Vec2 from, Vec2 goal, Work& work);

}  // namespace tickmarch::sim::grid
