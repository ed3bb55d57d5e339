// The voxels that a mesh is made from: two to a column on each axis, of unequal widths. Their edges
// lie exactly one radius from the edges of columns, so a gap that just fits is a row of thin voxels
// where an even grid would round it away. Even voxels straddle the line between two columns; odd
// ones lie inside one. Voxel v belongs to column v / 2.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "tickmarch/maps/navmesh/floors.h"

namespace tickmarch::maps {

inline constexpr int kTileShift = 5;
inline constexpr int kTileColumns = 1 << kTileShift;
inline constexpr int kTileVoxels = 2 * kTileColumns;
inline constexpr int kOpenBand = 0, kMaxBand = 512;
inline constexpr Coord kMinBakeRadius = kCell / 10;
inline constexpr Coord kMaxBakeRadius = 8 * kCell;

struct BakeProfile {
  Costs costs{};
  Coord radius = 0;

  friend bool operator==(const BakeProfile&, const BakeProfile&) = default;
};

class VoxelGrid {
 public:
  VoxelGrid(const Floors& floors, Coord radius)
      : shift_(floors.shift()),
        // Up to 3 less than the radius, which keeps every voxel wider than 0 and its edges even.
        clearance_(((radius - 2) & ~3) + 2),
        inset_(std::min(clearance_ % (1 << shift_), (1 << shift_) - clearance_ % (1 << shift_))),
        band_height_(kHeadroom - floors.climb()),
        tiles_across_((floors.width() + kTileColumns - 1) >> kTileShift),
        tiles_down_((floors.height() + kTileColumns - 1) >> kTileShift) {}

  // How far the mesh keeps from walls.
  Coord clearance() const { return clearance_; }
  // How many columns away a wall can still cut a column's voxels.
  int margin() const { return ((clearance_ + inset_ - 1) >> shift_) + 1; }
  // Where a voxel begins.
  Coord edge(int voxel) const { return (voxel >> 1 << shift_) + (voxel & 1 ? inset_ : -inset_); }
  Vec2 corner(Cell tile, Cell voxel) const {
    return {edge(tile.x * kTileVoxels + voxel.x), edge(tile.y * kTileVoxels + voxel.y)};
  }
  // The column that the voxel at a point belongs to.
  Column owner(Vec2 point) const {
    return {(point.x + inset_) >> shift_, (point.y + inset_) >> shift_};
  }

  int tiles_across() const { return tiles_across_; }
  int tiles_down() const { return tiles_down_; }
  int tile_count() const { return tiles_across_ * tiles_down_; }
  Coord tile_side() const { return kTileColumns << shift_; }
  Cell tile(int index) const { return {index % tiles_across_, index / tiles_across_}; }
  int index(Cell tile) const { return tile.y * tiles_across_ + tile.x; }

  // Floors are sorted into bands so that in one band none overlap, and those side by side are
  // joined: within a band, meshing is a flat problem. A floor that has its column to itself is in
  // kOpenBand. The other bands are thin slices of height.
  int band_at(const Floors& floors, Column column, FloorId floor) const {
    if (floors.has_one_floor(column)) return kOpenBand;
    return (floors.height_of(floor) + band_height_ / 2 - middle_of(0)) / band_height_;
  }
  Coord middle_of(int band) const { return (band - kMaxBand / 2) * band_height_; }

 private:
  int shift_;
  Coord clearance_, inset_, band_height_;
  int tiles_across_, tiles_down_;
};

// One band of one tile: the cost factor of each voxel, row by row; 0 where the body does not fit.
struct VoxelLayer {
  int band = 0;
  std::array<std::uint8_t, std::size_t{kTileVoxels} * kTileVoxels> factors{};

  std::uint8_t& at(int x, int y) { return factors[y * kTileVoxels + x]; }
  std::uint8_t at(int x, int y) const { return factors[y * kTileVoxels + x]; }
};

}  // namespace tickmarch::maps
