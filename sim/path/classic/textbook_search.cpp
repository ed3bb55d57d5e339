#include "tickmarch/sim/path/classic/textbook_search.h"

#include <algorithm>
#include <deque>
#include <queue>
#include <tuple>

namespace tickmarch::sim::grid {
namespace {

Cost distance_by(Heuristic heuristic, Cell a, Cell b) {
  const int across = std::abs(a.x - b.x), down = std::abs(a.y - b.y);
  switch (heuristic) {
    case Heuristic::Manhattan:
      return kStraight * (across + down);
    case Heuristic::Euclidean:
      // Scaled so that a diagonal step is 14. At 10 a cell it would be 14.14, an overestimate.
      return isqrt((squared(across) + squared(down)) * kDiagonal * kDiagonal / 2);
    case Heuristic::Octile:
      break;
  }
  return octile(across, down);
}

}  // namespace

void TextbookSearch::begin(int start) {
  if (++search_ == 0) {
    std::ranges::fill(states_, State{});
    search_ = 1;
  }
  states_[start] = {.search = search_, .parent = start};
}

// Calls visit(neighbour, its state if it were reached from here).
template <class Visit>
void TextbookSearch::for_neighbours(int node, Visit visit) const {
  const Cost so_far = states_[node].cost;
  for (int step = 0; step < 8; ++step) {
    if ((graph_.moves(node) >> step & 1) == 0) continue;
    const int next = node + graph_.node_grid().index_step(step);
    visit(next, State{search_, so_far + graph_.step_cost(step, next), node});
  }
  if (graph_.hops().empty()) return;
  for (const StaticGraph::Hop& hop : graph_.hops_from(node)) {
    visit(hop.to, State{search_, so_far + hop.cost, node, true});
  }
}

NodePath TextbookSearch::a_star(int start, int goal, Heuristic heuristic) {
  const IndexedNodeGrid& node_grid = graph_.node_grid();
  const Cell target = node_grid.node(goal);
  const auto walk_from = [&](int node) {
    return distance_by(heuristic, node_grid.node(node), target) * graph_.least_factor();
  };
  // Any node might be next to a link, so the heuristic must not exceed the cost by way of one.
  Cost by_link = kNoCost;
  for (const StaticGraph::Hop& hop : graph_.hops()) {
    by_link = std::min(by_link, hop.cost + walk_from(hop.to));
  }

  struct Entry {
    Cost estimate, cost;
    int node;
    // The lowest estimate comes first, then the node that is farthest along.
    bool operator<(const Entry& other) const {
      return std::tie(other.estimate, cost, node) < std::tie(estimate, other.cost, other.node);
    }
  };
  std::priority_queue<Entry> open;
  begin(start);
  open.push({0, 0, start});
  while (!open.empty()) {
    const int node = open.top().node;
    open.pop();
    if (states_[node].closed) continue;  // an entry from before a cheaper way was found
    states_[node].closed = true;
    if (node == goal) return path_to(goal);
    for_neighbours(node, [&](int next, const State& state) {
      if (seen(next) && (states_[next].closed || states_[next].cost <= state.cost)) return;
      states_[next] = state;
      open.push({state.cost + std::min(walk_from(next), by_link), state.cost, next});
    });
  }
  return {};
}

// Breadth-first and depth-first differ only in which end of the list they take the next node from.
NodePath TextbookSearch::uninformed(int start, int goal, bool newest_first) {
  std::deque<int> open{start};
  begin(start);
  while (!open.empty()) {
    const int node = newest_first ? open.back() : open.front();
    newest_first ? open.pop_back() : open.pop_front();
    states_[node].closed = true;
    if (node == goal) return path_to(goal);
    for_neighbours(node, [&](int next, const State& state) {
      if (seen(next)) return;
      states_[next] = state;
      open.push_back(next);
    });
  }
  return {};
}

NodePath TextbookSearch::path_to(int goal) const {
  NodePath path{.cost = states_[goal].cost};
  for (int node = goal;; node = states_[node].parent) {
    path.stops.push_back({node, states_[node].by_link});
    if (states_[node].parent == node) break;
  }
  std::ranges::reverse(path.stops);
  return path;
}

}  // namespace tickmarch::sim::grid
