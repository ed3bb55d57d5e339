#include "tickmarch/sim/path/grid/portal_graph.h"

#include <algorithm>
#include <tuple>

namespace tickmarch::sim::grid {
namespace {

int end_of(const ClusterPortal& portal) { return portal.kind == PortalKind::LinkExit ? 1 : 0; }

// Adds a run whose last batch can be read whole, without leaving the page.
std::uint32_t add_batched_run(auto& table, std::size_t length) {
  const std::size_t room = (0 - table.size()) % table.kPageLength;
  if (length + kPortalBatch - 1 > room) table.grow_to(table.size() + room);
  table.grow_to(table.size() + length);
  return static_cast<std::uint32_t>(table.size() - length);
}

}  // namespace

PortalGraph::PortalGraph(const NodeGrid& node_grid, std::span<const maps::Link> links)
    : across_((node_grid.width() + kClusterSide - 1) / kClusterSide),
      down_((node_grid.height() + kClusterSide - 1) / kClusterSide),
      clusters_(static_cast<std::size_t>(across_) * down_) {
  clusters_.take_all();  // in one go, so that they lie side by side in memory
  for (const maps::Link& link : links) {
    const Link placed{link, {node_grid.link_node(link.from.at), node_grid.link_node(link.to.at)}};
    for (const int end : {0, 1}) {
      link_ends_.push_back({.x = static_cast<std::int16_t>(placed.nodes[end].x),
                            .y = static_cast<std::int16_t>(placed.nodes[end].y),
                            .kind = end == 0 ? PortalKind::LinkEntrance : PortalKind::LinkExit,
                            .link = static_cast<std::uint16_t>(links_.size()),
                            .crossing_cost = static_cast<Cost>(link.cost)});
    }
    links_.push_back(placed);
  }
  std::ranges::sort(link_ends_, {}, [&](const ClusterPortal& end) {
    return std::tuple(cluster_of(end.node()), end.link, end.kind);
  });
}

std::span<const ClusterPortal> PortalGraph::link_ends(ClusterId id) const {
  return std::ranges::equal_range(link_ends_, id, {},
                                  [&](const ClusterPortal& end) { return cluster_of(end.node()); });
}

void PortalGraph::replace(ClusterId id, ClusterBuilder& builder) {
  Cluster &cluster = clusters_.write(id), &built = builder.cluster();
  const std::span<const ClusterPortal> portals = builder.portals();
  retire_portals(cluster);
  built.first_portal = cluster.first_portal;
  built.first_portal_cost = cluster.first_portal_cost;
  built.portal_capacity = cluster.portal_capacity;
  if (built.portal_count > built.portal_capacity) {
    // The cluster moves to new ids. Doubling its capacity bounds how many it can ever abandon.
    built.portal_capacity =
        static_cast<std::uint16_t>(std::max<int>(built.portal_count, 2 * built.portal_capacity));
    built.first_portal = add_batched_run(portals_, built.portal_capacity);
    built.first_portal_cost =
        add_batched_run(portal_costs_, built.portal_capacity * row_length(built.portal_capacity));
  }
  std::swap(cluster, built);
  for (std::uint32_t i = 0; i < portals.size(); ++i) {
    portals_.write(cluster.first_portal + i) = portals[i];
    std::ranges::copy(builder.portal_costs().subspan(i * portals.size(), portals.size()),
                      &portal_costs_.write(costs_from(cluster, i)));
  }

  for (int side = 0; side < 4; ++side) {
    const int count = cluster.side_starts[side + 1] - cluster.side_starts[side];
    if (count == 0) continue;
    const Cluster& neighbour = cluster_at(stepped(origin(id), side, kClusterSide));
    const int facing = (side + 2) % 4;
    // If the counts differ, the neighbour is still to be rebuilt, and will pair up then.
    if (neighbour.side_starts[facing + 1] - neighbour.side_starts[facing] != count) continue;
    for (int i = 0; i < count; ++i) {
      join(cluster.first_portal + cluster.side_starts[side] + i,
           neighbour.first_portal + neighbour.side_starts[facing] + i);
    }
  }
  for (int i = cluster.border_count(); i < cluster.portal_count; ++i) {
    std::array<PortalId, 2>& ends = links_[portals[i].link].portals;
    ends[end_of(portals[i])] = cluster.first_portal + i;
    if (ends[0] != kNoPortal && ends[1] != kNoPortal) join(ends[0], ends[1]);
  }
}

void PortalGraph::join(PortalId a, PortalId b) {
  portals_.write(a).partner = b;
  portals_.write(b).partner = a;
  portals_.write(a).beyond = place_of(b);
  portals_.write(b).beyond = place_of(a);
}

PartnerPlace PortalGraph::place_of(PortalId id) const {
  static_assert(squared(maps::kMaxMapSide / kClusterSide) - 1 <= UINT16_MAX);
  const ClusterId home = cluster_of(portals_[id].node());
  const Cluster& cluster = clusters_[home];
  const std::uint32_t index = id - cluster.first_portal;
  return {costs_from(cluster, index), static_cast<std::uint16_t>(home),
          static_cast<std::uint16_t>(index), cluster.portal_count};
}

void PortalGraph::retire_portals(const Cluster& cluster) {
  for (PortalId id = cluster.first_portal; id < cluster.first_portal + cluster.portal_count; ++id) {
    ClusterPortal& old = portals_.write(id);
    if (old.partner != kNoPortal) portals_.write(old.partner).partner = kNoPortal;
    if (old.kind != PortalKind::Border) links_[old.link].portals[end_of(old)] = kNoPortal;
    old = {};
  }
}

void PortalGraph::restore_tables(const NodeGrid& node_grid, ClusterId stale,
                                 const Cluster& tables) {
  ClusterBuilder builder;
  clusters_.for_own_elements([&](std::size_t index, const Cluster&) {
    const auto id = static_cast<ClusterId>(index);
    builder.begin(node_grid, origin(id), link_ends(id));
    while (!builder.done()) builder.measure();
    const Cluster& source = id == stale ? tables : builder.cluster();
    clusters_.write(id).node_costs = source.node_costs;
    clusters_.write(id).components = source.components;
  });
}

void PortalGraph::share() {
  clusters_.share();
  portals_.share();
  portal_costs_.share();
}

std::size_t PortalGraph::memory_bytes() const {
  std::size_t bytes = clusters_.size() * sizeof(Cluster) + portals_.size() * sizeof(ClusterPortal) +
                      portal_costs_.size() * sizeof(LocalCost);
  for (ClusterId id = 0; id < cluster_count(); ++id) {
    const Cluster& cluster = clusters_[id];
    bytes += cluster.node_costs.capacity() * sizeof(LocalCost) + cluster.components.capacity() +
             cluster.paths.capacity() * sizeof(ClusterPath);
  }
  return bytes;
}

}  // namespace tickmarch::sim::grid
