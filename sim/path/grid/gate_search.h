// A* over the gates, backwards from one goal until it has reached every source.
#pragma once

#include <cstdint>
#include <vector>

#include "tickmarch/sim/path/grid/hierarchy.h"

namespace tickmarch::sim::grid {

class GateSearch {
 public:
  static constexpr std::uint32_t kNone = UINT32_MAX;

  // A node that routes start from.
  struct Source {
    Cell node;
    Cost cost = kNoCost;
    // The first gate of its route outside its own chunk; none if it should stay inside.
    GateId via = kNoGate;
    std::uint32_t next_in_chunk = kNone;
  };

  void begin(const Hierarchy& hierarchy, Cell goal);
  // The node must be able to reach the goal. Returns its index, the same for the same node.
  std::uint32_t add_source(Cell node, Work& work);
  // After the last source.
  Work launch();
  bool done() const {
    return open_.empty() || (unreached_ == 0 && priority_of(open_.top()) >= enough_);
  }
  Work step();

  const std::vector<Source>& sources() const { return sources_; }
  // A route that has just come through `gate` comes through this one next; none in the last chunk.
  GateId after(GateId gate) const { return states_[gate].parent; }
  // A word for the caller on each gate of a route, kNone at first.
  std::uint32_t& note(GateId gate) { return states_[gate].estimate_or_note; }
  bool expanded(GateId gate) const { return states_[gate].visit == visit_ + 1; }

 private:
  struct State {
    std::uint32_t visit = 0;  // visit_ while open, one more once closed
    Cost cost = 0;
    GateId parent = kNoGate;
    std::uint32_t estimate_or_note = 0;
  };
  struct ChunkState {
    std::uint32_t visit = 0;
    std::uint32_t first_source = kNone;
  };

  Cost estimate(GateId gate) const;
  void relax(GateId gate, Cost cost, GateId parent);
  void offer(Source& source, Cost cost, GateId via);

  const Hierarchy* hierarchy_ = nullptr;
  Cell goal_;
  std::uint32_t visit_ = 0;
  std::vector<State> states_;
  std::vector<ChunkState> chunks_;
  MinHeap open_;
  Work work_ = 0;

  std::vector<Source> sources_;
  std::uint32_t unreached_ = 0;
  Cost enough_ = 0;  // no source's route costs more
  // Estimates are of the cost to whichever source is nearest.
  BearingRange bearings_{};
  CellRect bounds_;
  Cost to_first_link_ = kNoCost;
  bool use_landmarks_ = false;
};

}  // namespace tickmarch::sim::grid
