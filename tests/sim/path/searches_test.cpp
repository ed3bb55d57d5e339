// The node searches against Dijkstra, and every search against the faults that grids invite.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "tickmarch/maps/formats/moving_ai.h"
#include "tickmarch/maps/formats/text.h"
#include "tickmarch/maps/load/load_map.h"
#include "tickmarch/sim/path/classic/classic_planner.h"
#include "tickmarch/sim/path/grid/grid_navigator.h"
#include "tickmarch/sim/path/queries/path_queries.h"
#include "tickmarch/tests/sim/path/reference.h"
#include "tickmarch/tests/support/files.h"

namespace tickmarch::sim::grid {
namespace {

using namespace tickmarch::testing;

std::int64_t nearest_squared(const Reference& reference, Vec2 goal) {
  std::int64_t least = INT64_MAX;
  for (const Cell node : reference.open_nodes()) {
    if (reference.cost_to(node) == kUnreachable) continue;
    least = std::min(least, length_squared(reference.position(node) - goal));
  }
  return least;
}

void expect_agreement(ClassicPlanner& planner, bool optimal, const Reference& reference, Cell start,
                      Cell goal) {
  PathResult plan;
  planner.find_rough(reference.position(start), reference.position(goal), plan);
  ASSERT_EQ(plan.status == PathStatus::Found, reference.cost_to(goal) != kUnreachable);
  const Vec2 end = plan.route.points.back().place.at;
  EXPECT_EQ(plan.route.points.front().place.at, reference.position(start));
  EXPECT_EQ(length_squared(end - reference.position(goal)),
            nearest_squared(reference, reference.position(goal)));
  const std::int64_t cost = reference.cost_of_runs(plan.route);
  ASSERT_NE(cost, kUnreachable);
  if (!optimal) return;
  EXPECT_EQ(cost, reference.cost_to(cell_of(end)));
  EXPECT_EQ(plan.route.cost, to_route_cost(static_cast<Cost>(cost)));
}

TEST(NodeSearches, AgreeWithDijkstraOnRandomMaps) {
  for (int seed = 0; seed < 240 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    maps::Map map = random_map(random, seed % 16 == 0 ? 200 : 56, seed % 3 != 0);
    for (int i = 0; i < 4; ++i) map.terrain.apply(random_edit(random, map.terrain));
    const Profile profile = random_profile(random);
    const auto rule = seed % 2 == 0 ? Diagonals::Strict : static_cast<Diagonals>(random.below(4));
    Reference reference(map, profile, rule);
    if (reference.open_nodes().empty()) continue;
    for (int links = seed % 5 == 4 ? 3 : 0; links > 0; --links) {
      map.links.push_back({{reference.position(reference.any_open_node(random))},
                           {reference.position(reference.any_open_node(random))},
                           random.below(200)});
    }
    const Cell start = reference.any_open_node(random);
    reference.flood_from(start);
    const auto check = [&](Algorithm method, Heuristic heuristic, bool optimal, int queries) {
      ClassicPlanner planner(map, profile, {method, heuristic, rule});
      for (int i = 0; i < queries; ++i) {
        expect_agreement(planner, optimal, reference, start, reference.any_open_node(random));
      }
    };
    check(Algorithm::Exact, Heuristic::Manhattan, true, 40);
    check(Algorithm::AStar, Heuristic::Octile, true, 3);
    check(Algorithm::AStar, Heuristic::Euclidean, true, 3);
    check(Algorithm::AStar, Heuristic::Manhattan, rule == Diagonals::Never, 3);
    check(Algorithm::BreadthFirst, Heuristic::Octile, false, 2);
    check(Algorithm::DepthFirst, Heuristic::Octile, false, 2);
  }
}

TEST(NodeSearches, BreadthFirstTakesTheFewestStepsWhateverTheyCost) {
  const maps::Map map = drawn_map({".HHH.", ".@@@.", "....."});
  Profile profile = land();
  profile.costs[maps::kHill] = 9;
  PathResult plan;
  ClassicPlanner(map, profile, {Algorithm::BreadthFirst})
      .find_rough(at(0.5, 0.5).at, at(4.5, 0.5).at, plan);
  EXPECT_EQ(plan.route.cost, to_route_cost(280));
  ClassicPlanner(map, profile, {Algorithm::AStar})
      .find_rough(at(0.5, 0.5).at, at(4.5, 0.5).at, plan);
  EXPECT_EQ(plan.route.cost, to_route_cost(80));
}

TEST(Smoothing, NeverClipsAWallOrCostsMore) {
  for (int seed = 0; seed < 80 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const maps::Map map = random_map(random, 70, seed % 2 == 0);
    const Profile profile = random_profile(random);
    const Reference reference(map, profile);
    if (reference.open_nodes().empty()) continue;
    ClassicPlanner planner(map, profile,
                           {seed % 4 == 3 ? Algorithm::DepthFirst : Algorithm::AStar});
    const auto cost_of = [&](const Route& route) {
      return route_cost(route, {}, [&](Place from, Place to) {
        EXPECT_LE(reference.depth(from.at, to.at), 0.02);
        return std::llround(reference.line_cost(from.at, to.at));
      });
    };
    for (int i = 0; i < 5; ++i) {
      const Vec2 from = reference.position(reference.any_open_node(random));
      const Vec2 to = reference.position(reference.any_open_node(random));
      PathResult rough, smooth;
      planner.find_rough(from, to, rough);
      planner.find(from, to, smooth);
      if (rough.status != PathStatus::Found) continue;
      EXPECT_EQ(smooth.route.points.back().place.at, to);
      EXPECT_LE(cost_of(smooth.route), cost_of(rough.route) * 101 / 100 + kCell / 2);
    }
  }
}

// "fast" and each node search, smoothed.
class EverySearch : public ::testing::TestWithParam<std::optional<Algorithm>> {
 protected:
  static PathResult find(const maps::Map& map, const Profile& profile, Place from, Place to) {
    if (!GetParam()) {
      const GridNavigator navigator(map, {&profile, 1});
      return PathQueries(navigator, 0, profile.radius, map.links).preview(from, to).value();
    }
    PathResult plan;
    ClassicPlanner(map, profile, {*GetParam()}).find(from.at, to.at, plan);
    return plan;
  }
};
constexpr std::array kSearchNames = {"Fast", "Exact", "AStar", "Bfs", "Dfs"};
INSTANTIATE_TEST_SUITE_P(Grid, EverySearch,
                         ::testing::Values(std::nullopt, Algorithm::Exact, Algorithm::AStar,
                                           Algorithm::BreadthFirst, Algorithm::DepthFirst),
                         [](const auto& test) { return kSearchNames[test.index]; });

TEST_P(EverySearch, DoesNotSlipBetweenTwoDiagonalBlocks) {
  for (const double radius : {0.0, 0.1, 0.4}) {
    const PathResult plan = find(drawn_map({".@", "@."}), land(radius), at(0.5, 0.5), at(1.5, 1.5));
    EXPECT_EQ(plan.status, PathStatus::Nearest);
    EXPECT_EQ(cell_of(plan.route.points.back().place.at), (Cell{0, 0}));
  }
}

TEST_P(EverySearch, DoesNotLeakThroughASlantedWall) {
  for (const int run : {1, 2, 3}) {
    maps::Map map = plain_map(40 * run, 40);
    for (int x = 0; x < 40 * run; ++x) map.terrain.set({x, x / run}, maps::kCliff);
    for (int y = 1; y < 40; y += 6) {
      const PathResult plan = find(map, land(0.1), at(0.5, y + 0.5), at(y * run + 0.5, 0.5));
      EXPECT_EQ(plan.status, PathStatus::Nearest) << run << " " << y;
    }
  }
}

TEST_P(EverySearch, TakesAGapThatJustFitsAndNoNarrowerOne) {
  for (const auto& [radius, gap] :
       {std::pair(0.5, 1), {0.9, 2}, {1.0, 2}, {1.4, 3}, {1.5, 3}, {2.0, 4}, {8.0, 16}}) {
    for (const int top : {14, 15, 16}) {  // on either side of a cluster's border
      for (const int width : {gap, gap - 1}) {
        maps::Map map = plain_map(64, 56);
        map.terrain.fill({{30, 0}, {33, 55}}, maps::kCliff);
        if (width > 0) map.terrain.fill({{30, top}, {33, top + width - 1}}, maps::kPlain);
        EXPECT_EQ(find(map, land(radius), at(10.5, 45.5), at(52.5, 45.5)).status,
                  width == gap ? PathStatus::Found : PathStatus::Nearest)
            << radius << " in " << width << " at " << top;
      }
    }
  }
}

TEST_P(EverySearch, DoesNotGiveUpOnALongDetour) {
  maps::Map map = plain_map(600, 3);
  map.terrain.fill({{0, 1}, {598, 1}}, maps::kCliff);
  const PathResult plan = find(map, land(), at(0.5, 0.5), at(0.5, 2.5));
  EXPECT_EQ(plan.status, PathStatus::Found);
  EXPECT_NEAR(length_of(plan.route), 1200, 2);
}

TEST_P(EverySearch, WalksOutOfAnObstacle) {
  const maps::Map map = drawn_map({".@@@@..", ".@@@@..", ".@@@@..", "......."});
  const PathResult plan = find(map, land(), at(4.2, 0.5), at(0.5, 0.5));
  EXPECT_EQ(plan.status, PathStatus::Found);
  EXPECT_EQ(plan.route.points[0].place, at(4.2, 0.5));
  EXPECT_EQ(plan.route.points[1].place, at(5.5, 0.5));
}

TEST_P(EverySearch, FindsNoneWhereTheUnitFitsNowhere) {
  EXPECT_EQ(find(plain_map(2, 9), land(1.4), at(1, 2), at(1, 7)).status, PathStatus::None);
}

TEST_P(EverySearch, KeepsEachMovementClassToItsGround) {
  const maps::Map map = drawn_map({"..WW..@..", "..WW..@.."});
  const auto farthest = [&](const maps::Costs& costs, double from) {
    const PathResult plan = find(map, {costs, cells(0.4)}, at(from, 0.5), at(8.5, 0.5));
    return cell_of(plan.route.points.back().place.at).x;
  };
  EXPECT_EQ(farthest(maps::land_costs(), 0.5), 1);
  EXPECT_EQ(farthest(maps::water_costs(), 2.5), 3);
  EXPECT_EQ(farthest(maps::amphibious_costs(), 0.5), 5);
  EXPECT_EQ(farthest(maps::air_costs(), 0.5), 8);
}

TEST_P(EverySearch, TakesALinkOneWayOnly) {
  maps::Map map = drawn_map({"...@...", "...@..."});
  map.links = {{at(1.5, 1.5), at(5.5, 1.5), 30}};
  const PathResult there = find(map, land(), at(0.5, 0.5), at(6.5, 0.5));
  ASSERT_EQ(there.route.points.size(), 4U);
  EXPECT_EQ(there.route.points[1], (Waypoint{at(1.5, 1.5), 0}));
  EXPECT_EQ(there.route.points[2], (Waypoint{at(5.5, 1.5), 1}));
  EXPECT_EQ(find(map, land(), at(6.5, 0.5), at(0.5, 0.5)).status, PathStatus::Nearest);
}

// One corridor that winds through the whole map, at the highest factor.
maps::Map serpent(int side) {
  maps::Map map = plain_map(side, side);
  for (int y = 1; y < side; y += 2) {
    map.terrain.fill({{0, y}, {side - 1, y}}, maps::kCliff);
    map.terrain.set({y % 4 == 1 ? side - 1 : 0, y}, maps::kPlain);
  }
  return map;
}

void expect_serpent_cost(int side, Algorithm method) {
  Profile profile = land();
  profile.costs[maps::kPlain] = maps::kMaxFactor;
  const maps::Map map = serpent(side);
  PathResult plan;
  ClassicPlanner(map, profile, {method})
      .find_rough(at(0.5, 0.5).at, centre_of({0, side - 1}), plan);
  EXPECT_EQ(plan.route.cost, (std::int64_t{side} / 2 * (side + 1) - 1) * maps::kMaxFactor * kCell);
}

TEST(LargestCosts, AStarOnTheLargestMap) {
  expect_serpent_cost(maps::kMaxMapSide, Algorithm::AStar);
}
TEST(LargestCosts, ExactPastWhatLandmarksHoldUnscaled) {
  expect_serpent_cost(512, Algorithm::Exact);
}

class PublicMap : public ::testing::TestWithParam<const char*> {};
INSTANTIATE_TEST_SUITE_P(MovingAi, PublicMap,
                         ::testing::Values("mazes/maze512-8-0", "rooms/16room_000",
                                           "random/random512-35-0", "sc1/Aftershock"));

TEST_P(PublicMap, ExactIsOptimalAndFastIsNearly) {
  SKIP_WITHOUT_PUBLIC_DATA();
  const std::string file = (public_data() / "movingai" / GetParam()).string() + ".map";
  const maps::Map map = maps::load_map(file).value();
  const std::string text = maps::read_text_file(file + ".scen").value();
  const auto queries = maps::parse_moving_ai_queries(text, file, map.terrain).value();
  const Profile profile = land();
  const GridNavigator navigator(map, {&profile, 1});
  PathQueries fast(navigator, 0, profile.radius, {});
  ClassicPlanner exact(map, profile, {}), textbook(map, profile, {Algorithm::AStar});
  PathResult best, checked;
  for (std::size_t i = 0; i < queries.size(); i += i < 400 ? 1 : 31) {  // the short ones come first
    SCOPED_TRACE(i);
    const Vec2 from = centre_of(queries[i].from), to = centre_of(queries[i].to);
    exact.find_rough(from, to, best);
    if (i % 16 == 0) {
      textbook.find_rough(from, to, checked);
      EXPECT_EQ(best.route.cost, checked.route.cost);
    }
    const PathResult plan = fast.preview({from}, {to}).value();
    EXPECT_EQ(plan.status, best.status);
    EXPECT_LE(length_of(plan.route), 1.10 * length_of(best.route));
  }
}

}  // namespace
}  // namespace tickmarch::sim::grid
