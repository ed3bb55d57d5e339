// All that searches need for one movement class at one unit size, and its repair after edits. A
// repair rebuilds the dirty clusters, relabels the regions if connections have changed, and then
// updates the landmarks. Searches may run once the first two are done.
#pragma once

#include <span>
#include <vector>

#include "tickmarch/sim/path/grid/landmarks.h"
#include "tickmarch/sim/path/grid/portal_graph.h"
#include "tickmarch/sim/path/grid/regions.h"

namespace tickmarch::sim::grid {

class Hierarchy {
 public:
  // Builds the clusters; call finish() next. It serves every collider with the same obstacles and
  // footprint.
  Hierarchy(const GridCollider& collider, std::span<const maps::Link> links,
            const Preparation& preparation);
  // A copy for a copy of the obstacles.
  Hierarchy(const Hierarchy& other, const ObstacleMap& obstacles);
  Hierarchy(const Hierarchy&) = delete;
  Hierarchy& operator=(const Hierarchy&) = delete;

  // Builds the rest on the calling thread, and lets copies share all the tables.
  void finish(const Preparation& preparation);

  const ObstacleMap& obstacles() const { return obstacles_; }
  const NodeGrid& node_grid() const { return node_grid_; }
  const PortalGraph& graph() const { return graph_; }
  const GridRegions& regions() const { return regions_; }
  const GridLandmarks& landmarks() const { return landmarks_; }

  // Marks the clusters that an edit of these cells can affect.
  void invalidate(CellRect cells);
  // As in Navigator.
  bool ready() const { return dirty_.empty() && regions_.done(); }
  bool settled() const { return ready() && landmarks_.done(); }
  // Call it only while not settled().
  Work repair_step();

  std::size_t memory_bytes() const;

  void save(Writer& writer) const;
  void load(Reader& reader);

 private:
  static void visit(auto& self, auto& archive) {
    archive(self.node_grid_, self.graph_, self.regions_, self.landmarks_, self.dirty_, self.queued_,
            self.rebuilt_, self.building_);
    if (self.building_) archive(self.builder_);
  }
  Work rebuild_step();
  void install(ClusterId id, ClusterBuilder& builder);

  const ObstacleMap& obstacles_;
  NodeGrid node_grid_;
  GridCollider widest_;  // of the colliders that it serves
  PortalGraph graph_;
  GridRegions regions_;
  GridLandmarks landmarks_;

  std::vector<ClusterId> dirty_;
  std::vector<bool> queued_;  // by cluster: in dirty_, and not yet begun
  std::size_t rebuilt_ = 0;   // how many of dirty_ are done
  bool building_ = false;
  ClusterBuilder builder_;
};

}  // namespace tickmarch::sim::grid
