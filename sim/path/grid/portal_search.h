// A* over the gates, backwards from one goal until it has reached every source.
#pragma once

#include <cstdint>
#include <vector>

#include "tickmarch/sim/path/common/min_heap.h"
#include "tickmarch/sim/path/grid/hierarchy.h"

namespace tickmarch::sim::grid {

class PortalSearch {
 public:
  static constexpr std::uint32_t kNone = UINT32_MAX;

  // A node that routes start from.
  struct Source {
    Cell node;
    Cost cost = kNoCost;
    // The first gate of its route outside its own chunk; none if it should stay inside.
    PortalId via = kNoPortal;
    std::uint32_t next_in_cluster = kNone;
  };

  void begin(const Hierarchy& hierarchy, Cell goal);
  // The node must be able to reach the goal. Returns its index, the same for the same node.
  std::uint32_t add_source(Cell node, Work& work);
  // After the last source.
  Work seed_from_goal();
  bool done() const {
    return open_.empty() || (unreached_ == 0 && priority_of(open_.top()) >= worst_source_cost_);
  }
  Work step();

  const std::vector<Source>& sources() const { return sources_; }
  // A route that has just come through `portal` comes through this one next; none in the last
  // chunk.
  PortalId after(PortalId portal) const { return states_[state_index(portal)].parent; }
  // A word for the caller on each gate of a route, kNone at first.
  std::uint32_t& user_data(PortalId portal) {
    return states_[state_index(portal)].estimate_or_user_data;
  }
  bool expanded(PortalId portal) const;

 private:
  enum class Status : std::uint32_t { Unseen, Open, Closed };
  struct State {
    Status status = Status::Unseen;
    Cost cost = 0;
    PortalId parent = kNoPortal;
    std::uint32_t estimate_or_user_data = 0;
  };
  struct ClusterState {
    std::uint32_t generation = 0;
    std::uint32_t first_source = kNone;
    std::uint32_t state_offset = 0;  // from the id of one of its gates to the index of its state
  };

  // Gives the chunk's gates their states, if this search has not yet been there.
  ClusterState& enter(ClusterId cluster);
  // Of a gate whose chunk was entered.
  std::uint32_t state_index(PortalId portal) const {
    const PortalGraph& graph = hierarchy_->graph();
    return portal + clusters_[graph.cluster_of(graph.portal(portal).node())].state_offset;
  }

  Cost estimate(PortalId portal) const;
  void relax(PortalId portal, State& state, Cost cost, PortalId parent);
  void offer(Source& source, Cost cost, PortalId via);

  const Hierarchy* hierarchy_ = nullptr;
  Cell goal_;
  std::uint32_t generation_ = 0;
  // Only for the chunks that it enters, so that they stay in the cache however large the map.
  std::vector<State> states_;
  std::vector<ClusterState> clusters_;
  MinHeap open_;
  Work work_ = 0;

  std::vector<Source> sources_;
  std::uint32_t unreached_ = 0;
  Cost worst_source_cost_ = 0;  // no source's route costs more
  // Estimates are of the cost to whichever source is nearest.
  DistanceRange source_range_{};
  CellRect bounds_;
  Cost to_first_link_ = kNoCost;
  bool use_landmarks_ = false;
};

}  // namespace tickmarch::sim::grid
