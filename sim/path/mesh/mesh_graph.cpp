#include "tickmarch/sim/path/mesh/mesh_graph.h"

#include <algorithm>

#include "tickmarch/sim/path/mesh/funnel.h"

namespace tickmarch::sim::mesh {
namespace {

// Keeps the arithmetic in range for a place that is far off any map.
Place tamed(Place place) {
  constexpr Coord kEdge = maps::kMaxMapSide * kCell;
  return {Box{{0, 0}, {kEdge, kEdge}}.nearest(place.at),
          std::clamp(place.height, -maps::kMaxHeight, maps::kMaxHeight)};
}

}  // namespace

void Estimate::begin(Vec2 point, const Marks& marks) {
  box_ = {point, point};
  marks_ = {marks, marks};
  cap_ = kUnlimitedWork;
}

void Estimate::include(Vec2 point, const Marks& marks) {
  box_.include(point);
  marks_.include(marks);
}

Spot Graph::locate(Place place, Work& work) const {
  work += 10;
  place = walls.on_floor(tamed(place));
  const auto labelled = [&](PolygonId id) { return regions.labels[id] != 0; };
  if (const PolygonId id = mesh.find(place); id != kNone && labelled(id)) return {id, place};
  return mesh.nearest(place, mesh.all_tiles(), labelled, work);
}

Place Graph::nearest_reachable(Place from, Place goal, Work& work) const {
  const Spot start = locate(from, work);
  if (start.polygon == kNone) return from;
  const Label home = regions.labels[start.polygon];
  const auto reachable = [&](PolygonId id) { return regions.reaches(home, regions.labels[id]); };

  goal = walls.on_floor(tamed(goal));
  if (const PolygonId id = mesh.find(goal); id != kNone && reachable(id)) return goal;
  const CellRect tiles = regions.links.touches(home) ? mesh.all_tiles() : regions.extents[home];
  const Place nearest = mesh.nearest(goal, tiles, reachable, work).place;
  // A body also fits in nooks that the mesh leaves out; a search must find the same way in.
  const bool in_nook = within(nearest.at, goal.at, 2 * kCell) && walls.fits(goal) &&
                       walls.line_cost(nearest, goal, work) &&
                       reachable(locate(goal, work).polygon);
  return in_nook ? goal : nearest;
}

std::int64_t Graph::cheapest_hop(const Box& starts, Work& work) const {
  std::int64_t cheapest = kUnlimitedWork;
  const auto walk = [&](Vec2 step) {
    return std::int64_t{rough_length(step)} * walls.least_factor();
  };
  for (const PortalId id : mesh.link_portals()) {
    ++work;
    if (id == kNone) continue;
    const Portal& link = mesh.portal(id);
    if (link.toll >= walk(link.ends[1] - link.at)) continue;
    cheapest = std::min(cheapest, walk(link.at - starts.nearest(link.at)) + link.toll);
  }
  return cheapest;
}

// Follows the landmarks' advice through a few polygons, and takes the first corner of that.
Place Graph::guess(Place from, Place goal) const {
  constexpr std::size_t kMaxPolygons = 12, kMaxDoors = 64;
  constexpr Coord kFarEnough = 16 * kCell, kTooNear = kCell / 2;
  Work work = 0;
  const Spot start = locate(from, work), end = locate(goal, work);
  if (start.polygon == kNone) return from;
  if (!within(start.place.at, from.at, 2 * kCell)) return start.place;

  const Marks end_marks = landmarks.at(mesh.polygon(end.polygon), end.place.at);
  std::array<Gate, kMaxPolygons + 1> gates;
  std::size_t count = 0;
  Spot at = start;
  while (count < kMaxPolygons && at.polygon != end.polygon &&
         within(at.place.at, start.place.at, kFarEnough)) {
    const Polygon& polygon = mesh.polygon(at.polygon);
    const Door* best = nullptr;
    std::int64_t least = kUnlimitedWork;
    for (const Door& door :
         std::span(polygon.doors).first(std::min(polygon.doors.size(), kMaxDoors))) {
      const std::int64_t rest = std::max<std::int64_t>(
          landmarks.bound_ahead(door.portal, end_marks), rough_length(end.place.at - door.at) / 2);
      // The discount prefers a far door to a near one that is no better.
      const std::int64_t cost = polygon.walk(at.place.at, door.at) * 7 / 8 + rest;
      if (cost >= least || door.kind == DoorKind::LinkExit) continue;
      const PolygonId beyond = door.beyond;
      const bool dead_end = mesh.polygon(beyond).doors.size() == 1 && beyond != end.polygon;
      if (dead_end || std::ranges::count(gates, beyond, &Gate::polygon) != 0) continue;
      least = cost;
      best = &door;
    }
    if (best == nullptr) break;
    at.place.at = best->at;
    if (best->kind == DoorKind::LinkEntrance) break;
    gates[count++] = gate_through(mesh.portal(best->portal), at.polygon);
    at.polygon = best->beyond;
  }
  gates[count] = pin(at.polygon == end.polygon ? end.place.at : at.place.at, at.polygon);

  Corner corner = next_corner(gates, 0, start.place.at, work);
  while (corner.gate < count && within(corner.at, from.at, kTooNear)) {
    corner = next_corner(gates, corner.gate + 1, corner.at, work);
  }
  return {corner.at, mesh.height_at(gates[corner.gate].polygon, corner.at)};
}

}  // namespace tickmarch::sim::mesh
