// A cluster is a square of 16 by 16 nodes, the unit of search and of repair. It stores the cost
// from each of its nodes to each of its portals, so neither joining a start to the portal graph nor
// tracing a route through the cluster takes a search.
#pragma once

#include <array>
#include <cstdint>
#include <type_traits>
#include <vector>

#include "tickmarch/sim/path/grid/node_grid.h"

namespace tickmarch::sim::grid {

// A cost within one cluster. The longest path through one, at the highest factor, stays below
// kNoLocalCost, which means that there is no path.
using LocalCost = std::int16_t;
inline constexpr LocalCost kNoLocalCost = 32'000;

// A node's index within its cluster.
constexpr int local_index(Cell node) {
  return (node.y & (kClusterSide - 1)) * kClusterSide + (node.x & (kClusterSide - 1));
}

constexpr Cell local_node(Cell origin, int local) {
  return {origin.x + local % kClusterSide, origin.y + local / kClusterSide};
}

using PortalId = std::uint32_t;
inline constexpr PortalId kNoPortal = UINT32_MAX;

enum class PortalKind : std::uint8_t { Border, LinkEntrance, LinkExit };

// Where PortalGraph keeps the tables of a portal's partner. With this copy a search asks for them
// all at once, and waits for memory once instead of four times in a row.
struct PartnerPlace {
  std::uint32_t costs = 0;  // where the costs from the partner to the portals of its cluster begin
  std::uint16_t cluster = 0;
  std::uint16_t index = 0;  // of the partner in its cluster
  std::uint16_t portal_count = 0;
  std::uint16_t unused = 0;  // in place of padding, so that it can be saved
};

// A node where a route may leave or enter its cluster; HPA* calls it a transition. Portals come in
// pairs, on the two sides of a border or at the two ends of a link.
struct ClusterPortal {
  std::int16_t x = 0, y = 0;
  PortalKind kind = PortalKind::Border;
  std::uint8_t component = 0;    // of its cluster; 0 if the portal's id is unused
  std::uint16_t link = 0;        // its index in the map, for a link's end
  PortalId partner = kNoPortal;  // across the border, or at the link's other end
  Cost crossing_cost = 0;        // to the partner
  PartnerPlace beyond;

  Cell node() const { return {x, y}; }
};
static_assert(std::has_unique_object_representations_v<ClusterPortal>, "it is saved as bytes");

// The path across a cluster, from one border portal to the node just beyond another. It is traced
// when the cluster is built, so that a search only has to copy it.
struct ClusterPath {
  static constexpr int kMaxCorners = 7;

  std::uint8_t corner_count = 0;                    // 0 for a straight line
  std::array<std::uint8_t, kMaxCorners> corners{};  // by local_index()

  // A path with too many corners is not stored, and is traced by each search that takes it.
  bool stored() const { return corner_count <= kMaxCorners; }
  void add(Cell corner) {
    if (!stored()) return;
    if (corner_count < kMaxCorners)
      corners[corner_count] = static_cast<std::uint8_t>(local_index(corner));
    ++corner_count;
  }
};

// A component is a set of nodes that are connected within the cluster. Components count from 1.
struct Cluster {
  // Its portals have consecutive ids: each side's, in the order of kSteps, then the ends of links.
  PortalId first_portal = 0;
  std::uint16_t portal_count = 0;
  std::uint8_t component_count = 0;
  // Not 0 if every node is open at this one factor. `node_costs` and `components` are then empty.
  std::uint8_t uniform_factor = 0;
  std::uint32_t first_portal_cost = 0;   // where its [portal][portal] costs begin in PortalGraph
  std::vector<LocalCost> node_costs;     // [node][portal]
  std::vector<ClusterPath> paths;        // [from][to], for border portals
  std::vector<std::uint8_t> components;  // [node], 0 where closed
  std::array<std::uint16_t, 4> crossable{};   // a bit for each node of a side that can be crossed
  std::array<std::uint8_t, 5> side_starts{};  // each side's first portal, then the first link end
  std::uint16_t portal_capacity = 0;          // how many ids are reserved for it

  // It leaves out the two large tables, which follow from the cluster's nodes.
  static void fields(auto& self, auto& archive) {
    archive(self.first_portal, self.portal_count, self.component_count, self.uniform_factor,
            self.first_portal_cost, self.paths, self.crossable, self.side_starts,
            self.portal_capacity);
  }

  int border_count() const { return side_starts[4]; }
  int component_at(int local) const {
    return components.empty() ? component_count : components[local];
  }
  // The cost from a node to one of the cluster's portals, without leaving the cluster. `index` is
  // the portal's id minus first_portal.
  Cost cost_to(Cell node, int index, const ClusterPortal& portal) const {
    if (uniform_factor != 0) return uniform_factor * octile(node, portal.node());
    return node_costs[local_index(node) * portal_count + index];
  }
  // The first step of a cheapest path from a node to the portal, or kNoStep if there is none. It
  // keeps to `heading` if it can, so that the path has few corners.
  int step_toward(Cell node, int heading, int index, const ClusterPortal& portal,
                  const NodeGrid& node_grid) const;
  // Calls visit(node) for each corner of that path, without its ends. The portal must be reachable.
  template <class Visit>
  Work for_corners(Cell from, int index, const ClusterPortal& portal, const NodeGrid& node_grid,
                   Visit visit) const {
    Work work = 0;
    int heading = kNoStep;
    for (Cell node = from; node != portal.node(); node = stepped(node, heading), work += 3) {
      const int step = step_toward(node, heading, index, portal, node_grid);
      if (step != heading && node != from) visit(node);
      heading = step;
    }
    return work;
  }
};

}  // namespace tickmarch::sim::grid
