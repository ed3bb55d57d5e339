#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "tickmarch/sim/path/grid/node_grid.h"

namespace tickmarch::sim::grid {

// A NodeGrid that never changes, whose nodes also have indices. These include a border of closed
// nodes, so that a search can look at all eight neighbours without checking bounds.
class IndexedNodeGrid : public NodeGrid {
 public:
  explicit IndexedNodeGrid(const GridCollider& collider)
      : NodeGrid(collider), factors_(static_cast<std::size_t>(width() + 2) * (height() + 2)) {
    for (int step = 0; step < 8; ++step) index_steps_[step] = index(kSteps[step]) - index({0, 0});
    for (Cell node; node.y < height(); ++node.y) {
      for (node.x = 0; node.x < width(); ++node.x)
        factors_[index(node)] = static_cast<std::uint8_t>(around(node).factor());
    }
  }

  int size() const { return static_cast<int>(factors_.size()); }
  int index(Cell node) const { return (node.y + 1) * (width() + 2) + node.x + 1; }
  Cell node(int index) const { return {index % (width() + 2) - 1, index / (width() + 2) - 1}; }
  int index_step(int step) const { return index_steps_[step]; }
  using NodeGrid::factor;
  int factor(int index) const { return factors_[index]; }

 private:
  std::array<int, 8> index_steps_{};
  std::vector<std::uint8_t> factors_;
};

}  // namespace tickmarch::sim::grid
