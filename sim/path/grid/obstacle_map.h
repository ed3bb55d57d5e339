// The terrain as one movement class sees it, arranged for straight-line checks.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "tickmarch/maps/terrain.h"
#include "tickmarch/sim/path/grid/bit_rows.h"
#include "tickmarch/sim/path/navigator.h"

namespace tickmarch::sim::grid {

class ObstacleMap {
 public:
  // Keeps a reference to the terrain.
  ObstacleMap(const maps::Terrain& terrain, const maps::Costs& costs);

  // Reads the cells again, after an edit. False if nothing changed for this class.
  bool refresh(CellRect cells);

  const maps::Costs& costs() const { return costs_; }
  int width() const { return terrain_.width(); }
  int height() const { return terrain_.height(); }
  int factor(Cell cell) const { return terrain_.factor(costs_, cell); }
  // No cell is cheaper, now or after any edit.
  int least_factor() const { return least_factor_; }
  // Every open cell has the least factor.
  bool uniform() const { return costly_cells_ == 0; }
  // Cells outside the map are blocked.
  bool any_blocked(int low_x, int high_x, int y) const {
    return y < 0 || y >= height() || low_x < 0 || high_x >= width() ||
           blocked_[0].first_set(low_x, high_x, y) <= high_x;
  }

  // A cell that a circle would overlap on its way, from among the first that it meets. Touching is
  // not overlapping. `span` is the distance between the ends.
  std::optional<Cell> cast_circle(Vec2 from, Vec2 to, Coord span, Coord radius, Work& work) const;
  // Length times the factors under the line, which must cross no blocked cell.
  std::int64_t cost(Vec2 from, Vec2 to, Coord span, Work& work) const {
    return std::int64_t{span} * least_factor_ + (uniform() ? 0 : extra_cost(from, to, span, work));
  }

  std::size_t memory_bytes() const {
    return 2 * (blocked_[0].memory_bytes() + blocked_[1].memory_bytes());
  }

 private:
  std::int64_t extra_cost(Vec2 from, Vec2 to, Coord span, Work& work) const;

  const maps::Terrain& terrain_;
  maps::Costs costs_;
  int least_factor_ = maps::kMaxFactor;
  int costly_cells_ = 0;
  // By rows, and transposed: a line is checked along whichever way it crosses fewer of.
  std::array<BitRows, 2> blocked_, costly_;
};

}  // namespace tickmarch::sim::grid
