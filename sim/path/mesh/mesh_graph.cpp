#include "tickmarch/sim/path/mesh/mesh_graph.h"

#include <algorithm>

#include "tickmarch/sim/path/mesh/funnel.h"

namespace tickmarch::sim::mesh {
namespace {

// Keeps the arithmetic in range for a place that is far off any map.
Place clamped(Place place) {
  constexpr Coord kEdge = maps::kMaxMapSide * kCell;
  return {maps::Box{{0, 0}, {kEdge, kEdge}}.nearest(place.at),
          std::clamp(place.height, -maps::kMaxHeight, maps::kMaxHeight)};
}

}  // namespace

MeshPoint MeshGraph::locate(Place place, Work& work) const {
  work += 10;
  place = collider.on_floor(clamped(place));
  const auto labelled = [&](PolygonId id) { return regions.labels[id] != 0; };
  if (const PolygonId id = mesh.find(place); id != kNone && labelled(id)) return {id, place};
  return mesh.nearest(place, mesh.all_tiles(), labelled, work);
}

Place MeshGraph::nearest_reachable(Place from, Place goal, Work& work) const {
  const MeshPoint start = locate(from, work);
  if (start.polygon == kNone) return from;
  const RegionId home = regions.labels[start.polygon];
  const auto reachable = [&](PolygonId id) { return regions.reaches(home, regions.labels[id]); };

  goal = collider.on_floor(clamped(goal));
  if (const PolygonId id = mesh.find(goal); id != kNone && reachable(id)) return goal;
  const CellRect tiles = regions.links.touches(home) ? mesh.all_tiles() : regions.extents[home];
  const Place nearest = mesh.nearest(goal, tiles, reachable, work).place;
  // A unit also fits in nooks that the mesh leaves out. Such a goal is kept only if a search, which
  // starts from locate(goal), can get there too.
  const bool in_nook = within(nearest.at, goal.at, 2 * kCell) && collider.fits(goal) &&
                       collider.line_cost(nearest, goal, work) &&
                       reachable(locate(goal, work).polygon);
  return in_nook ? goal : nearest;
}

std::int64_t MeshGraph::cheapest_hop(const maps::Box& starts, Work& work) const {
  std::int64_t cheapest = kUnlimitedWork;
  const auto walk = [&](Vec2 step) {
    return std::int64_t{approximate_length(step)} * collider.least_factor();
  };
  for (const PortalId id : mesh.link_portals()) {
    ++work;
    if (id == kNone) continue;
    const Portal& link = mesh.portal(id);
    if (link.link_cost >= walk(link.ends[1] - link.at)) continue;
    cheapest = std::min(cheapest, walk(link.at - starts.nearest(link.at)) + link.link_cost);
  }
  return cheapest;
}

// Follows the landmarks greedily through a few polygons, and returns the funnel's first corner.
Place MeshGraph::guess(Place from, Place goal) const {
  constexpr std::size_t kMaxPolygons = 12, kMaxPortals = 64;
  constexpr Coord kFarEnough = 16 * kCell, kTooNear = kCell / 2;
  Work work = 0;
  const MeshPoint start = locate(from, work), end = locate(goal, work);
  if (start.polygon == kNone) return from;
  if (!within(start.place.at, from.at, 2 * kCell)) return start.place;

  const Distances end_distances = landmarks.at(mesh.polygon(end.polygon), end.place.at);
  std::array<FunnelPortal, kMaxPolygons + 1> corridor;
  std::size_t count = 0;
  MeshPoint at = start;
  while (count < kMaxPolygons && at.polygon != end.polygon &&
         within(at.place.at, start.place.at, kFarEnough)) {
    const Polygon& polygon = mesh.polygon(at.polygon);
    const PortalSide* best = nullptr;
    std::int64_t least = kUnlimitedWork;
    for (const PortalSide& side :
         std::span(polygon.portals).first(std::min(polygon.portals.size(), kMaxPortals))) {
      const std::int64_t rest =
          std::max<std::int64_t>(landmarks.progress_estimate(side.portal, end_distances),
                                 approximate_length(end.place.at - side.at) / 2);
      // The discount prefers a far portal to a near one that is no better.
      const std::int64_t cost = polygon.walk(at.place.at, side.at) * 7 / 8 + rest;
      if (cost >= least || side.kind == PortalKind::LinkExit) continue;
      const PolygonId beyond = side.beyond;
      const bool dead_end = mesh.polygon(beyond).portals.size() == 1 && beyond != end.polygon;
      if (dead_end || std::ranges::count(corridor, beyond, &FunnelPortal::polygon) != 0) continue;
      least = cost;
      best = &side;
    }
    if (best == nullptr) break;
    at.place.at = best->at;
    if (best->kind == PortalKind::LinkEntrance) break;
    corridor[count++] = funnel_portal(mesh.portal(best->portal), at.polygon);
    at.polygon = best->beyond;
  }
  corridor[count] = pin(at.polygon == end.polygon ? end.place.at : at.place.at, at.polygon);

  Corner corner = next_corner(corridor, 0, start.place.at, work);
  while (corner.portal < count && within(corner.at, from.at, kTooNear)) {
    corner = next_corner(corridor, corner.portal + 1, corner.at, work);
  }
  return {corner.at, mesh.height_at(corridor[corner.portal].polygon, corner.at)};
}

}  // namespace tickmarch::sim::mesh
