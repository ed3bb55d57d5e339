// Jump point search (Harabor and Grastien), extended to weighted grids and guided by ALT landmarks.
// It finds the least cost, as A* does, but expands only the nodes where a path may need to turn.
#pragma once

#include <cstdint>
#include <vector>

#include "tickmarch/sim/path/classic/jump_table.h"
#include "tickmarch/sim/path/classic/node_landmarks.h"
#include "tickmarch/sim/path/common/min_heap.h"

namespace tickmarch::sim::grid {

// It ignores links.
class JumpPointSearch {
 public:
  explicit JumpPointSearch(const StaticGraph& graph);

  NodePath find(int start, int goal);

  // Whether the last search expanded the node.
  bool expanded(int node) const { return states_[node].expanded; }
  std::size_t memory_bytes() const {
    return states_.size() * sizeof(State) + jumps_.memory_bytes() + landmarks_.memory_bytes();
  }

 private:
  struct State {
    Cost cost = kNoCost;
    std::uint8_t step = 0;        // of the jump that led here
    std::uint8_t length = 0;      // of that jump; 0 at the start
    std::uint8_t successors = 0;  // a bit for each step that is worth taking
    bool expanded = false;
  };

  void expand(int node);
  void reach(int node, Cell at, Cost cost, int step, int length);

  const StaticGraph& graph_;
  JumpTable jumps_;
  NodeLandmarks landmarks_;
  std::vector<State> states_;
  std::vector<int> touched_;  // the states to reset before the next search
  MinHeap open_;
  int goal_ = 0;
  Cell target_;
};

}  // namespace tickmarch::sim::grid
