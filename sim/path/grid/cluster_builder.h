#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "tickmarch/sim/path/grid/cluster.h"

namespace tickmarch::sim::grid {

// Builds a chunk in steps of bounded work.
class ClusterBuilder {
 public:
  // Finds the parts and the gates. `link_ends` may include closed nodes, which are left out.
  Work begin(const NodeGrid& node_grid, Cell origin, std::span<const ClusterPortal> link_ends);
  bool done() const { return measured_ >= portals_.size(); }
  // Finds the costs to the next few gates.
  Work measure();

  Cluster& cluster() { return cluster_; }
  std::span<const ClusterPortal> portals() const { return portals_; }
  std::span<const LocalCost> portal_costs() const { return portal_costs_; }

 private:
  // The chunk's nodes with a closed border.
  static constexpr int kStride = kClusterSide + 2;
  static constexpr int padded(int local) {
    return (local / kClusterSide + 1) * kStride + local % kClusterSide + 1;
  }

  void find_components();
  void find_step_costs();
  void place_portals(const NodeGrid& node_grid, Cell origin, int side);
  void add_portal(ClusterPortal portal);

  Cluster cluster_;
  std::vector<ClusterPortal> portals_;
  std::vector<LocalCost> portal_costs_;
  std::size_t measured_ = 0;
  std::array<std::uint8_t, kStride * kStride> factors_{};
  // To the four neighbours that come earlier in reading order; 0 where there is no step.
  std::array<std::array<std::uint8_t, 4>, kStride * kStride> step_costs_{};
};

}  // namespace tickmarch::sim::grid
