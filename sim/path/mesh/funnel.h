// The funnel algorithm (string pulling): turns a corridor of polygons into the corners of the
// shortest path through it, one corner at a time.
#pragma once

#include <span>

#include "tickmarch/sim/path/mesh/floor_collider.h"
#include "tickmarch/sim/path/mesh/polygon.h"

namespace tickmarch::sim::mesh {

// An edge that a route must cross or, if pinned, a point that it must pass.
struct FunnelPortal {
  Vec2 left, right;
  PolygonId polygon = kNone;  // the polygon before it; for a hop, where it lands
  bool pinned = false;
  bool hop = false;  // it is reached through a link
};

FunnelPortal funnel_portal(const Portal& portal, PolygonId leaving);
inline FunnelPortal pin(Vec2 point, PolygonId polygon) { return {point, point, polygon, true}; }

struct Corner {
  Vec2 at;
  std::size_t portal = 0;  // its index in the corridor
};

// The first corner of the shortest path from `apex` through corridor[first] and the portals after
// it. One of those must be pinned; if the path has no corner before it, that point is returned.
Corner next_corner(std::span<const FunnelPortal> corridor, std::size_t first, Vec2 apex,
                   Work& work);

// Makes one more point of the route final. The funnel's path is only the shortest within its
// corridor, so this first drops the corners that a straight line can skip at no extra cost. With
// `may_be_blocked`, it returns false and changes nothing if the next leg cannot be walked.
bool finalise_next(const FloorCollider& collider, Route& route, bool may_be_blocked, Work& work);

}  // namespace tickmarch::sim::mesh
