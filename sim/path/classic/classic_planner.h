// The classic searches, which step from node to node on a map that never changes: jump point
// search, A*, breadth-first and depth-first. The `path` command, the benchmarks and the tests use
// them. Matches do not, since they cannot stop at a budget or follow edits.
//
// They share the grid's nodes, line checks and smoothing, and so its namespace.
#pragma once

#include <optional>
#include <vector>

#include "tickmarch/sim/path/classic/jump_point_search.h"
#include "tickmarch/sim/path/classic/textbook_search.h"
#include "tickmarch/sim/path/path_result.h"

namespace tickmarch::sim::grid {

// Exact is jump point search, or A* on a map with links.
enum class Algorithm : std::uint8_t { Exact, AStar, BreadthFirst, DepthFirst };

struct PlannerOptions {
  Algorithm algorithm = Algorithm::Exact;
  Heuristic heuristic = Heuristic::Octile;  // for AStar
  Diagonals diagonals = Diagonals::Strict;
};

// Answers a whole query: the line check, the nearest goal if the wanted one cannot be reached, the
// search and smoothing. It keeps a reference to the map's terrain.
class ClassicPlanner {
 public:
  ClassicPlanner(const maps::Map& map, const Profile& profile, PlannerOptions options);
  ClassicPlanner(const ClassicPlanner&) = delete;
  ClassicPlanner& operator=(const ClassicPlanner&) = delete;

  // An unsmoothed path: nodes joined by straight and diagonal runs. If `from` is inside an
  // obstacle, it is the first point.
  void find_rough(Vec2 from, Vec2 to, PathResult& result);
  // A smoothed path, from exactly `from` to exactly `to`.
  void find(Vec2 from, Vec2 to, PathResult& result);

  const ObstacleMap& obstacles() const { return obstacles_; }
  const IndexedNodeGrid& node_grid() const { return graph_.node_grid(); }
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
