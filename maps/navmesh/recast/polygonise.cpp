// Recast splits a voxel layer into regions, traces their contours and makes convex polygons of
// them. Its own contour simplification is not used: that moves walls both ways, which lets units
// clip corners and closes tight gaps. Here an outline only ever gives up nooks, where no shortest
// path goes.
#include <Recast.h>

#include <algorithm>

#include "tickmarch/maps/navmesh/recast/stages.h"

namespace tickmarch::maps {
namespace {

struct Corner {
  Vec2 at;
  bool wall_follows;  // the edge to the next corner has nothing to walk on beyond it
};
using Outline = std::vector<Corner>;  // clockwise on screen

Vec2 in_tile(const VoxelGrid& voxels, Cell voxel) {
  return voxels.corner({}, voxel) - voxels.corner({}, {});
}

bool any_open(std::span<const VoxelLayer> layers, int x, int y) {
  const bool inside = x >= 0 && y >= 0 && x < kTileVoxels && y < kTileVoxels;
  return !inside ||
         std::ranges::any_of(layers, [&](const VoxelLayer& s) { return s.at(x, y) != 0; });
}

Outline trace(const rcContour& contour, std::span<const VoxelLayer> layers,
              const VoxelGrid& voxels) {
  const int count = contour.nrverts;
  // Recast lists a corner at every voxel, and runs the other way round.
  const auto raw = [&](int i) {
    const int* vertex = &contour.rverts[4 * (count - 1 - i % count)];
    return Vec2{vertex[0], vertex[2]};
  };
  const auto is_wall = [&](Vec2 a, Vec2 b) {
    return !any_open(layers, std::min(a.x, b.x) - (b.y < a.y), std::min(a.y, b.y) - (b.x > a.x));
  };
  Outline outline;
  for (int i = 1; i <= count; ++i) {
    const Vec2 before = raw(i - 1), at = raw(i), after = raw(i + 1);
    const bool wall = is_wall(at, after);
    if (at - before != after - at || wall != is_wall(before, at)) {
      outline.push_back({in_tile(voxels, {at.x, at.y}), wall});
    }
  }
  return outline;
}

// Whether a straight edge can replace the wall from one corner to a later one. The wall must be a
// staircase that stays outside the edge and close to it, so that any place left off the mesh has a
// short, straight way on. Nothing else of the outline may be in what is cut off.
bool can_cut(const Outline& outline, std::size_t first, std::size_t last, Coord max_depth) {
  const auto corner = [&](std::size_t i) { return outline[i % outline.size()]; };
  const Vec2 from = corner(first).at, chord = corner(last).at - from;
  const std::int64_t limit = std::int64_t{max_depth} * length(chord);
  for (std::size_t i = first; i < last; ++i) {
    const Vec2 step = corner(i + 1).at - corner(i).at;
    const std::int64_t depth = -cross(chord, corner(i).at - from);
    const bool onward = std::int64_t{step.x} * chord.x >= 0 && std::int64_t{step.y} * chord.y >= 0;
    if (!corner(i).wall_follows || !onward || depth < 0 || depth > limit) return false;
  }
  for (std::size_t i = last + 1; i < first + outline.size(); ++i) {
    const Vec2 other = corner(i).at - from;
    const std::int64_t depth = -cross(chord, other), along = dot(chord, other);
    if (depth >= 0 && depth <= limit && along >= 0 && along <= length_squared(chord)) return false;
  }
  return true;
}

Outline without_nooks(Outline outline, Coord max_depth) {
  // Start where a wall starts, so that none is split in two.
  const auto opening = std::ranges::find(outline, false, &Corner::wall_follows);
  if (opening != outline.end()) std::ranges::rotate(outline, opening);
  for (std::size_t first = 0; first + 1 < outline.size(); ++first) {
    std::size_t last = first;
    while (last < outline.size() && outline[last].wall_follows) ++last;
    for (last = std::min(last, first + outline.size() - 2); last > first + 1; --last) {
      if (!can_cut(outline, first, last, max_depth)) continue;
      outline.erase(outline.begin() + first + 1, outline.begin() + last);
      break;
    }
  }
  return outline;
}

// Without the corners that lie on a straight line.
std::vector<Vec2> turns_of(std::span<const Vec2> corners) {
  std::vector<Vec2> turns;
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const Vec2 in = corners[i] - corners[(i + corners.size() - 1) % corners.size()];
    const Vec2 out = corners[(i + 1) % corners.size()] - corners[i];
    if (cross(in, out) != 0 || dot(in, out) < 0) turns.push_back(corners[i]);
  }
  return turns;
}

// Puts an outline where rcBuildPolyMesh looks for it, at half scale so that its products fit an
// int.
void store(std::span<const Vec2> corners, rcContour& contour) {
  contour.nverts = static_cast<int>(corners.size());
  std::swap(contour.verts, contour.rverts);  // the longer array
  int* vertex = contour.verts;
  for (auto corner = corners.rbegin(); corner != corners.rend(); ++corner, vertex += 4) {
    std::ranges::copy(std::array{corner->x / 2, 0, corner->y / 2, 0}, vertex);
  }
}

bool find_regions(rcContext& context, const VoxelLayer& layer, rcCompactHeightfield& compact) {
  constexpr std::array<float, 3> kLow = {0, 0, 0}, kHigh = {kTileVoxels, 8, kTileVoxels};
  rcHeightfield field;
  bool ok = rcCreateHeightfield(&context, field, kTileVoxels, kTileVoxels, kLow.data(),
                                kHigh.data(), 1, 1);
  for (int y = 0; y < kTileVoxels; ++y) {
    for (int x = 0; x < kTileVoxels; ++x) {
      if (layer.at(x, y) != 0) ok = ok && rcAddSpan(&context, field, x, y, 0, 1, layer.at(x, y), 0);
    }
  }
  return ok && rcBuildCompactHeightfield(&context, 3, 1, field, compact) &&
         rcBuildRegionsMonotone(&context, compact, 0, 0, 0);
}

// Recast traces no region of a single voxel, but such a voxel can be a whole cell, or the only way
// through. This adds them as rectangles, and returns twice their area.
std::int64_t add_lone_voxels(const rcCompactHeightfield& compact, int band, const VoxelGrid& voxels,
                             TilePolygons& geometry) {
  std::vector<int> sizes(compact.maxRegions + 1);
  for (const rcCompactSpan& span : std::span(compact.spans, compact.spanCount)) ++sizes[span.reg];
  std::int64_t area = 0;
  for (int i = 0; i < kTileVoxels * kTileVoxels; ++i) {
    const rcCompactCell cell = compact.cells[i];
    if (cell.count == 0 || sizes[compact.spans[cell.index].reg] != 1) continue;
    const Cell voxel{i % kTileVoxels, i / kTileVoxels};
    const auto outline =
        rectangle(in_tile(voxels, voxel), in_tile(voxels, {voxel.x + 1, voxel.y + 1}));
    geometry.add(outline, compact.areas[cell.index], band);
    area += double_area(outline);
  }
  return area;
}

std::int64_t double_area_of(const VoxelLayer& layer, const VoxelGrid& voxels) {
  const auto width = [&](int v) { return std::int64_t{voxels.edge(v + 1) - voxels.edge(v)}; };
  std::int64_t area = 0;
  for (int y = 0; y < kTileVoxels; ++y) {
    for (int x = 0; x < kTileVoxels; ++x) area += layer.at(x, y) != 0 ? 2 * width(x) * width(y) : 0;
  }
  return area;
}

std::vector<Vec2> places_of(const Outline& outline) {
  std::vector<Vec2> places;
  for (const Corner& corner : outline) places.push_back(corner.at);
  return turns_of(places);
}

// Recast silently drops what it cannot handle, so each stage checks that no area was lost.
bool add_polygons(const VoxelLayer& layer, std::span<const VoxelLayer> layers,
                  const VoxelGrid& voxels, TilePolygons& geometry) {
  rcContext context(false);
  rcCompactHeightfield compact;
  rcContourSet contours;
  if (!find_regions(context, layer, compact) ||
      !rcBuildContours(&context, compact, 0, 0, contours, 0))
    return false;
  std::int64_t untraced =
      double_area_of(layer, voxels) - add_lone_voxels(compact, layer.band, voxels, geometry);
  std::int64_t unfilled = 0;
  for (rcContour& contour : std::span(contours.conts, contours.nconts)) {
    const Outline outline = trace(contour, layers, voxels);
    const std::int64_t area = double_area(places_of(outline));
    const auto corners = places_of(without_nooks(outline, voxels.tile_side() / kTileColumns));
    if (area <= 0 || double_area(corners) <= 0) return false;
    untraced -= area;
    unfilled += double_area(corners);
    store(corners, contour);
  }
  rcPolyMesh mesh;
  if (untraced != 0 || !rcBuildPolyMesh(&context, contours, kMaxCorners, mesh)) return false;
  for (int i = 0; i < mesh.npolys; ++i) {
    std::vector<Vec2> corners;
    for (const int index : std::span(&mesh.polys[i * 2 * kMaxCorners], kMaxCorners)) {
      if (index == RC_MESH_NULL_IDX) break;
      corners.insert(corners.begin(), {2 * mesh.verts[3 * index], 2 * mesh.verts[3 * index + 2]});
    }
    if (double_area(corners) == 0) continue;
    corners = turns_of(corners);
    if (!is_convex(corners)) return false;
    unfilled -= double_area(corners);
    geometry.add(corners, mesh.areas[i], layer.band);
  }
  return unfilled == 0;
}

}  // namespace

std::optional<TilePolygons> polygonise(std::span<const VoxelLayer> layers,
                                       const VoxelGrid& voxels) {
  TilePolygons geometry;
  for (const VoxelLayer& layer : layers) {
    if (!add_polygons(layer, layers, voxels, geometry)) return std::nullopt;
  }
  return geometry;
}

}  // namespace tickmarch::maps
