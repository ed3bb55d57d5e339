// A* over single nodes, backward from the goal and within a window around it. Passing through
// portals adds a few cells to any route, which is too large a share of a short one.
#pragma once

#include <cstdint>
#include <vector>

#include "tickmarch/sim/path/common/min_heap.h"
#include "tickmarch/sim/path/grid/node_grid.h"

namespace tickmarch::sim::grid {

class ShortRangeSearch {
 public:
  static constexpr int kReach = 63;  // nodes from the goal, along either axis

  void begin(const NodeGrid& node_grid, int least_factor, Cell goal);
  bool covers(Cell node) const {
    return std::abs(node.x - goal_.x) <= kReach && std::abs(node.y - goal_.y) <= kReach;
  }
  // Call it once for each node, before the first step. Routes that cost more than the largest
  // `limit` are not explored.
  void add_source(Cell node, Cost limit);
  bool done() const { return unreached_ == 0 || open_.empty(); }
  Work step();

  bool expanded(Cell node) const {
    return !states_.empty() && covers(node) && state(node).generation == generation_ + kClosed;
  }
  // For an expanded node: its cost to the goal, and the first step toward the goal.
  Cost cost(Cell node) const { return state(node).cost; }
  int step_from(Cell node) const { return state(node).step; }

 private:
  static constexpr int kSide = 2 * (kReach + 1);
  static constexpr std::uint16_t kClosed = 1;

  struct State {
    std::uint16_t generation = 0;  // generation_ if open, plus kClosed if closed; else stale
    std::uint8_t step = 0;
    bool is_source = false;
    Cost cost = 0;
  };

  int state_index(Cell node) const {
    return (node.y - goal_.y + kReach) * kSide + node.x - goal_.x + kReach;
  }
  const State& state(Cell node) const { return states_[state_index(node)]; }

  const NodeGrid* node_grid_ = nullptr;
  int least_factor_ = 1;
  Cell goal_;
  std::uint16_t generation_ = 0;
  std::vector<State> states_;
  MinHeap open_;
  int unreached_ = 0;
  CellRect bounds_;  // of the sources
  Cost limit_ = 0;
};

}  // namespace tickmarch::sim::grid
