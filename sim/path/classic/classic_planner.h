// Whole paths from the node searches: the line check, the nearest place if the goal cannot be
// reached, the search, and smoothing.
#pragma once

#include <optional>
#include <vector>

#include "tickmarch/sim/path/classic/jump_point_search.h"
#include "tickmarch/sim/path/classic/textbook_search.h"
#include "tickmarch/sim/path/path_result.h"

namespace tickmarch::sim::grid {

enum class Method : std::uint8_t { Exact, AStar, BreadthFirst, DepthFirst };

struct PlannerOptions {
  Method method = Method::Exact;
  Heuristic heuristic = Heuristic::Octile;  // for AStar
  Diagonals diagonals = Diagonals::Strict;
};

// For a map that does not change; it keeps a reference to it.
class Planner {
 public:
  Planner(const maps::Map& map, const Profile& profile, PlannerOptions options);
  Planner(const Planner&) = delete;
  Planner& operator=(const Planner&) = delete;

  // Nodes joined by straight and diagonal runs. Only a start inside an obstacle is not a node.
  void find_rough(Vec2 from, Vec2 to, Plan& plan);
  // From exactly `from` to exactly `to`, at any angles.
  void find(Vec2 from, Vec2 to, Plan& plan);

  const Walls& walls() const { return walls_; }
  const Lattice& lattice() const { return graph_.lattice(); }
  // The nodes that the last search expanded.
  std::vector<Cell> explored() const;
  std::size_t memory_bytes() const;

 private:
  std::optional<int> node_beside(Vec2 point) const;
  NodePath search(int start, int goal);

  Walls walls_;
  Body body_;
  PlannerOptions options_;
  NodeGraph graph_;
  std::optional<ExactSearch> exact_;
  std::optional<TextbookSearch> textbook_;
};

}  // namespace tickmarch::sim::grid
