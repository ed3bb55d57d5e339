// The abstract graph of HPA*. Its vertices are portals. An edge joins each portal to its partner,
// and to every portal that can be walked to within its cluster.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "tickmarch/maps/map.h"
#include "tickmarch/maps/paged_array.h"
#include "tickmarch/sim/path/grid/cluster_builder.h"

namespace tickmarch::sim::grid {

using ClusterId = std::uint32_t;

// A search reads this many portals at a time. Ids are given out so that a batch which begins a
// multiple of this after a cluster's first portal lies within one page of a PortalTable.
inline constexpr int kPortalBatch = 4;
template <class T>
using PortalTable = maps::PagedArray<T, 7>;

class PortalGraph {
 public:
  // A link of the map, attached to nodes.
  struct Link {
    maps::Link exact;
    std::array<Cell, 2> nodes;                              // entrance and exit
    std::array<PortalId, 2> portals{kNoPortal, kNoPortal};  // none while an end is closed
  };

  // Starts with every cluster closed; replace() fills them in.
  PortalGraph(const NodeGrid& node_grid, std::span<const maps::Link> links);

  int clusters_across() const { return across_; }
  int clusters_down() const { return down_; }
  ClusterId cluster_count() const { return static_cast<ClusterId>(clusters_.size()); }
  ClusterId cluster_of(Cell node) const {
    return (node.y >> kClusterShift) * across_ + (node.x >> kClusterShift);
  }
  Cell origin(ClusterId id) const {
    return {static_cast<int>(id) % across_ * kClusterSide,
            static_cast<int>(id) / across_ * kClusterSide};
  }
  const Cluster& cluster(ClusterId id) const { return clusters_[id]; }
  const Cluster& cluster_at(Cell node) const { return clusters_[cluster_of(node)]; }

  // Every portal's id is below this, though not every such id is in use.
  PortalId portal_limit() const { return static_cast<PortalId>(portals_.size()); }
  const ClusterPortal& portal(PortalId id) const { return portals_[id]; }
  bool in_use(PortalId id) const { return portals_[id].component != 0; }
  std::span<const Link> links() const { return links_; }
  std::span<const ClusterPortal> link_ends(ClusterId id) const;

  // The cost from a node to a portal of its cluster, without leaving the cluster.
  Cost cost_to(Cell node, PortalId id) const {
    const Cluster& home = cluster_at(node);
    return home.cost_to(node, static_cast<int>(id - home.first_portal), portals_[id]);
  }
  // Calls visit(id, cost) for each portal that an open node can walk to within its cluster.
  template <class Visit>
  void for_portals_from(Cell node, Visit visit) const {
    const Cluster& home = cluster_at(node);
    const LocalCost* costs = home.uniform_factor != 0
                                 ? nullptr
                                 : home.node_costs.data() + local_index(node) * home.portal_count;
    for (int i = 0; i < home.portal_count; ++i) {
      const Cost cost =
          costs != nullptr ? costs[i] : home.cost_to(node, i, portals_[home.first_portal + i]);
      if (cost != kNoLocalCost) visit(home.first_portal + i, cost);
    }
  }
  // The costs from a portal's partner to each portal of the partner's cluster.
  const LocalCost* costs_beyond(const ClusterPortal& portal) const {
    return &portal_costs_[portal.beyond.costs];
  }
  // Like for_portals_from(), but from a portal, which is itself among those visited.
  template <class Visit>
  void for_sibling_portals(PortalId id, Visit visit) const {
    const Cluster& home = cluster_at(portals_[id].node());
    const PortalId first = home.first_portal, count = home.portal_count;
    const LocalCost* costs = &portal_costs_[costs_from(home, id - first)];
    for (PortalId i = 0; i < count; ++i) {
      if (costs[i] != kNoLocalCost) visit(first + i, static_cast<Cost>(costs[i]));
    }
  }

  // Installs the builder's cluster, and pairs its portals with their partners. The builder is left
  // holding the old cluster.
  void replace(ClusterId id, ClusterBuilder& builder);

  void share();
  // After loading: gives each cluster that has changed the tables that Cluster::fields() leaves
  // out. The cluster `stale`, if there is one, no longer fits its nodes, and gets those of
  // `tables`.
  void restore_tables(const NodeGrid& node_grid, ClusterId stale, const Cluster& tables);

  std::size_t memory_bytes() const;

  static void fields(auto& self, auto& archive) {
    archive(self.clusters_, self.portals_, self.portal_costs_, self.links_);
  }

 private:
  // A row has the costs from one portal to all of its cluster's, and never spans two pages: a
  // cluster's rows either fit in one, or are padded to a power of two.
  using CostTable = maps::PagedArray<LocalCost, 12>;
  static_assert(2 * maps::kMaxLinks + 4 * kClusterSide <= CostTable::kPageLength);
  static std::uint32_t row_length(std::uint32_t portal_count) {
    return portal_count * portal_count <= CostTable::kPageLength ? portal_count
                                                                 : std::bit_ceil(portal_count);
  }
  static std::uint32_t costs_from(const Cluster& cluster, std::uint32_t index) {
    return cluster.first_portal_cost + index * row_length(cluster.portal_count);
  }

  void join(PortalId a, PortalId b);
  PartnerPlace place_of(PortalId id) const;
  void retire_portals(const Cluster& cluster);

  int across_, down_;
  maps::PagedArray<Cluster, 0> clusters_;
  PortalTable<ClusterPortal> portals_;
  CostTable portal_costs_;  // packed together, since reading it is most of a search
  std::vector<Link> links_;
  std::vector<ClusterPortal> link_ends_;  // by cluster
};

}  // namespace tickmarch::sim::grid
