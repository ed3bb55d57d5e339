// Maps arbitrary points to nodes, and finds the nearest reachable point without a search.
#pragma once

#include "tickmarch/sim/path/grid/hierarchy.h"

namespace tickmarch::sim::grid {

// What the grid keeps for one Profile.
struct GridProfile {
  GridCollider collider;
  const Hierarchy* hierarchy;
};

// The node that a point joins the graph at.
struct EntryNode {
  Cell node;
  RegionId region = 0;    // 0 if there is no such node
  bool walkable = false;  // false if the unit cannot walk straight to it
};

// The nearest of the four nodes around the point that the unit can walk straight to, if any.
EntryNode adjacent_entry_node(const GridProfile& profile, Vec2 point, Work& work);
// The same, or failing that the nearest open node.
EntryNode entry_node(const GridProfile& profile, Vec2 point, Work& work);

// As in Navigator.
Vec2 nearest_reachable(const GridProfile& profile, Vec2 from, Vec2 goal, Work& work);

}  // namespace tickmarch::sim::grid
