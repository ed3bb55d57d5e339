// The polygons and portals of one profile's navmesh, and the lookup from places to polygons.
// Polygons belong to square tiles. An edit replaces tiles one at a time, and the mesh is valid
// after every step of that.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "tickmarch/maps/bounds.h"
#include "tickmarch/maps/map.h"
#include "tickmarch/maps/navmesh/tile_polygons.h"
#include "tickmarch/maps/navmesh/voxel_grid.h"
#include "tickmarch/maps/paged_array.h"
#include "tickmarch/sim/path/mesh/polygon.h"
#include "tickmarch/sim/path/navigator.h"

namespace tickmarch::sim::mesh {

// A place on the mesh, with the polygon that holds it.
struct MeshPoint {
  PolygonId polygon = kNone;
  Place place;
};

class NavMesh {
 public:
  NavMesh(const maps::Floors& floors, Coord radius, std::span<const maps::Link> links);
  // A copy for a copy of the floors.
  NavMesh(NavMesh other, const maps::Floors& floors) : NavMesh(std::move(other)) {
    floors_ = &floors;
  }

  const maps::VoxelGrid& voxels() const { return voxels_; }
  const Polygon& polygon(PolygonId id) const { return polygons_[id]; }
  const Portal& portal(PortalId id) const { return portals_[id]; }
  PortalSide portal_side(PortalId id, int side) const;
  // Every id is below these, though not every such id is in use.
  std::size_t polygon_limit() const { return polygons_.size(); }
  std::size_t portal_limit() const { return portals_.size(); }
  std::span<const PolygonId> polygons_of(Cell tile) const {
    return tiles_[voxels_.index(tile)].polygons;
  }
  // The portal of each link of the map; kNone where the unit cannot use the link.
  std::span<const PortalId> link_portals() const { return link_portals_; }
  CellRect all_tiles() const;
  // The tile and its eight neighbours, as far as they are on the map.
  CellRect tiles_around(Cell tile) const;
  Cell tile_of(Vec2 point) const;

  // The height of the polygon's floor at a point in it.
  Coord height_at(PolygonId id, Vec2 point) const;
  // The polygon that holds the place, or kNone. The place's height must be exactly its floor's.
  PolygonId find(Place place) const;
  // The nearest point of the polygons in `tiles` that `accept` returns true for.
  template <class Accept>
  MeshPoint nearest(Place place, CellRect tiles, Accept accept, Work& work) const;

  // To replace a tile, disconnect() each of its polygons, replace() it, and connect() each new one.
  Work disconnect(PolygonId id);
  Work replace(Cell tile, maps::TilePolygons geometry);
  Work connect(PolygonId id);
  // Gives a link its portal, if it has none and the unit can stand at or near both ends.
  Work attach_link(std::uint32_t index);
  // The portals made since the caller last emptied this.
  std::vector<PortalId>& new_portals() { return new_portals_; }
  void share();

  static void fields(auto& self, auto& archive) {
    archive(self.link_portals_, self.tiles_, self.polygons_, self.portals_, self.free_polygons_,
            self.free_portals_, self.new_portals_);
    self.keep_corners(archive);
  }

 private:
  // For find(), each tile is divided into buckets of 8 by 8 columns.
  static constexpr int kBucketShift = 3;
  static constexpr int kBucketsAcross = maps::kTileColumns >> kBucketShift;

  struct Tile {
    // Its polygons point into this, so copies of the tile share it.
    std::shared_ptr<const std::vector<Vec2>> corners;
    std::vector<PolygonId> polygons;
    std::vector<PolygonId> by_bucket;  // for each bucket in turn, the polygons that overlap it
    std::array<std::uint32_t, kBucketsAcross * kBucketsAcross + 1> bucket_starts{};

    static void fields(auto& self, auto& archive) {
      archive(self.polygons, self.by_bucket, self.bucket_starts);
    }
  };
  struct Nearest {
    MeshPoint spot;
    std::int64_t distance_squared = kUnlimitedWork;
  };

  void keep_corners(Writer& writer) const;
  void keep_corners(Reader& reader);
  Cell bucket_of(Vec2 point) const;
  std::span<const PolygonId> bucket(Cell index) const;
  void fill_buckets(Tile& tile) const;
  PortalId add_portal(const Portal& portal);
  void add_portals(PolygonId id, PolygonId other);
  MeshPoint link_end(Place end, Work& work) const;
  void consider(PolygonId id, Place place, Nearest& best) const;

  const maps::Floors* floors_;
  maps::VoxelGrid voxels_;
  std::vector<maps::Link> links_;
  std::vector<PortalId> link_portals_;
  maps::PagedArray<Tile, 1> tiles_;
  maps::PagedArray<Polygon, 6> polygons_;
  maps::PagedArray<Portal, 7> portals_;
  std::vector<PolygonId> free_polygons_, neighbours_;
  std::vector<PortalId> free_portals_, new_portals_;
};

// Looks through growing rings of tiles until no tile of a ring can be nearer.
template <class Accept>
MeshPoint NavMesh::nearest(Place place, CellRect tiles, Accept accept, Work& work) const {
  const auto box_of = [&](CellRect rect) {
    return maps::Box{voxels_.corner(rect.low, {}),
                     voxels_.corner({rect.high.x + 1, rect.high.y + 1}, {})};
  };
  Nearest best{{kNone, place}};
  const auto may_be_nearer = [&](const maps::Box& box) {
    return length_squared(box.nearest(place.at) - place.at) < best.distance_squared;
  };
  const Cell own = tile_of(place.at);
  const Cell centre{std::clamp(own.x, tiles.low.x, tiles.high.x),
                    std::clamp(own.y, tiles.low.y, tiles.high.y)};
  const std::int64_t outside = length_squared(box_of(tiles).nearest(place.at) - place.at);
  const int rings = std::max({centre.x - tiles.low.x, tiles.high.x - centre.x,
                              centre.y - tiles.low.y, tiles.high.y - centre.y});
  for (int ring = 0; ring <= rings; ++ring) {
    if (outside + squared(std::max(0, ring - 1) * voxels_.tile_side()) >= best.distance_squared) {
      break;
    }
    for (int y = std::max(centre.y - ring, tiles.low.y);
         y <= std::min(centre.y + ring, tiles.high.y); ++y) {
      const int stride = std::abs(y - centre.y) == ring ? 1 : 2 * ring;
      for (int x = centre.x - ring; x <= centre.x + ring; x += stride) {
        if (x < tiles.low.x || x > tiles.high.x || !may_be_nearer(box_of({{x, y}, {x, y}})))
          continue;
        work += 1 + std::ssize(polygons_of({x, y})) / 2;
        for (const PolygonId id : polygons_of({x, y})) {
          if (!may_be_nearer(polygons_[id].box) || !accept(id)) continue;
          consider(id, place, best);
          work += 6;
        }
      }
    }
  }
  return best.spot;
}

}  // namespace tickmarch::sim::mesh
