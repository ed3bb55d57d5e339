// The terrain as one movement class sees it: bitmaps of its blocked and its costly cells, laid out
// for testing straight lines. A cell is costly if its factor is above least_factor().
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "tickmarch/maps/paged_array.h"
#include "tickmarch/maps/terrain.h"
#include "tickmarch/sim/path/grid/bit_rows.h"
#include "tickmarch/sim/path/navigator.h"

namespace tickmarch::sim::grid {

class ObstacleMap {
 public:
  ObstacleMap(const maps::Terrain& terrain, const maps::Costs& costs);

  // False if the edit cannot affect this class.
  bool apply(const maps::Edit& edit);
  void share();

  const maps::Costs& costs() const { return costs_; }
  int width() const { return width_; }
  int height() const { return height_; }
  // 0 outside the map.
  int factor(Cell cell) const {
    const bool on_map = cell.x >= 0 && cell.y >= 0 && cell.x < width_ && cell.y < height_;
    return on_map ? costs_[ground_[index(cell)]] : 0;
  }
  // No cell is cheaper than this, even after edits. Heuristics are multiplied by it.
  int least_factor() const { return least_factor_; }
  // Whether every open cell has the least factor.
  bool uniform() const { return costly_cells_ == 0; }
  // Whether a cell of that span of row y is blocked. Cells outside the map are.
  bool any_blocked(int low_x, int high_x, int y) const {
    return y < 0 || y >= height() || low_x < 0 || high_x >= width() ||
           blocked_[0].first_set(low_x, high_x, y) <= high_x;
  }

  // Sweeps a circle along a line, and returns one of the first blocked cells that it overlaps.
  // Touching is not overlapping. `span` is the distance between the ends, which callers often have.
  std::optional<Cell> cast_circle(Vec2 from, Vec2 to, Coord span, Coord radius, Work& work) const;
  // The factor at the middle of a circle, or 0 if the circle overlaps a blocked cell.
  int factor_under(Vec2 centre, Coord radius, Work& work) const;
  // The line's length, weighted by the factors under it. It must cross no blocked cell.
  std::int64_t cost(Vec2 from, Vec2 to, Coord span, Work& work) const {
    return std::int64_t{span} * least_factor_ + (uniform() ? 0 : extra_cost(from, to, span, work));
  }

  std::size_t memory_bytes() const {
    return ground_.size() + 2 * (blocked_[0].memory_bytes() + blocked_[1].memory_bytes());
  }

  static void fields(auto& self, auto& archive) {
    archive(self.ground_, self.least_factor_, self.costly_cells_, self.blocked_, self.costly_);
  }

 private:
  // The ground is stored in square tiles, one to a page.
  static constexpr int kTileShift = 5, kTileSide = 1 << kTileShift;

  std::size_t index(Cell cell) const {
    const std::size_t tile = (cell.y >> kTileShift) * tiles_across_ + (cell.x >> kTileShift);
    return tile << 2 * kTileShift | (cell.y & (kTileSide - 1)) << kTileShift |
           (cell.x & (kTileSide - 1));
  }
  bool set(Cell cell, maps::Ground ground);
  void lower_least_factor(int factor);
  std::int64_t extra_cost(Vec2 from, Vec2 to, Coord span, Work& work) const;

  int width_, height_, tiles_across_;
  maps::PagedArray<maps::Ground, 2 * kTileShift> ground_;
  maps::Costs costs_;
  int least_factor_ = maps::kMaxFactor;
  int costly_cells_ = 0;
  // Each by rows and transposed, so that a line can be scanned along the axis that it follows most
  // closely and crosses the fewest rows.
  std::array<BitRows, 2> blocked_, costly_;
};

}  // namespace tickmarch::sim::grid
