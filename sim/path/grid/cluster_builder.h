#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "tickmarch/sim/path/grid/cluster.h"

namespace tickmarch::sim::grid {

// Builds one cluster in steps of bounded work: call begin(), then measure() until done(), and then
// trace_paths() until traced().
class ClusterBuilder {
 public:
  // Finds the components and the portals. Link ends on closed nodes are left out.
  Work begin(const NodeGrid& node_grid, Cell origin, std::span<const ClusterPortal> link_ends);
  bool done() const { return measured_ >= portals_.size(); }
  // Finds the costs from every node to the next eight portals.
  Work measure();

  // Once done(): traces the paths from the next border portal, for units no wider than `widest`.
  Work trace_paths(const NodeGrid& node_grid, const GridCollider& widest);
  bool traced() const { return traced_ == cluster_.border_count(); }

  Cluster& cluster() { return cluster_; }
  std::span<const ClusterPortal> portals() const { return portals_; }
  std::span<const LocalCost> portal_costs() const { return portal_costs_; }

  static void fields(auto& self, auto& archive) {
    archive(self.cluster_, self.cluster_.node_costs, self.cluster_.components, self.portals_,
            self.portal_costs_, self.measured_, self.traced_, self.factors_, self.step_costs_);
  }

 private:
  // The working arrays add a border of closed nodes to the cluster, to save bounds checks.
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
  int traced_ = 0;
  std::array<std::uint8_t, kStride * kStride> factors_{};
  // From each node to its four neighbours that come earlier in reading order; 0 if not allowed.
  std::array<std::array<std::uint8_t, 4>, kStride * kStride> step_costs_{};
};

}  // namespace tickmarch::sim::grid
