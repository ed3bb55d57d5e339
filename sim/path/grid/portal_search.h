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
  GateId after(GateId gate) const { return states_[state_index(gate)].parent; }
  // A word for the caller on each gate of a route, kNone at first.
  std::uint32_t& note(GateId gate) { return states_[state_index(gate)].estimate_or_note; }
  bool expanded(GateId gate) const;

 private:
  enum class Status : std::uint32_t { Unseen, Open, Closed };
  struct State {
    Status status = Status::Unseen;
    Cost cost = 0;
    GateId parent = kNoGate;
    std::uint32_t estimate_or_note = 0;
  };
  struct ChunkState {
    std::uint32_t visit = 0;
    std::uint32_t first_source = kNone;
    std::uint32_t state_offset = 0;  // from the id of one of its gates to the index of its state
  };

  // Gives the chunk's gates their states, if this search has not yet been there.
  ChunkState& enter(ChunkId chunk);
  // Of a gate whose chunk was entered.
  std::uint32_t state_index(GateId gate) const {
    const GateGraph& graph = hierarchy_->graph();
    return gate + chunks_[graph.chunk_of(graph.gate(gate).node())].state_offset;
  }

  Cost estimate(GateId gate) const;
  void relax(GateId gate, State& state, Cost cost, GateId parent);
  void offer(Source& source, Cost cost, GateId via);

  const Hierarchy* hierarchy_ = nullptr;
  Cell goal_;
  std::uint32_t visit_ = 0;
  // Only for the chunks that it enters, so that they stay in the cache however large the map.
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
