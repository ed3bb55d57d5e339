// From a corridor of polygons to the corners of a route, one corner at a time.
#pragma once

#include <span>

#include "tickmarch/sim/path/mesh/floor_collider.h"
#include "tickmarch/sim/path/mesh/nav_mesh.h"

namespace tickmarch::sim::mesh {

// An edge that a route must cross, or a point that it must pass.
struct FunnelPortal {
  Vec2 left, right;
  PolygonId polygon = kNone;  // the one before it; for a hop, the one that it lands in
  bool pinned = false;
  bool hop = false;
};

FunnelPortal funnel_portal(const Portal& portal, PolygonId leaving);
inline FunnelPortal pin(Vec2 point, PolygonId polygon) { return {point, point, polygon, true}; }

struct Corner {
  Vec2 at;
  std::size_t portal = 0;
};

// The first bend of a string pulled tight from `apex` through gates[first] and those after it. One
// of them must be pinned, and the string ends there at the latest.
Corner next_corner(std::span<const FunnelPortal> corridor, std::size_t first, Vec2 apex,
                   Work& work);

// Makes one more point of the route final. The funnel is only as good as its corridor, so this
// first drops the corners that a straight line, no dearer, can skip. With `may_be_blocked`, it
// returns false and changes nothing if the next leg cannot be walked.
bool finalise_next(const FloorCollider& collider, Route& route, bool may_be_blocked, Work& work);

}  // namespace tickmarch::sim::mesh
