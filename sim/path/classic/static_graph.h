// The graph that the classic searches run on: a grid that never changes, with its links and its
// connected components. Nodes are named by their index in the IndexedNodeGrid.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "tickmarch/maps/map.h"
#include "tickmarch/sim/path/classic/indexed_node_grid.h"

namespace tickmarch::sim::grid {

// What a classic search returns.
struct NodePath {
  struct Stop {
    int node;
    bool by_link = false;
  };

  std::vector<Stop> stops;  // joined by straight or diagonal runs; empty if there is no path
  Cost cost = 0;
};

class StaticGraph {
 public:
  // A link whose two ends are open.
  struct Hop {
    int from, to;
    Cost cost;
  };

  StaticGraph(const GridCollider& collider, Diagonals diagonals, std::span<const maps::Link> links);

  const IndexedNodeGrid& node_grid() const { return node_grid_; }
  Diagonals diagonals() const { return diagonals_; }
  int least_factor() const { return least_factor_; }
  // Bit i is set if kSteps[i] is allowed.
  unsigned moves(int node) const { return moves_[node]; }
  // A step costs its length times the factor of the node that it enters.
  Cost step_cost(int step, int entered) const {
    return step_length(step) * node_grid_.factor(entered);
  }
  std::span<const Hop> hops() const { return hops_; }
  std::span<const Hop> hops_from(int node) const;

  // Nodes that can walk to each other share a region. Regions count from 1; closed nodes have 0.
  std::uint32_t region(int node) const { return regions_[node]; }
  std::uint32_t region_count() const { return region_count_; }
  // The open node nearest to a point. Given `from`, only nodes that it can reach count.
  std::optional<int> nearest(Vec2 point, std::optional<int> from = {}) const;

  std::size_t memory_bytes() const {
    return moves_.size() * (2 + sizeof regions_[0]) + node_grid_.memory_bytes();
  }

 private:
  void find_regions();
  std::vector<std::uint32_t> regions_reached_from(int node) const;

  IndexedNodeGrid node_grid_;
  Diagonals diagonals_;
  int least_factor_;
  std::vector<std::uint8_t> moves_;
  std::vector<Hop> hops_;  // by entrance
  std::vector<std::uint32_t> regions_;
  std::uint32_t region_count_ = 0;
};

}  // namespace tickmarch::sim::grid
