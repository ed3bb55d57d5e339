// Weighted A* over the portal graph. It runs backward from one goal until it has reached every
// source, so one search serves a whole group. Call begin(), add_source() for each start,
// seed_from_goal(), and then step() until done().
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
    // The portal by which its route enters the next cluster; none if the route stays in this one.
    PortalId via = kNoPortal;
    std::uint32_t next_in_cluster = kNone;
  };

  void begin(const Hierarchy& hierarchy, Cell goal);
  // The node must be able to reach the goal. Returns its index in sources(); adding a node twice
  // gives the same index.
  std::uint32_t add_source(Cell node, Work& work);
  // Opens the portals of the goal's cluster.
  Work seed_from_goal();
  bool done() const {
    return open_.empty() || (unreached_ == 0 && priority_of(open_.top()) >= worst_source_cost_);
  }
  Work step();

  const std::vector<Source>& sources() const { return sources_; }
  // For a route that enters a cluster by `portal`, the portal by which it enters the next; none if
  // the goal is in this cluster.
  PortalId after(PortalId portal) const { return states_[state_index(portal)].parent; }
  // A word that the caller may use, on each portal of a finished route. It starts as kNone.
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
    std::uint32_t estimate_or_user_data = 0;  // the heuristic while it is open, then user_data()
  };
  struct ClusterState {
    std::uint32_t generation = 0;  // the rest is valid if this is generation_
    std::uint32_t first_source = kNone;
    std::uint32_t state_offset = 0;  // added to a portal's id to index states_
  };

  // Allocates states for the cluster's portals, the first time that this search reaches it.
  ClusterState& enter(ClusterId cluster);
  // The portal's cluster must have been entered.
  std::uint32_t state_index(PortalId portal) const {
    const PortalGraph& graph = hierarchy_->graph();
    return portal + clusters_[graph.cluster_of(graph.portal(portal).node())].state_offset;
  }

  Cost estimate(PortalId portal) const;
  void relax(PortalId portal, State& state, Cost cost, PortalId parent);
  void offer(Source& source, Cost cost, PortalId via);

  const Hierarchy* hierarchy_ = nullptr;
  Cell goal_;
  std::uint32_t generation_ = 0;  // counts searches, which saves clearing clusters_
  // Only for the clusters that were entered, so that they fit the cache however large the map is.
  std::vector<State> states_;
  std::vector<ClusterState> clusters_;
  MinHeap open_;
  Work work_ = 0;

  std::vector<Source> sources_;
  std::uint32_t unreached_ = 0;
  Cost worst_source_cost_ = 0;  // no source's route costs more
  // For the heuristic, which bounds the cost to whichever source is nearest.
  DistanceRange source_range_{};
  CellRect bounds_;
  Cost to_first_link_ = kNoCost;  // no route that takes a link costs less
  bool use_landmarks_ = false;
};

}  // namespace tickmarch::sim::grid
