#include "tickmarch/maps/navmesh/tile_builder.h"

#include <algorithm>

namespace tickmarch::maps {

TileBuilder::TileBuilder(const Floors& floors, const Profile& profile)
    : floors_(&floors), costs_(profile.costs), voxels_(floors, profile.radius) {
  const int margin = voxels_.margin();
  const Coord side = 1 << floors.shift();
  // The distance along one axis between a voxel of column 0 and another column.
  const auto gap = [&](int voxel, int column) {
    return std::max(
        {0, column * side - voxels_.edge(voxel + 1), voxels_.edge(voxel) - (column + 1) * side});
  };
  for (int y = -margin; y <= margin; ++y) {
    RowClearance& row = rows_.emplace_back();
    for (int voxel = 0; voxel < 4; ++voxel) {
      const auto in_reach = [&](int x) {
        return length_squared({gap(voxel & 1, x), gap(voxel >> 1, y)}) <
               squared(voxels_.clearance());
      };
      while (in_reach(-row.left[voxel])) ++row.left[voxel];
      while (in_reach(row.right[voxel])) ++row.right[voxel];
      row.widest = std::max({row.widest, row.left[voxel], row.right[voxel]});
    }
  }
}

void TileBuilder::begin(Cell tile) {
  tile_ = tile;
  column_ = 0;
  merged_count_ = 0;
  layers_.clear();
  result_.polygons.clear();
  result_.corners.clear();
}

int TileBuilder::step() {
  constexpr int kStepWork = 500;
  if (column_ == kColumnCount) return merge_rectangles(layers_[merged_count_++]);
  int work = 0;
  for (; column_ < kColumnCount && work < kStepWork; ++column_) {
    work += fit_column({column_ % kTileColumns, column_ / kTileColumns});
  }
  return work;
}

void TileBuilder::build(Cell tile) {
  begin(tile);
  while (!done()) step();
}

int TileBuilder::fit_column(Cell offset) {
  const Column column{tile_.x * kTileColumns + offset.x, tile_.y * kTileColumns + offset.y};
  int work = 1;
  if (!floors_->contains(column)) return work;
  for (FloorId floor = floors_->first(column); floor < floors_->end(column); ++floor) {
    const Factors factors = fit(column, floor, work);
    if (factors == Factors{}) continue;
    const int band = voxels_.band_at(*floors_, column, floor);
    auto layer = std::ranges::find(layers_, band, &VoxelLayer::band);
    work += static_cast<int>(layer - layers_.begin()) / 4;
    if (layer == layers_.end()) layer = layers_.insert(layer, {band});
    for (int voxel = 0; voxel < 4; ++voxel) {
      layer->at(2 * offset.x + (voxel & 1), 2 * offset.y + (voxel >> 1)) = factors[voxel];
    }
  }
  return work;
}

// The cost factor of each of the column's voxels, or 0 where the unit does not fit.
TileBuilder::Factors TileBuilder::fit(Column column, FloorId floor, int& work) const {
  const auto own = static_cast<std::uint8_t>(floors_->factor(costs_, floor));
  const int margin = voxels_.margin();
  if (own == 0 || floors_->uniform_radius(floor) > margin) return {own, own, own, own};

  Factors factors = highest_factors(column, floor);
  for (const int direction : {1, -1}) {
    FloorId middle = floor;
    for (int y = direction > 0 ? 0 : -1; std::abs(y) <= margin && factors != Factors{};
         y += direction) {
      const RowClearance& row = rows_[y + margin];
      if (row.widest == 0) break;
      ++work;
      const Column at{column.x, column.y + y};
      if (middle != kNoFloor) middle = floors_->step_to(at, floors_->height_of(middle));
      if (floors_->factor(costs_, middle) == 0) middle = kNoFloor;
      const int left = open_run(at, middle, -1, row.widest, work);
      const int right = open_run(at, middle, 1, row.widest, work);
      for (int voxel = 0; voxel < 4; ++voxel) {
        if (left < row.left[voxel] || right < row.right[voxel]) factors[voxel] = 0;
      }
    }
  }
  return factors;
}

// Counts the open columns along a row, from this one on, up to `wanted`.
int TileBuilder::open_run(Column column, FloorId floor, int direction, int wanted,
                          int& work) const {
  int run = 0;
  for (; floors_->factor(costs_, floor) != 0; ++run) {
    ++work;
    if (run + floors_->uniform_radius(floor) >= wanted) return wanted;
    column.x += direction;
    floor = floors_->step_to(column, floors_->height_of(floor));
  }
  return run;
}

// A voxel that straddles several columns takes their highest factor, so that a cheap route stays
// off costly ground.
TileBuilder::Factors TileBuilder::highest_factors(Column column, FloorId floor) const {
  const FloorId left = floors_->step_to({column.x - 1, column.y}, floors_->height_of(floor));
  const FloorId above = floors_->step_to({column.x, column.y - 1}, floors_->height_of(floor));
  const FloorId across = floors_->step_to({column.x - 1, column.y - 1},
                                          floors_->height_of(above == kNoFloor ? floor : above));
  const auto highest = [&](auto... touched) {
    return static_cast<std::uint8_t>(std::max({floors_->factor(costs_, touched)...}));
  };
  return {highest(floor, left, above, across), highest(floor, above), highest(floor, left),
          highest(floor)};
}

int TileBuilder::merge_rectangles(VoxelLayer layer) {
  int work = 800;
  for (int top = 0; top < kTileVoxels; ++top) {
    for (int left = 0; left < kTileVoxels; ++left) {
      const std::uint8_t factor = layer.at(left, top);
      if (factor == 0) continue;
      int right = left, bottom = top;
      while (right < kTileVoxels && layer.at(right, top) == factor) ++right;
      const auto row = [&](int y) { return std::span(&layer.at(left, y), right - left); };
      while (bottom < kTileVoxels && std::ranges::count(row(bottom), factor) == right - left) {
        std::ranges::fill(row(bottom++), 0);
      }
      const Vec2 low = voxels_.corner(tile_, {left, top});
      const Vec2 high = voxels_.corner(tile_, {right, bottom});
      result_.add(rectangle(low, high), factor, layer.band);
      work += 4;
    }
  }
  return work;
}

}  // namespace tickmarch::maps
