#include "tickmarch/tools/bench/path_measurements.h"

#include "tickmarch/sim/path/classic/static_graph.h"
#include "tickmarch/tools/bench/detour_paths.h"
#include "tickmarch/tools/cli/cpu_time.h"
#include "tickmarch/tools/cli/progress.h"

namespace tickmarch::tools {
namespace {

constexpr int kBuildingSide = 4;

// Times `find(query, plan)` and costs its paths, in the same way for every search.
template <class Find>
void time_queries(const maps::Map& map, const sim::Profile& profile,
                  std::span<const PathQuery> queries, SearchResults& results, Find find) {
  std::vector<sim::PathResult> plans(queries.size());
  Progress progress("searching", std::ssize(queries));
  const CpuTimer timer;
  for (std::size_t i = 0; i < queries.size(); ++i) {
    find(queries[i], plans[i]);
    progress.show(static_cast<std::int64_t>(i));
  }
  results.query_us = 1e3 * timer.elapsed_ms() / static_cast<double>(queries.size());

  const sim::grid::ObstacleMap obstacles(map.terrain, profile.costs);
  for (const sim::PathResult& plan : plans) {
    const std::int64_t cost = sim::route_cost(plan.route, map.links, [&](Place from, Place to) {
      sim::Work work = 0;
      return obstacles.cost(from.at, to.at, distance(from.at, to.at), work);
    });
    results.costs.push_back(plan.status == sim::PathStatus::Found ? static_cast<double>(cost) : -1);
  }
}

bool can_build(const maps::Terrain& terrain, const maps::Costs& costs, CellRect site) {
  for (int y = site.low.y; y <= site.high.y; ++y) {
    for (int x = site.low.x; x <= site.high.x; ++x) {
      if (terrain.factor(costs, {x, y}) == 0) return false;
    }
  }
  return true;
}

}  // namespace

Result<std::vector<PathQuery>> random_queries(const maps::Map& map, const sim::Profile& profile,
                                              int count, Random& random) {
  constexpr int kMaxDraws = 10'000'000;
  const sim::grid::ObstacleMap obstacles(map.terrain, profile.costs);
  const sim::grid::StaticGraph graph({obstacles, profile.radius}, sim::grid::Diagonals::Strict, {});
  const sim::grid::NodeGrid& node_grid = graph.node_grid();
  std::vector<PathQuery> queries;
  for (int tries = 0; tries < kMaxDraws && std::ssize(queries) < count; ++tries) {
    const int from = random.below(node_grid.size()), to = random.below(node_grid.size());
    if (from == to || graph.region(from) == 0 || graph.region(from) != graph.region(to)) continue;
    queries.push_back(
        {{node_grid.position(node_grid.node(from))}, {node_grid.position(node_grid.node(to))}});
  }
  if (queries.empty()) return fail("the map has too little open ground to search");
  return queries;
}

Result<SearchResults> measure_pathfinder(maps::Map map, const PathfinderOptions& options,
                                         bool smooth, std::span<const PathQuery> queries) {
  const CpuTimer timer;
  const auto finder = make_pathfinder(map, options);
  if (!finder) return fail(finder.error());
  SearchResults results{timer.elapsed_ms(), (*finder)->memory_bytes()};
  time_queries(
      map, options.profile, queries, results,
      [&](const PathQuery& query, sim::PathResult& plan) { (*finder)->find(query, smooth, plan); });
  return results;
}

Result<SearchResults> measure_detour(const maps::Map& map, const sim::Profile& profile,
                                     std::span<const PathQuery> queries) {
  const CpuTimer timer;
  auto detour = DetourPaths::build(map.terrain, profile.costs, profile.radius);
  if (!detour) return fail(detour.error());
  SearchResults results{timer.elapsed_ms()};
  std::vector<Vec2> corners;
  const Vec2 last{map.terrain.width() * kCell - 1, map.terrain.height() * kCell - 1};
  time_queries(map, profile, queries, results, [&](const PathQuery& query, sim::PathResult& plan) {
    if (!(*detour)->find(query.from.at, query.to.at, corners)) return;
    plan.status = sim::PathStatus::Found;
    plan.route.points.reserve(corners.size());
    for (const Vec2 at : corners) {
      plan.route.points.push_back({{{std::clamp(at.x, 0, last.x), std::clamp(at.y, 0, last.y)}}});
    }
  });
  return results;
}

double repair_us(sim::Navigator& navigator, const maps::Terrain& terrain, const maps::Costs& costs,
                 std::span<const PathQuery> sites) {
  int edits = 0;
  const CpuTimer timer;
  for (const maps::EditKind kind : {maps::EditKind::Block, maps::EditKind::Clear}) {
    for (const PathQuery& query : sites) {
      const Cell low = cell_of(query.from.at);
      const CellRect site{low, {low.x + kBuildingSide - 1, low.y + kBuildingSide - 1}};
      if (!can_build(terrain, costs, site)) continue;
      navigator.edit({kind, site});
      navigator.repair(sim::kUnlimitedWork);
      ++edits;
    }
  }
  return edits == 0 ? 0 : 1e3 * timer.elapsed_ms() / edits;
}

}  // namespace tickmarch::tools
