// The questions that a Mesh answers about places.
#include "tickmarch/sim/path/mesh/nav_mesh.h"

namespace tickmarch::sim::mesh {
namespace {

constexpr Coord sign(Coord value) { return (value > 0) - (value < 0); }

}  // namespace

bool Polygon::contains(Vec2 point) const {
  if (box.nearest(point) != point) return false;
  Vec2 from = corners.back();
  for (const Vec2 to : corners) {
    if (cross(to - from, point - from) < 0) return false;
    from = to;
  }
  return true;
}

Vec2 Polygon::nearest(Vec2 point) const {
  if (const Vec2 in_box = box.nearest(point); contains(in_box)) return in_box;
  Vec2 best = corners.back(), from = best;
  const auto offer = [&](Vec2 candidate) {
    if (length_squared(candidate - point) < length_squared(best - point)) best = candidate;
  };
  for (const Vec2 to : corners) {
    offer(to);
    const Vec2 edge = to - from;
    const std::int64_t along = dot(edge, point - from);
    if (cross(edge, point - from) < 0 && along > 0 && along < length_squared(edge)) {
      Vec2 foot = from + scaled(edge, along, length_squared(edge));
      // Rounding can leave it just outside a slanted edge.
      if (!contains(foot)) foot = foot + Vec2{-sign(edge.y), sign(edge.x)};
      if (contains(foot)) offer(foot);
    }
    from = to;
  }
  return best;
}

CellRect NavMesh::all_tiles() const {
  return {{0, 0}, {voxel_grid_.tiles_across() - 1, voxel_grid_.tiles_down() - 1}};
}

CellRect NavMesh::tiles_around(Cell tile) const {
  const Cell last = all_tiles().high;
  return {{std::max(tile.x - 1, 0), std::max(tile.y - 1, 0)},
          {std::min(tile.x + 1, last.x), std::min(tile.y + 1, last.y)}};
}

Cell NavMesh::tile_of(Vec2 point) const {
  const maps::Column column = voxel_grid_.owner(point);
  const Cell last = all_tiles().high;
  return {std::clamp(column.x >> maps::kTileShift, 0, last.x),
          std::clamp(column.y >> maps::kTileShift, 0, last.y)};
}

Cell NavMesh::bucket_of(Vec2 point) const {
  const maps::Column column = voxel_grid_.owner(point);
  return {column.x >> kBucketShift, column.y >> kBucketShift};
}

std::span<const PolygonId> NavMesh::bucket(Cell index) const {
  if (index.x < 0 || index.x >= voxel_grid_.tiles_across() * kBucketsAcross || index.y < 0 ||
      index.y >= voxel_grid_.tiles_down() * kBucketsAcross) {
    return {};
  }
  const Tile& tile =
      tiles_[voxel_grid_.index({index.x / kBucketsAcross, index.y / kBucketsAcross})];
  const int in_tile = index.y % kBucketsAcross * kBucketsAcross + index.x % kBucketsAcross;
  return std::span(tile.by_bucket)
      .first(tile.bucket_starts[in_tile + 1])
      .subspan(tile.bucket_starts[in_tile]);
}

Coord NavMesh::height_at(PolygonId id, Vec2 point) const {
  if (floors_.flat()) return 0;
  const int band = polygons_[id].band;
  // On the polygon's border, the voxel that is inside it may be any of four.
  for (const Vec2 nudge : {Vec2{0, 0}, Vec2{1, 0}, Vec2{0, 1}, Vec2{1, 1}}) {
    const maps::Column owner = voxel_grid_.owner(point - nudge);
    const maps::FloorId floor = floors_.nearest(owner, voxel_grid_.middle_of(band));
    if (floor == maps::kNoFloor || voxel_grid_.band_at(floors_, owner, floor) != band) continue;
    const maps::FloorId under = floors_.step_to(floors_.column_of(point), floors_.height_of(floor));
    if (under != maps::kNoFloor) return floors_.height_of(under);
  }
  return 0;  // only a damaged mesh has a polygon with no floor
}

PolygonId NavMesh::find(Place place) const {
  for (const PolygonId id : bucket(bucket_of(place.at))) {
    if (polygons_[id].contains(place.at) && height_at(id, place.at) == place.height) return id;
  }
  return kNone;
}

void NavMesh::consider(PolygonId id, Place place, Nearest& best) const {
  const Vec2 at = polygons_[id].nearest(place.at);
  const Coord height = height_at(id, at);
  const std::int64_t rise = std::abs(std::int64_t{height} - place.height);
  const std::int64_t apart =
      length_squared(at - place.at) + squared(std::max<std::int64_t>(0, rise - floors_.climb()));
  if (apart < best.distance_squared) best = {{id, {at, height}}, apart};
}

}  // namespace tickmarch::sim::mesh
