#include "tickmarch/sim/path/grid/node_grid.h"

#include <algorithm>

namespace tickmarch::sim::grid {

Footprint::Footprint(Coord radius)
    : width((2 * radius + kCell - 1) / kCell), offset(width % 2 == 1 ? kCell / 2 : 0) {
  const auto gap_to = [&](int cell) {
    return std::max({cell * kCell - offset, offset - (cell + 1) * kCell, 0});
  };
  for (int y = -width / 2; y <= (width - 1) / 2; ++y) {
    int low_x = 0;
    while (squared(gap_to(low_x - 1)) + squared(gap_to(y)) < squared(radius)) --low_x;
    rows.push_back({y, low_x, offset == 0 ? -low_x - 1 : -low_x});
  }
}

Coord Footprint::widest_radius() const {
  // It lies between `low`, which is not too wide, and `high`, which is.
  Coord low = (width - 1) * kCell / 2, high = width * kCell / 2 + 1;
  while (high - low > 1) {
    const Coord middle = (low + high) / 2;
    const Footprint other(middle);
    (std::ranges::equal(other.rows, rows, [](Row a, Row b) { return a.low_x >= b.low_x; }) ? low
                                                                                           : high) =
        middle;
  }
  return low;
}

NodeGrid::NodeGrid(const GridCollider& collider, const Preparation& preparation)
    : width_(collider.obstacles().width()),
      height_(collider.obstacles().height()),
      tiles_across_((width_ + kClusterSide - 1) / kClusterSide),
      footprint_(collider.radius()),
      tiles_(tile_of({width_ - 1, height_ - 1}) + 1) {
  tiles_.take_all();
  preparation.run(tiles_.size() / tiles_across_, [&](int row) {
    for (int x = 0; x < width_; x += kClusterSide)
      refresh(collider.obstacles(), {x, row * kClusterSide});
  });
}

inline int NodeGrid::factor_among(const ObstacleMap& obstacles, Cell node) const {
  const int x = node.x, y = node.y, factor = obstacles.factor(node);
  // A footprint of one cell is settled by the cell's own factor.
  if (factor == 0 || footprint_.width == 1) return factor;
  for (const Footprint::Row row : footprint_.rows) {
    if (obstacles.any_blocked(x + row.low_x, x + row.high_x, y + row.y)) return 0;
  }
  if (footprint_.offset != 0 || obstacles.uniform()) return factor;
  // From a corner, a step may cross any of four cells.
  return std::max({factor, obstacles.factor({x - 1, y}), obstacles.factor({x, y - 1}),
                   obstacles.factor({x - 1, y - 1})});
}

Work NodeGrid::refresh(const ObstacleMap& obstacles, Cell origin) {
  Tile tile{};
  for (int y = 0; y < Neighbourhood::kStride; ++y) {
    for (int x = 0; x < Neighbourhood::kStride; ++x) {
      tile[y * Neighbourhood::kStride + x] =
          static_cast<std::uint8_t>(factor_among(obstacles, {origin.x + x - 1, origin.y + y - 1}));
    }
  }
  tiles_.set(tile_of(origin), tile);
  return std::ssize(tile) * footprint_.width / 3;
}

bool NodeGrid::goes_straight(const GridCollider& collider, Cell from, Cell to, Cost limit,
                             Work& work) const {
  const auto cost = collider.line_cost(position(from), position(to), work);
  // The margin allows for a diagonal step being searched as 14, not 14.14.
  return cost && *cost <= to_route_cost(limit + limit / 64 + 1);
}

std::array<Cell, 4> NodeGrid::nodes_around(Vec2 point) const {
  const Coord shift = kCell / 2 - footprint_.offset;
  const Cell nearest = cell_of(point + Vec2{shift, shift});
  const Vec2 off = point - position(nearest);
  const Cell far{nearest.x + (off.x < 0 ? -1 : 1), nearest.y + (off.y < 0 ? -1 : 1)};
  const Cell beside{far.x, nearest.y}, below{nearest.x, far.y};
  if (std::abs(off.x) >= std::abs(off.y)) return {nearest, beside, below, far};
  return {nearest, below, beside, far};
}

Cell NodeGrid::link_node(Vec2 end) const {
  const std::array<Cell, 4> nodes = nodes_around(end);
  for (const Cell node : nodes) {
    if (factor(node) != 0) return node;
  }
  return {std::clamp(nodes[0].x, 0, width_ - 1), std::clamp(nodes[0].y, 0, height_ - 1)};
}

}  // namespace tickmarch::sim::grid
