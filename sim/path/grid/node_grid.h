// The nodes that grid searches step between: one a cell, open where the body fits.
#pragma once

#include <array>
#include <cstdint>
#include <cstdlib>
#include <vector>

#include "tickmarch/sim/path/grid/obstacle_map.h"

namespace tickmarch::sim::grid {

// A straight step on plain ground costs 10, a diagonal one 14. The longest path that the largest
// map can hold, at the highest factor, stays below 2^31.
using Cost = std::uint32_t;
inline constexpr Cost kStraight = 10, kDiagonal = 14;
inline constexpr Cost kNoCost = UINT32_MAX;

// The straight steps come first, clockwise from east. Diagonal 4 + i lies between i and i + 1.
inline constexpr std::array<Cell, 8> kSteps = {
    {{1, 0}, {0, 1}, {-1, 0}, {0, -1}, {1, 1}, {-1, 1}, {-1, -1}, {1, -1}}};

constexpr Cell stepped(Cell from, int step, int times = 1) {
  return {from.x + kSteps[step].x * times, from.y + kSteps[step].y * times};
}
// One step of the shortest way across open ground, diagonal steps first.
constexpr Cell toward(Cell from, Cell to) {
  return {from.x + std::clamp(to.x - from.x, -1, 1), from.y + std::clamp(to.y - from.y, -1, 1)};
}
constexpr Cost step_length(int step) { return step < 4 ? kStraight : kDiagonal; }
// Half the step is walked on each cell, so it costs the same both ways.
constexpr Cost mean_step_cost(int step, int factor, int other_factor) {
  return step_length(step) / 2 * (factor + other_factor);
}
constexpr Cost octile(int across, int down) {
  return kStraight * std::max(across, down) + (kDiagonal - kStraight) * std::min(across, down);
}
inline Cost octile(Cell a, Cell b) { return octile(std::abs(a.x - b.x), std::abs(a.y - b.y)); }
// To the nearest cell of the rectangle.
constexpr Cost octile(Cell a, CellRect b) {
  return octile(std::max({b.low.x - a.x, a.x - b.high.x, 0}),
                std::max({b.low.y - a.y, a.y - b.high.y, 0}));
}
// In the units of Route::cost.
constexpr std::int64_t to_route_cost(Cost cost) { return std::int64_t{cost} * kCell / kStraight; }

// Visits the cells from (0,0) to `last` in growing squares round `centre`, while go_on(ring).
template <class GoOn, class Visit>
void for_rings(Cell centre, Cell last, GoOn go_on, Visit visit) {
  const int x = std::clamp(centre.x, 0, last.x), y = std::clamp(centre.y, 0, last.y);
  const int rings = std::max({x, y, last.x - x, last.y - y});
  visit(Cell{x, y});
  for (int ring = 1; ring <= rings && go_on(ring); ++ring) {
    for (const int row : {y - ring, y + ring}) {
      if (row < 0 || row > last.y) continue;
      for (int i = std::max(x - ring, 0); i <= std::min(x + ring, last.x); ++i) visit(Cell{i, row});
    }
    for (const int column : {x - ring, x + ring}) {
      if (column < 0 || column > last.x) continue;
      for (int i = std::max(y - ring + 1, 0); i <= std::min(y + ring - 1, last.y); ++i) {
        visit(Cell{column, i});
      }
    }
  }
}

// When a diagonal step may pass the two cells beside it.
enum class Diagonals : std::uint8_t { Strict, OneSide, Always, Never };

// The cells that a body on a node overlaps. A body that needs a gap of an odd number of cells
// stands on cell centres, any other on corners, so each finds the middle of the gap it just fits.
struct Footprint {
  struct Row {
    int y, low_x, high_x;  // from the node's cell

    friend bool operator==(const Row&, const Row&) = default;
  };

  explicit Footprint(Coord radius);

  int width;     // in cells
  Coord offset;  // of a node within its cell, along both axes
  std::vector<Row> rows;

  friend bool operator==(const Footprint&, const Footprint&) = default;
};

class NodeGrid {
 public:
  explicit NodeGrid(const GridCollider& collider);

  // Reads the walls again for these nodes, which may reach past the map.
  Work refresh(const ObstacleMap& obstacles, CellRect nodes);

  int width() const { return width_; }
  int height() const { return height_; }
  const Footprint& footprint() const { return footprint_; }
  bool contains(Cell node) const {
    return node.x >= 0 && node.y >= 0 && node.x < width_ && node.y < height_;
  }
  Vec2 position(Cell node) const {
    return {node.x * kCell + footprint_.offset, node.y * kCell + footprint_.offset};
  }
  // The four nodes round a point, the nearest first. They may be outside the map.
  std::array<Cell, 4> nodes_around(Vec2 point) const;
  // Where a link's end joins the lattice: the nearest of those that is open, if any is.
  Cell link_node(Vec2 end) const;

  // Indices include a closed border, so every node has eight neighbours.
  int size() const { return static_cast<int>(factors_.size()); }
  int index(Cell node) const { return (node.y + 1) * (width_ + 2) + node.x + 1; }
  Cell node(int index) const { return {index % (width_ + 2) - 1, index / (width_ + 2) - 1}; }
  int index_step(int step) const { return index_steps_[step]; }
  // 0 where the body does not fit.
  int factor(int index) const { return factors_[index]; }
  int factor(Cell node) const { return contains(node) ? factors_[index(node)] : 0; }

  // Bit i is set if kSteps[i] is allowed from here.
  unsigned moves(int index, Diagonals rule = Diagonals::Strict) const {
    unsigned open = 0;
    for (int step = 0; step < 8; ++step) {
      open |= (factors_[index + index_steps_[step]] != 0 ? 1U : 0U) << step;
    }
    const unsigned before = open & 15, after = (before >> 1 | before << 3) & 15;
    const std::array<unsigned, 4> passable = {before & after, before | after, 15, 0};
    return open & (15 | passable[static_cast<int>(rule)] << 4);
  }

 private:
  int width_, height_;
  Footprint footprint_;
  std::array<int, 8> index_steps_{};
  std::vector<std::uint8_t> factors_;
};

}  // namespace tickmarch::sim::grid
