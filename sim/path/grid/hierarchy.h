// Everything that searches need for one movement class at one size, and its repair after edits.
#pragma once

#include <span>
#include <vector>

#include "tickmarch/sim/path/grid/landmarks.h"
#include "tickmarch/sim/path/grid/portal_graph.h"
#include "tickmarch/sim/path/grid/regions.h"

namespace tickmarch::sim::grid {

class Hierarchy {
 public:
  // Serves every body with the same walls and footprint.
  Hierarchy(const Body& body, std::span<const maps::Link> links);
  Hierarchy(const Hierarchy&) = delete;
  Hierarchy& operator=(const Hierarchy&) = delete;

  const Walls& walls() const { return walls_; }
  const Lattice& lattice() const { return lattice_; }
  const GateGraph& graph() const { return graph_; }
  const Regions& regions() const { return regions_; }
  const Landmarks& landmarks() const { return landmarks_; }

  // The walls have changed in these cells.
  void invalidate(CellRect cells);
  bool ready() const { return stale_.empty() && regions_.done(); }
  bool settled() const { return ready() && landmarks_.done(); }
  // Only until settled.
  Work repair_step();

  std::size_t memory_bytes() const;

 private:
  Work rebuild_step();

  const Walls& walls_;
  Lattice lattice_;
  GateGraph graph_;
  Regions regions_;
  Landmarks landmarks_;

  std::vector<ChunkId> stale_;
  std::vector<bool> waiting_;  // in stale_, and not yet begun
  std::size_t rebuilt_ = 0;    // how many of stale_
  bool building_ = false;
  ChunkBuilder builder_;
};

}  // namespace tickmarch::sim::grid
