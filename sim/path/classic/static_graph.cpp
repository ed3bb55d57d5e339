#include "tickmarch/sim/path/classic/static_graph.h"

#include <algorithm>
#include <bit>
#include <tuple>

namespace tickmarch::sim::grid {

StaticGraph::StaticGraph(const GridCollider& collider, Diagonals diagonals,
                         std::span<const maps::Link> links)
    : node_grid_(collider),
      diagonals_(diagonals),
      least_factor_(collider.obstacles().least_factor()),
      moves_(node_grid_.size()),
      regions_(node_grid_.size()) {
  for (int node = 0; node < node_grid_.size(); ++node) {
    if (node_grid_.factor(node) == 0) continue;
    moves_[node] =
        static_cast<std::uint8_t>(node_grid_.around(node_grid_.node(node)).moves(diagonals));
  }
  for (const maps::Link& link : links) {
    const int from = node_grid_.index(node_grid_.link_node(link.from.at));
    const int to = node_grid_.index(node_grid_.link_node(link.to.at));
    if (node_grid_.factor(from) != 0 && node_grid_.factor(to) != 0) {
      hops_.push_back({from, to, static_cast<Cost>(link.cost)});
    }
  }
  std::ranges::sort(hops_, {},
                    [](const Hop& hop) { return std::tuple(hop.from, hop.to, hop.cost); });
  find_regions();
}

std::span<const StaticGraph::Hop> StaticGraph::hops_from(int node) const {
  return std::ranges::equal_range(hops_, node, {}, &Hop::from);
}

void StaticGraph::find_regions() {
  std::vector<int> frontier, next_frontier;
  for (int seed = 0; seed < node_grid_.size(); ++seed) {
    if (node_grid_.factor(seed) == 0 || regions_[seed] != 0) continue;
    regions_[seed] = ++region_count_;
    for (frontier.assign(1, seed); !frontier.empty(); frontier.swap(next_frontier)) {
      next_frontier.clear();
      for (const int node : frontier) {
        for (unsigned steps = moves_[node]; steps != 0; steps &= steps - 1) {
          const int next = node + node_grid_.index_step(std::countr_zero(steps));
          if (regions_[next] != 0) continue;
          regions_[next] = region_count_;
          next_frontier.push_back(next);
        }
      }
    }
  }
}

std::vector<std::uint32_t> StaticGraph::regions_reached_from(int node) const {
  std::vector<std::uint32_t> reached{regions_[node]};
  for (std::size_t i = 0; i < reached.size(); ++i) {
    for (const Hop& hop : hops_) {
      if (regions_[hop.from] == reached[i] && std::ranges::count(reached, regions_[hop.to]) == 0) {
        reached.push_back(regions_[hop.to]);
      }
    }
  }
  std::ranges::sort(reached);
  return reached;
}

std::optional<int> StaticGraph::nearest(Vec2 point, std::optional<int> from) const {
  const auto reached = from ? regions_reached_from(*from) : std::vector<std::uint32_t>{};
  std::optional<int> best;
  std::int64_t least = INT64_MAX;
  for_rings(
      node_grid_.nodes_around(point)[0], {node_grid_.width() - 1, node_grid_.height() - 1},
      [&](int ring) { return squared(ring * kCell - kCell / 2) < least; },
      [&](Cell node) {
        const std::uint32_t region = regions_[node_grid_.index(node)];
        if (region == 0 || (from && !std::ranges::binary_search(reached, region))) return;
        const std::int64_t apart = length_squared(node_grid_.position(node) - point);
        if (apart >= least) return;
        least = apart;
        best = node_grid_.index(node);
      });
  return best;
}

}  // namespace tickmarch::sim::grid
