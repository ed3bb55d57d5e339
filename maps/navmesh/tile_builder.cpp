#include "tickmarch/maps/navmesh/tile_builder.h"

#include <algorithm>

namespace tickmarch::maps {

TileCutter::TileCutter(const Floors& floors, const Body& body)
    : floors_(floors), costs_(body.costs), lattice_(floors, body.radius) {
  const int margin = lattice_.margin();
  const Coord side = 1 << floors.shift();
  // Along one axis, between a voxel of column 0 and another column.
  const auto gap = [&](int voxel, int column) {
    return std::max(
        {0, column * side - lattice_.edge(voxel + 1), lattice_.edge(voxel) - (column + 1) * side});
  };
  for (int y = -margin; y <= margin; ++y) {
    Need& need = needs_.emplace_back();
    for (int voxel = 0; voxel < 4; ++voxel) {
      const auto in_reach = [&](int x) {
        return length_squared({gap(voxel & 1, x), gap(voxel >> 1, y)}) < squared(lattice_.reach());
      };
      while (in_reach(-need.left[voxel])) ++need.left[voxel];
      while (in_reach(need.right[voxel])) ++need.right[voxel];
      need.widest = std::max({need.widest, need.left[voxel], need.right[voxel]});
    }
  }
}

void TileCutter::begin(Cell tile) {
  tile_ = tile;
  column_ = 0;
  cut_count_ = 0;
  sheets_.clear();
  shapes_.shapes.clear();
  shapes_.corners.clear();
}

int TileCutter::step() {
  constexpr int kStepWork = 500;
  if (column_ == kColumnCount) return cut_rectangles(sheets_[cut_count_++]);
  int work = 0;
  for (; column_ < kColumnCount && work < kStepWork; ++column_) {
    work += fit_column({column_ % kTileColumns, column_ / kTileColumns});
  }
  return work;
}

void TileCutter::cut(Cell tile) {
  begin(tile);
  while (!done()) step();
}

int TileCutter::fit_column(Cell offset) {
  const Column column{tile_.x * kTileColumns + offset.x, tile_.y * kTileColumns + offset.y};
  int work = 1;
  if (!floors_.contains(column)) return work;
  for (FloorId floor = floors_.first(column); floor < floors_.end(column); ++floor) {
    const Factors factors = fit(column, floor, work);
    if (factors == Factors{}) continue;
    const int band = lattice_.band_at(floors_, column, floor);
    auto sheet = std::ranges::find(sheets_, band, &Sheet::band);
    work += static_cast<int>(sheet - sheets_.begin()) / 4;
    if (sheet == sheets_.end()) sheet = sheets_.insert(sheet, {band});
    for (int voxel = 0; voxel < 4; ++voxel) {
      sheet->at(2 * offset.x + (voxel & 1), 2 * offset.y + (voxel >> 1)) = factors[voxel];
    }
  }
  return work;
}

TileCutter::Factors TileCutter::fit(Column column, FloorId floor, int& work) const {
  const auto own = static_cast<std::uint8_t>(floors_.factor(costs_, floor));
  const int margin = lattice_.margin();
  if (own == 0 || floors_.room(floor) > margin) return {own, own, own, own};

  Factors factors = dearest_touched(column, floor);
  for (const int direction : {1, -1}) {
    FloorId middle = floor;
    for (int y = direction > 0 ? 0 : -1; std::abs(y) <= margin && factors != Factors{};
         y += direction) {
      const Need& need = needs_[y + margin];
      if (need.widest == 0) break;
      ++work;
      const Column at{column.x, column.y + y};
      if (middle != kNoFloor) middle = floors_.step_to(at, floors_.height_of(middle));
      if (floors_.factor(costs_, middle) == 0) middle = kNoFloor;
      const int left = open_run(at, middle, -1, need.widest, work);
      const int right = open_run(at, middle, 1, need.widest, work);
      for (int voxel = 0; voxel < 4; ++voxel) {
        if (left < need.left[voxel] || right < need.right[voxel]) factors[voxel] = 0;
      }
    }
  }
  return factors;
}

int TileCutter::open_run(Column column, FloorId floor, int direction, int wanted, int& work) const {
  int run = 0;
  for (; floors_.factor(costs_, floor) != 0; ++run) {
    ++work;
    if (run + floors_.room(floor) >= wanted) return wanted;
    column.x += direction;
    floor = floors_.step_to(column, floors_.height_of(floor));
  }
  return run;
}

// A voxel that straddles cheap and dear ground counts as dear, so cheap routes stay off the dear.
TileCutter::Factors TileCutter::dearest_touched(Column column, FloorId floor) const {
  const FloorId left = floors_.step_to({column.x - 1, column.y}, floors_.height_of(floor));
  const FloorId above = floors_.step_to({column.x, column.y - 1}, floors_.height_of(floor));
  const FloorId across = floors_.step_to({column.x - 1, column.y - 1},
                                         floors_.height_of(above == kNoFloor ? floor : above));
  const auto dearest = [&](auto... touched) {
    return static_cast<std::uint8_t>(std::max({floors_.factor(costs_, touched)...}));
  };
  return {dearest(floor, left, above, across), dearest(floor, above), dearest(floor, left),
          dearest(floor)};
}

int TileCutter::cut_rectangles(Sheet sheet) {
  int work = 800;
  for (int top = 0; top < kTileVoxels; ++top) {
    for (int left = 0; left < kTileVoxels; ++left) {
      const std::uint8_t factor = sheet.at(left, top);
      if (factor == 0) continue;
      int right = left, bottom = top;
      while (right < kTileVoxels && sheet.at(right, top) == factor) ++right;
      const auto row = [&](int y) { return std::span(&sheet.at(left, y), right - left); };
      while (bottom < kTileVoxels && std::ranges::count(row(bottom), factor) == right - left) {
        std::ranges::fill(row(bottom++), 0);
      }
      const Vec2 low = lattice_.corner(tile_, {left, top});
      const Vec2 high = lattice_.corner(tile_, {right, bottom});
      shapes_.add(rectangle(low, high), factor, sheet.band);
      work += 4;
    }
  }
  return work;
}

}  // namespace tickmarch::maps
