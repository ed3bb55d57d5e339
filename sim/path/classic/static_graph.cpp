#include "tickmarch/sim/path/classic/static_graph.h"

#include <algorithm>
#include <bit>
#include <tuple>

namespace tickmarch::sim::grid {

NodeGraph::NodeGraph(const Body& body, Diagonals diagonals, std::span<const maps::Link> links)
    : lattice_(body),
      diagonals_(diagonals),
      least_factor_(body.walls().least_factor()),
      moves_(lattice_.size()),
      areas_(lattice_.size()) {
  for (int node = 0; node < lattice_.size(); ++node) {
    if (lattice_.factor(node) == 0) continue;
    moves_[node] = static_cast<std::uint8_t>(lattice_.moves(node, diagonals));
  }
  for (const maps::Link& link : links) {
    const int from = lattice_.index(lattice_.link_node(link.from.at));
    const int to = lattice_.index(lattice_.link_node(link.to.at));
    if (lattice_.factor(from) != 0 && lattice_.factor(to) != 0) {
      hops_.push_back({from, to, static_cast<Cost>(link.cost)});
    }
  }
  std::ranges::sort(hops_, {},
                    [](const Hop& hop) { return std::tuple(hop.from, hop.to, hop.cost); });
  find_areas();
}

std::span<const NodeGraph::Hop> NodeGraph::hops_from(int node) const {
  const auto found = std::ranges::equal_range(hops_, node, {}, &Hop::from);
  return {found.begin(), found.end()};
}

void NodeGraph::find_areas() {
  std::vector<int> frontier, next_frontier;
  for (int seed = 0; seed < lattice_.size(); ++seed) {
    if (lattice_.factor(seed) == 0 || areas_[seed] != 0) continue;
    areas_[seed] = ++area_count_;
    for (frontier.assign(1, seed); !frontier.empty(); frontier.swap(next_frontier)) {
      next_frontier.clear();
      for (const int node : frontier) {
        for (unsigned steps = moves_[node]; steps != 0; steps &= steps - 1) {
          const int next = node + lattice_.index_step(std::countr_zero(steps));
          if (areas_[next] != 0) continue;
          areas_[next] = area_count_;
          next_frontier.push_back(next);
        }
      }
    }
  }
}

std::vector<std::uint32_t> NodeGraph::areas_reached_from(int node) const {
  std::vector<std::uint32_t> reached{areas_[node]};
  for (std::size_t i = 0; i < reached.size(); ++i) {
    for (const Hop& hop : hops_) {
      if (areas_[hop.from] == reached[i] && std::ranges::count(reached, areas_[hop.to]) == 0) {
        reached.push_back(areas_[hop.to]);
      }
    }
  }
  std::ranges::sort(reached);
  return reached;
}

std::optional<int> NodeGraph::nearest(Vec2 point, std::optional<int> from) const {
  const auto reached = from ? areas_reached_from(*from) : std::vector<std::uint32_t>{};
  std::optional<int> best;
  std::int64_t least = INT64_MAX;
  for_rings(
      lattice_.around(point)[0], {lattice_.width() - 1, lattice_.height() - 1},
      [&](int ring) { return squared(ring * kCell - kCell / 2) < least; },
      [&](Cell node) {
        const std::uint32_t area = areas_[lattice_.index(node)];
        if (area == 0 || (from && !std::ranges::binary_search(reached, area))) return;
        const std::int64_t apart = length_squared(lattice_.position(node) - point);
        if (apart >= least) return;
        least = apart;
        best = lattice_.index(node);
      });
  return best;
}

}  // namespace tickmarch::sim::grid
