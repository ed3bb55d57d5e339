// `bench paths`: every search compared with textbook A* and Detour, then the cost of repairs, and
// scaling with the map's size. Times are CPU time on one thread.
#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "tickmarch/maps/generate/generate.h"
#include "tickmarch/maps/load/load_map.h"
#include "tickmarch/maps/navmesh/bake.h"
#include "tickmarch/maps/random.h"
#include "tickmarch/sim/path/classic/static_graph.h"
#include "tickmarch/sim/path/grid/grid_navigator.h"
#include "tickmarch/sim/path/mesh/mesh_navigator.h"
#include "tickmarch/tools/bench/detour.h"
#include "tickmarch/tools/cli/cpu_time.h"
#include "tickmarch/tools/cli/progress.h"
#include "tickmarch/tools/cli/shared_settings.h"
#include "tickmarch/tools/cli/table.h"
#include "tickmarch/tools/path/pathfinder.h"

namespace tickmarch::tools {
namespace {

using sim::grid::Algorithm;
using sim::grid::Heuristic;

constexpr int kPlayers = 4;
constexpr int kBuildingSide = 4;
constexpr std::size_t kTextbookQueriesOnLargeMaps = 20;

struct SearchResults {
  double prepare_ms = 0;
  std::size_t memory_bytes = 0;  // 0 if unknown
  double query_us = 0;
  // Each query's path cost: length weighted by terrain. It is negative if the goal was missed.
  std::vector<double> costs;
};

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

// Picks pairs of cells that can reach each other. Fails if it finds none.
Result<std::vector<PathQuery>> random_queries(const maps::Map& map, const sim::Profile& profile,
                                              int count, Random& random) {
  constexpr int kMaxDraws = 10'000'000;
  const sim::grid::ObstacleMap obstacles(map.terrain, profile.costs);
  const sim::grid::StaticGraph graph({obstacles, profile.radius}, sim::grid::Diagonals::Strict, {});
  const sim::grid::IndexedNodeGrid& node_grid = graph.node_grid();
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
                                         std::span<const PathQuery> queries) {
  const CpuTimer timer;
  const auto finder = make_pathfinder(map, options);
  if (!finder) return fail(finder.error());
  SearchResults results{timer.elapsed_ms(), (*finder)->memory_bytes()};
  const bool smooth = options.kind != SearchKind::Classic;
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

// Places a 4 by 4 building at the start of each query, then removes them all. Returns the mean time
// of an edit and its repair.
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

struct SearchVariant {
  std::string_view name;
  SearchKind kind;
  sim::grid::PlannerOptions classic{};
  bool only_on_even_ground = false;
};

// The first is the baseline.
constexpr std::array<SearchVariant, 8> kSearchVariants = {{
    {"textbook A*", SearchKind::Classic, {Algorithm::AStar}},
    {"A*, Euclidean", SearchKind::Classic, {Algorithm::AStar, Heuristic::Euclidean}, true},
    {"A*, Manhattan", SearchKind::Classic, {Algorithm::AStar, Heuristic::Manhattan}, true},
    {"breadth-first", SearchKind::Classic, {Algorithm::BreadthFirst}, true},
    {"depth-first", SearchKind::Classic, {Algorithm::DepthFirst}, true},
    {"exact", SearchKind::Classic, {Algorithm::Exact}},
    {"fast, smoothed", SearchKind::Fast},
    {"navmesh", SearchKind::Navmesh},
}};

sim::Profile land_profile(bool weighted) {
  sim::Profile profile = PathfinderOptions{}.profile;
  profile.costs[maps::kHill] = profile.costs[maps::kSwamp] = weighted ? 2 : 1;
  return profile;
}

std::string megabytes(std::size_t bytes) {
  return bytes == 0 ? "-" : figure(static_cast<double>(bytes) / 1e6);
}

std::vector<std::string> row_of(std::string_view name, const SearchResults& results,
                                const SearchResults& baseline) {
  double total = 0, worst = 0;
  std::size_t arrived = 0;
  for (std::size_t i = 0; i < results.costs.size(); ++i) {
    if (results.costs[i] < 0) continue;
    total += results.costs[i] / baseline.costs[i];
    worst = std::max(worst, results.costs[i] / baseline.costs[i]);
    ++arrived;
  }
  return {std::string(name),
          figure(results.prepare_ms),
          megabytes(results.memory_bytes),
          figure(results.query_us),
          figure(baseline.query_us / results.query_us),
          fmt::format("{:.3f}", total / static_cast<double>(std::max<std::size_t>(arrived, 1))),
          fmt::format("{:.3f}", worst),
          std::to_string(results.costs.size() - arrived)};
}

// Returns the time of a textbook query.
Result<double> compare_searches(const maps::Map& map, std::span<const PathQuery> queries,
                                bool weighted) {
  Table table(
      fmt::format("{} paths on {}x{} cells, {}; costs are shares of the textbook path's",
                  queries.size(), map.terrain.width(), map.terrain.height(),
                  weighted ? "hills and swamps at factor 2" : "all ground at factor 1"),
      {"search", "prepare ms", "MB", "query us", "speed-up", "mean cost", "worst", "missed"});
  SearchResults baseline;
  for (const SearchVariant& variant : kSearchVariants) {
    if (weighted && variant.only_on_even_ground) continue;
    const auto results =
        measure_pathfinder(map, {variant.kind, land_profile(weighted), variant.classic}, queries);
    if (!results) return fail(results.error());
    if (baseline.costs.empty()) baseline = *results;
    table.add(row_of(variant.name, *results, baseline));
  }
  const auto detour = measure_detour(map, land_profile(weighted), queries);
  if (!detour) return fail(detour.error());
  table.add(row_of("Detour", *detour, baseline));
  table.print();
  return baseline.query_us;
}

Result<void> compare_repairs(maps::Map map, std::span<const PathQuery> sites, double textbook_us) {
  const sim::Profile profile = land_profile(true);
  if (auto baked = maps::bake(map, {&profile, 1}); !baked) return baked;
  const auto mesh = sim::make_mesh_navigator(map, {&profile, 1});
  if (!mesh) return fail(mesh.error());
  sim::GridNavigator grid(map, {&profile, 1});

  Table table("Placing or removing a 4x4 building",
              {"graph", "repair us", "share of a textbook query"});
  const auto add = [&](const char* name, sim::Navigator& navigator) {
    const double us = repair_us(navigator, map.terrain, profile.costs, sites);
    if (us > 0) table.add({name, figure(us), figure(us / textbook_us)});
  };
  add("grid", grid);
  add("navmesh", **mesh);
  table.print();
  return {};
}

Result<void> show_growth(int largest, int query_count, std::uint64_t seed) {
  Table table("The fast search on generated maps of growing size",
              {"side", "prepare ms", "MB", "query us", "textbook us", "speed-up", "repair us"});
  const sim::Profile profile = land_profile(true);
  Random random(seed);
  for (int side = 128; side <= largest; side *= 2) {
    const auto map = maps::generate_map({side, kPlayers, seed});
    if (!map) return fail(map.error());
    auto queries = random_queries(*map, profile, query_count, random);
    if (!queries) return fail(queries.error());
    const std::size_t count = side > 1024 ? kTextbookQueriesOnLargeMaps : queries->size();
    const auto timed = std::span(*queries).first(std::min(count, queries->size()));
    const auto fast = measure_pathfinder(*map, {SearchKind::Fast, profile}, timed);
    const auto textbook =
        measure_pathfinder(*map, {SearchKind::Classic, profile, kSearchVariants[0].classic}, timed);
    if (!fast || !textbook) return fail(fast ? textbook.error() : fast.error());
    sim::GridNavigator navigator(*map, {&profile, 1});
    table.add({std::to_string(side), figure(fast->prepare_ms), megabytes(fast->memory_bytes),
               figure(fast->query_us), figure(textbook->query_us),
               figure(textbook->query_us / fast->query_us),
               figure(repair_us(navigator, map->terrain, profile.costs, *queries))});
  }
  table.print();
  return {};
}

ExitStatus bench_paths(const Arguments& arguments) {
  const bool quick = arguments.on("quick");
  const auto seed = arguments.integer<std::uint64_t>("seed");
  const int count = quick && !arguments.has("queries") ? 30 : arguments.integer<int>("queries");
  auto map = arguments.has("map") ? maps::load_map(arguments.text("map"))
                                  : maps::generate_map({quick ? 128 : 1024, kPlayers, seed});
  if (!map) return fail(map.error());
  if (!map->level.empty())
    return fail(arguments.text("map") + ": a 3D level has no grid to search");
  map->links.clear();  // Detour is given no links
  Random random(seed);
  const auto queries = random_queries(*map, land_profile(true), count, random);
  if (!queries) return fail(queries.error());

  auto textbook_us = compare_searches(*map, *queries, false);
  const auto is_slow = [costs = land_profile(true).costs](maps::Ground at) {
    return costs[at] > 1;
  };
  if (textbook_us && std::ranges::any_of(map->terrain.cells(), is_slow)) {
    textbook_us = compare_searches(*map, *queries, true);
  }
  if (!textbook_us) return fail(textbook_us.error());
  if (auto shown = compare_repairs(*map, *queries, *textbook_us); !shown) return shown;
  if (arguments.has("map")) return {};
  return show_growth(quick ? 256 : maps::kMaxMapSide, count, seed);
}

}  // namespace

Command paths_suite() {
  return {
      .name = "paths",
      .summary = "Every search against textbook A* and Detour; preparation, repair and growth",
      .settings = {{"map", "Use this map instead of generated ones", Kind::Path},
                   integer_setting("queries", "How many paths to find on each map", "200", 1,
                                   10'000),
                   integer_setting("seed", "Varies the maps and the queries", "1", 0, UINT32_MAX)},
      .run = bench_paths};
}

}  // namespace tickmarch::tools
