// Whole paths from the node searches: the line check, the nearest place if the goal cannot be
// reached, the search, and smoothing.
#pragma once

#include <optional>
#include <vector>

#include "tickmarch/sim/path/classic/jump_point_search.h"
#include "tickmarch/sim/path/classic/textbook_search.h"
#include "tickmarch/sim/path/path_result.h"

namespace tickmarch::sim::grid {

enum class Algorithm : std::uint8_t { Exact, AStar, BreadthFirst, DepthFirst };

struct PlannerOptions {
  Algorithm algorithm = Algorithm::Exact;
  Heuristic heuristic = Heuristic::Octile;  // for AStar
  Diagonals diagonals = Diagonals::Strict;
};

// For a map that does not change; it keeps a reference to it.
class ClassicPlanner {
 public:
  ClassicPlanner(const maps::Map& map, const Profile& profile, PlannerOptions options);
  ClassicPlanner(const ClassicPlanner&) = delete;
  ClassicPlanner& operator=(const ClassicPlanner&) = delete;

  // Nodes joined by straight and diagonal runs. Only a start inside an obstacle is not a node.
  void find_rough(Vec2 from, Vec2 to, PathResult& result);
  // From exactly `from` to exactly `to`, at any angles.
  void find(Vec2 from, Vec2 to, PathResult& result);

  const ObstacleMap& obstacles() const { return obstacles_; }
  const NodeGrid& node_grid() const { return graph_.node_grid(); }
  // The nodes that the last search expanded.
  std::vector<Cell> explored() const;
  std::size_t memory_bytes() const;

 private:
  std::optional<int> adjacent_node(Vec2 point) const;
  NodePath search(int start, int goal);

  ObstacleMap obstacles_;
  GridCollider collider_;
  PlannerOptions options_;
  StaticGraph graph_;
  std::optional<JumpPointSearch> exact_;
  std::optional<TextbookSearch> textbook_;
};

}  // namespace tickmarch::sim::grid
