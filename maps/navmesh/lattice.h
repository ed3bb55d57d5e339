// The voxels that a mesh is made from: two to a column on each axis, of unequal widths. Their edges
// lie exactly one radius from the edges of columns, so a gap that just fits is a row of thin voxels
// where an even grid would round it away. Even voxels straddle the line between two columns; odd
// ones lie inside one. Voxel v belongs to column v / 2.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "tickmarch/maps/navmesh/floors.h"

namespace tickmarch::maps {

inline constexpr int kTileShift = 5;
inline constexpr int kTileColumns = 1 << kTileShift;
inline constexpr int kTileVoxels = 2 * kTileColumns;
inline constexpr int kMaxCorners = 12;
inline constexpr Coord kMinBodyRadius = kCell / 10;
inline constexpr Coord kMaxBodyRadius = 8 * kCell;

struct Body {
  Costs costs{};
  Coord radius = 0;

  friend bool operator==(const Body&, const Body&) = default;
};

class Lattice {
 public:
  Lattice(const Floors& floors, Coord radius)
      : shift_(floors.shift()),
        // Up to 3 less than the radius, which keeps every voxel wider than 0 and its edges even.
        reach_(((radius - 2) & ~3) + 2),
        inset_(std::min(reach_ % (1 << shift_), (1 << shift_) - reach_ % (1 << shift_))),
        band_height_(kHeadroom - floors.climb()),
        tiles_across_((floors.width() + kTileColumns - 1) >> kTileShift),
        tiles_down_((floors.height() + kTileColumns - 1) >> kTileShift) {}

  // How far the mesh keeps from walls.
  Coord reach() const { return reach_; }
  // How many columns away a wall can still cut a column's voxels.
  int margin() const { return ((reach_ + inset_ - 1) >> shift_) + 1; }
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

  // Heights are cut into bands so thin that in one band no floors overlap, and floors side by side
  // are joined. Within a band, meshing is a flat problem.
  int band_of(Coord height) const {
    constexpr int kLift = 1024;  // makes the division round down
    return (height + band_height_ / 2 + kLift * band_height_) / band_height_ - kLift;
  }
  Coord middle_of(int band) const { return band * band_height_; }

 private:
  int shift_;
  Coord reach_, inset_, band_height_;
  int tiles_across_, tiles_down_;
};

// One band of one tile: the cost factor of each voxel, row by row; 0 where the body does not fit.
struct Sheet {
  int band = 0;
  std::array<std::uint8_t, std::size_t{kTileVoxels} * kTileVoxels> factors{};

  std::uint8_t& at(int x, int y) { return factors[y * kTileVoxels + x]; }
  std::uint8_t at(int x, int y) const { return factors[y * kTileVoxels + x]; }
};

// A convex polygon whose corners run clockwise on screen.
struct Shape {
  std::uint32_t first_corner = 0;
  std::uint8_t corner_count = 0;
  std::uint8_t factor = 1;
  std::int16_t band = 0;
};

struct TileShapes {
  std::vector<Shape> shapes;
  std::vector<Vec2> corners;

  std::span<const Vec2> outline(const Shape& shape) const {
    return std::span(corners).subspan(shape.first_corner, shape.corner_count);
  }
  void add(std::span<const Vec2> outline, int factor, int band) {
    shapes.push_back({static_cast<std::uint32_t>(corners.size()),
                      static_cast<std::uint8_t>(outline.size()), static_cast<std::uint8_t>(factor),
                      static_cast<std::int16_t>(band)});
    corners.insert(corners.end(), outline.begin(), outline.end());
  }
};

// Whether the corners make one clockwise turn round some area, never bending the other way.
bool is_convex(std::span<const Vec2> outline);
// Twice the area, if the corners run clockwise.
std::int64_t double_area(std::span<const Vec2> outline);

}  // namespace tickmarch::maps
