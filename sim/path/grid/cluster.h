// A square of 16 by 16 nodes: the unit of search and of repair.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "tickmarch/sim/path/grid/node_grid.h"

namespace tickmarch::sim::grid {

inline constexpr int kClusterShift = 4;
inline constexpr int kClusterSide = 1 << kClusterShift;
inline constexpr int kClusterNodes = kClusterSide * kClusterSide;

// A cost within one chunk. The longest way through one, at the highest factor, is less than this.
using LocalCost = std::int16_t;
inline constexpr LocalCost kNoLocalCost = 32'000;

constexpr int local_index(Cell node) {
  return (node.y & (kClusterSide - 1)) * kClusterSide + (node.x & (kClusterSide - 1));
}

using PortalId = std::uint32_t;
inline constexpr PortalId kNoPortal = UINT32_MAX;

enum class PortalKind : std::uint8_t { Border, LinkEntrance, LinkExit };

// A node where a route may leave or enter its chunk.
struct ClusterPortal {
  std::int16_t x = 0, y = 0;
  PortalKind kind = PortalKind::Border;
  std::uint8_t component = 0;
  std::uint16_t link = 0;
  PortalId partner = kNoPortal;  // across the border, or at the link's other end
  Cost crossing_cost = 0;        // to the partner

  Cell node() const { return {x, y}; }
};

// A part is a set of nodes that are connected within the chunk. They count from 1.
struct Cluster {
  // A chunk's gates have consecutive ids: each side's, in the order of kSteps, then link ends.
  PortalId first_portal = 0;
  std::uint16_t portal_count = 0;
  std::uint8_t component_count = 0;
  std::uint8_t uniform_factor =
      0;  // if every node is open at one factor; then two tables are empty
  std::uint32_t first_portal_cost = 0;       // its [gate][gate] costs in the graph's table
  std::vector<LocalCost> node_costs;         // [node][gate]
  std::vector<std::uint8_t> components;      // [node], 0 where closed
  std::array<std::uint16_t, 4> crossable{};  // a bit for each node of a side that can be crossed
  std::array<std::uint8_t, 5> side_starts{};
  std::uint16_t portal_capacity = 0;

  int component_at(int local) const {
    return components.empty() ? component_count : components[local];
  }
  // From a node of the chunk to its gate number `index`, which is `portal`.
  Cost cost_to(Cell node, int index, const ClusterPortal& portal) const {
    if (uniform_factor != 0) return uniform_factor * octile(node, portal.node());
    return node_costs[local_index(node) * portal_count + index];
  }
  // The next node on the cheapest way to the gate, or `node` if there is none.
  Cell step_toward(Cell node, int index, const ClusterPortal& portal,
                   const NodeGrid& node_grid) const;
};

}  // namespace tickmarch::sim::grid
