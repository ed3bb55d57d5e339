// The queries on one profile's grid that need no search: the node for an arbitrary point, the
// nearest reachable point, and a guess at the first steps of a route.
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

// For a unit that is waiting for its search: a point that it can walk straight to, probably along
// its route. This follows the landmarks greedily for a few steps, and does not search.
Vec2 guess(const GridProfile& profile, Vec2 from, Vec2 goal);

}  // namespace tickmarch::sim::grid
