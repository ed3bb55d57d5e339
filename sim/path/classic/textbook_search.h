// A*, breadth-first and depth-first search as they are taught. They are here to be read, and for
// the faster searches to be tested and timed against.
#pragma once

#include <cstdint>
#include <vector>

#include "tickmarch/sim/path/classic/static_graph.h"

namespace tickmarch::sim::grid {

// Manhattan overestimates wherever diagonal steps are allowed, so its paths may not be the
// cheapest.
enum class Heuristic : std::uint8_t { Octile, Manhattan, Euclidean };

class TextbookSearch {
 public:
  explicit TextbookSearch(const StaticGraph& graph)
      : graph_(graph), states_(graph.node_grid().size()) {}

  NodePath a_star(int start, int goal, Heuristic heuristic);
  // Breadth-first search finds the fewest steps, whatever they cost. With `newest_first` it is
  // depth-first, and finds any path at all.
  NodePath uninformed(int start, int goal, bool newest_first);

  // Whether the last search expanded the node.
  bool expanded(int node) const { return seen(node) && states_[node].closed; }
  std::size_t memory_bytes() const { return states_.size() * sizeof(State); }

 private:
  struct State {
    std::uint32_t search = 0;  // the rest is valid if this is search_, which saves clearing it
    Cost cost = 0;
    int parent = 0;
    bool by_link = false;
    bool closed = false;
  };

  void begin(int start);
  bool seen(int node) const { return states_[node].search == search_; }
  template <class Visit>
  void for_neighbours(int node, Visit visit) const;
  NodePath path_to(int goal) const;

  const StaticGraph& graph_;
  std::vector<State> states_;
  std::uint32_t search_ = 0;
};

}  // namespace tickmarch::sim::grid
