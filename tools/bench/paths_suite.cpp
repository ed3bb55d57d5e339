#include <fmt/format.h>

#include <algorithm>

#include "tickmarch/maps/generate/generate.h"
#include "tickmarch/maps/load/load_map.h"
#include "tickmarch/sim/path/grid/grid_navigator.h"
#include "tickmarch/sim/path/mesh/mesh_navigator.h"
#include "tickmarch/tools/bench/path_trials.h"
#include "tickmarch/tools/cli/command.h"
#include "tickmarch/tools/cli/table.h"

namespace tickmarch::tools {
namespace {

using sim::grid::Algorithm;
using sim::grid::Heuristic;

constexpr int kPlayers = 4;
constexpr std::size_t kTextbookQueriesOnLargeMaps = 20;

struct Contender {
  std::string_view name;
  Engine engine;
  sim::grid::PlannerOptions nodes{};
  bool only_on_even_ground = false;
};

// The first is the baseline.
constexpr std::array<Contender, 8> kContenders = {{
    {"textbook A*", Engine::Nodes, {Algorithm::AStar}},
    {"A*, Euclidean", Engine::Nodes, {Algorithm::AStar, Heuristic::Euclidean}, true},
    {"A*, Manhattan", Engine::Nodes, {Algorithm::AStar, Heuristic::Manhattan}, true},
    {"breadth-first", Engine::Nodes, {Algorithm::BreadthFirst}, true},
    {"depth-first", Engine::Nodes, {Algorithm::DepthFirst}, true},
    {"exact", Engine::Nodes, {Algorithm::Exact}},
    {"fast, smoothed", Engine::Fast},
    {"navmesh", Engine::Navmesh},
}};

sim::Profile walker(bool weighted) {
  sim::Profile profile = FinderOptions{}.profile;
  profile.costs[maps::kHill] = profile.costs[maps::kSwamp] = weighted ? 2 : 1;
  return profile;
}

Result<PathTrial> try_textbook(const maps::Map& map, std::span<const PathQuery> queries) {
  return try_finder(map, {Engine::Nodes, walker(true), {Algorithm::AStar}}, false, queries);
}

std::string megabytes(std::size_t bytes) {
  return bytes == 0 ? "-" : figure(static_cast<double>(bytes) / 1e6);
}

std::vector<std::string> row_of(std::string_view name, const PathTrial& trial,
                                const PathTrial& baseline) {
  double total = 0, worst = 0;
  std::size_t arrived = 0;
  for (std::size_t i = 0; i < trial.costs.size(); ++i) {
    if (trial.costs[i] < 0) continue;
    total += trial.costs[i] / baseline.costs[i];
    worst = std::max(worst, trial.costs[i] / baseline.costs[i]);
    ++arrived;
  }
  return {std::string(name),
          figure(trial.prepare_ms),
          megabytes(trial.memory_bytes),
          figure(trial.query_us),
          figure(baseline.query_us / trial.query_us),
          fmt::format("{:.3f}", total / static_cast<double>(std::max<std::size_t>(arrived, 1))),
          fmt::format("{:.3f}", worst),
          std::to_string(trial.costs.size() - arrived)};
}

// Returns the time of a textbook query.
Result<double> compare_searches(const maps::Map& map, std::span<const PathQuery> queries,
                                bool weighted) {
  Table table(
      fmt::format("{} paths on {}x{} cells, {}; costs are shares of the textbook path's",
                  queries.size(), map.terrain.width(), map.terrain.height(),
                  weighted ? "hills and swamps at factor 2" : "all ground at factor 1"),
      {"search", "prepare ms", "MB", "query us", "speed-up", "mean cost", "worst", "missed"});
  PathTrial baseline;
  for (const Contender& contender : kContenders) {
    if (weighted && contender.only_on_even_ground) continue;
    const auto trial = try_finder(map, {contender.engine, walker(weighted), contender.nodes},
                                  contender.engine != Engine::Nodes, queries);
    if (!trial) return fail(trial.error());
    if (baseline.costs.empty()) baseline = *trial;
    table.add(row_of(contender.name, *trial, baseline));
  }
  const auto detour = try_detour(map, walker(weighted), queries);
  if (!detour) return fail(detour.error());
  table.add(row_of("Detour", *detour, baseline));
  table.print();
  return baseline.query_us;
}

Result<void> compare_repairs(maps::Map map, std::span<const PathQuery> sites, double textbook_us) {
  const sim::Profile profile = walker(true);
  if (auto baked = sim::bake_navmesh(map, {&profile, 1}); !baked) return baked;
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
  const sim::Profile profile = walker(true);
  Random random(seed);
  for (int side = 128; side <= largest; side *= 2) {
    const auto map = maps::generate_map({side, kPlayers, seed});
    if (!map) return fail(map.error());
    auto queries = random_queries(*map, profile, query_count, random);
    if (!queries) return fail(queries.error());
    const std::size_t count = side > 1024 ? kTextbookQueriesOnLargeMaps : queries->size();
    const auto timed = std::span(*queries).first(std::min(count, queries->size()));
    const auto fast = try_finder(*map, {Engine::Fast, profile}, true, timed);
    const auto textbook = try_textbook(*map, timed);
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

Outcome bench_paths(const Arguments& arguments) {
  const bool quick = arguments.on("quick");
  const auto seed = static_cast<std::uint64_t>(arguments.integer("seed"));
  const int count =
      quick && !arguments.has("queries") ? 30 : static_cast<int>(arguments.integer("queries"));
  auto map = arguments.has("map") ? maps::load_map(arguments.text("map"))
                                  : maps::generate_map({quick ? 128 : 1024, kPlayers, seed});
  if (!map) return fail(map.error());
  if (!map->level.empty())
    return fail(arguments.text("map") + ": a 3D level has no grid to search");
  map->links.clear();  // the peer is given none
  Random random(seed);
  const auto queries = random_queries(*map, walker(true), count, random);
  if (!queries) return fail(queries.error());

  auto textbook_us = compare_searches(*map, *queries, false);
  const auto is_slow = [costs = walker(true).costs](maps::Ground at) { return costs[at] > 1; };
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
  return {.name = "paths",
          .summary = "Every search against textbook A* and Detour; preparation, repair and growth",
          .settings = {{.name = "map",
                        .help = "Use this map instead of generated ones",
                        .kind = Kind::Path,
                        .value_name = "FILE"},
                       {.name = "queries",
                        .help = "How many paths to find on each map",
                        .kind = Kind::Integer,
                        .value_name = "N",
                        .fallback = "200",
                        .low = 1,
                        .high = 10'000},
                       {.name = "seed",
                        .help = "Varies the maps and the queries",
                        .kind = Kind::Integer,
                        .value_name = "N",
                        .fallback = "1",
                        .low = 0,
                        .high = UINT32_MAX}},
          .run = bench_paths};
}

}  // namespace tickmarch::tools
