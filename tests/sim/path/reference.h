// Slow and obvious answers to check the searches against. They share no code with them.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "tickmarch/maps/map.h"
#include "tickmarch/maps/random.h"
#include "tickmarch/sim/path/grid/node_grid.h"
#include "tickmarch/sim/path/navigator.h"

namespace tickmarch::testing {

inline constexpr std::int64_t kUnreachable = INT64_MAX;

Coord cells(double count);
Place at(double x, double y);
sim::Profile land(double radius = 0.4);

maps::Map plain_map(int width, int height, maps::Ground ground = maps::kPlain);
maps::Map drawn_map(std::initializer_list<std::string_view> rows);
// Walls, blocks, specks and patches of hill, swamp and water.
maps::Map random_map(Random& random, int most_side, bool weighted);
CellRect random_rect(Random& random, const maps::Terrain& terrain, int most_side);
maps::Edit random_edit(Random& random, const maps::Terrain& terrain);
// Of any size and movement class, with odd factors.
sim::Profile random_profile(Random& random);
// In cells, without hops.
double length_of(const sim::Route& route);

class Reference {
 public:
  Reference(const maps::Map& map, const sim::Profile& profile,
            sim::grid::Diagonals diagonals = sim::grid::Diagonals::Strict);

  Vec2 position(Cell node) const { return {node.x * kCell + offset_, node.y * kCell + offset_}; }
  const std::vector<Cell>& open_nodes() const { return open_nodes_; }
  Cell any_open_node(Random& random) const {
    return open_nodes_[random.below(static_cast<int>(open_nodes_.size()))];
  }

  // How far the unit enters a wall on its way, as a share of its radius. Negative if it is clear.
  double depth(Vec2 from, Vec2 to) const;
  // By sampling, in the units of Route::cost.
  double line_cost(Vec2 from, Vec2 to) const;

  // Dijkstra's algorithm, for cost_to(). With `halves`, a step pays for half of each cell.
  void flood_from(Cell start, bool halves = false);
  std::int64_t cost_to(Cell node) const { return costs_[node.y * map_.terrain.width() + node.x]; }
  // Of straight and diagonal runs and hops; kUnreachable if any is not allowed.
  std::int64_t cost_of_runs(const sim::Route& route) const;

 private:
  int factor(Cell node) const;
  bool allowed(Cell from, int across, int down) const;

  const maps::Map& map_;
  sim::Profile profile_;
  sim::grid::Diagonals diagonals_;
  Coord offset_;
  std::vector<int> factors_;
  std::vector<Cell> open_nodes_;
  std::vector<std::int64_t> costs_;
};

}  // namespace tickmarch::testing
