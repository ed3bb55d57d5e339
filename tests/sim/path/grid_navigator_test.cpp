// The grid navigator against Dijkstra and against the contract in navigator.h.
#include "tickmarch/sim/path/grid/grid_navigator.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>

#include "tickmarch/maps/generate/generate.h"
#include "tickmarch/sim/path/path_result.h"
#include "tickmarch/tests/sim/path/reference.h"

namespace tickmarch::sim {
namespace {

using namespace tickmarch::testing;
using maps::EditKind;

// A navigator for one profile, beside the map as edited.
struct Rig {
  Rig(maps::Map first_map, const Profile& only_profile)
      : map(std::move(first_map)), profile(only_profile), navigator(map, {&profile, 1}) {}

  void edit(const maps::Edit& edit) {
    map.terrain.apply(edit);
    navigator.edit(edit);
  }
  Work repair_until_ready() {
    Work work = 0;
    while (!navigator.ready()) work += navigator.repair(1);
    return work;
  }
  Work run(std::span<const Place> starts, Place goal) {
    search->begin(0, starts, goal);
    return search->advance(kUnlimitedWork);
  }
  Route route(Place from, Place goal) {
    run({&from, 1}, goal);
    navigator.tighten(0, search->route(0), UINT32_MAX);
    return search->route(0);
  }
  std::optional<std::int64_t> line_cost(Place from, Place to) const {
    Work work = 0;
    return navigator.line_cost(0, from, to, work);
  }
  Place nearest_reachable(Place from, Place goal) const {
    Work work = 0;
    return navigator.nearest_reachable(0, from, goal, work);
  }
  Place anywhere(Random& random) const {
    return {
        {random.below(map.terrain.width() * kCell), random.below(map.terrain.height() * kCell)}};
  }

  maps::Map map;
  Profile profile;
  GridNavigator navigator;
  std::unique_ptr<Search> search = navigator.make_search();
};

maps::Map generated(int size) { return maps::generate_map({.size = size, .players = 4}).value(); }

// Makes the route final and checks each leg from `first_leg` on. Returns its cost.
std::int64_t expect_walkable(Rig& rig, const Reference& reference, Route& route,
                             int first_leg = 0) {
  EXPECT_GE(route.final_count, std::min<std::size_t>(3, route.points.size()));
  const std::vector settled(route.points.begin(), route.points.begin() + route.final_count);
  rig.navigator.tighten(0, route, UINT32_MAX);
  EXPECT_EQ(route.final_count, route.points.size());
  EXPECT_TRUE(std::equal(settled.begin(), settled.end(), route.points.begin()));
  int leg = 0;
  return route_cost(route, rig.map.links, [&](Place from, Place to) -> std::int64_t {
    EXPECT_LE(reference.depth(to.at, to.at), 0);
    if (leg++ < first_leg) return 0;
    EXPECT_TRUE(rig.line_cost(from, to));
    EXPECT_LE(reference.depth(from.at, to.at), 0.07);
    return rig.line_cost(from, to).value_or(0);
  });
}

struct Totals {
  double found = 0, best = 0;
};

void compare_with_dijkstra(Rig& rig, Random& random, Totals& totals) {
  Reference reference(rig.map, rig.profile);
  if (reference.open_nodes().empty()) return;
  const Cell start = reference.any_open_node(random);
  const Place from{reference.position(start)};
  reference.flood_from(start, true);
  for (int i = 0; i < 6; ++i) {
    const Cell goal = reference.any_open_node(random);
    const Place to{reference.position(goal)};
    const bool reachable = reference.cost_to(goal) != kUnreachable;
    ASSERT_EQ(rig.nearest_reachable(from, to) == to, reachable);
    if (rig.map.links.empty()) {
      EXPECT_EQ(rig.navigator.region(0, from) == rig.navigator.region(0, to), reachable);
    }
    rig.run({&from, 1}, to);
    Route& route = rig.search->route(0);
    if (!reachable) {
      EXPECT_TRUE(route.points.empty() || rig.line_cost(from, to));
      continue;
    }
    ASSERT_GE(route.points.size(), 2U);
    const auto cost = static_cast<double>(expect_walkable(rig, reference, route));
    const double best = static_cast<double>(reference.cost_to(goal)) * kCell / 10;
    EXPECT_EQ(route.points.front().place, from);
    EXPECT_EQ(route.points.back().place, to);
    EXPECT_LE(cost,
              best * (rig.navigator.profiles()[0].collider.obstacles().uniform() ? 1.10 : 1.25));
    totals.found += cost;
    totals.best += best;
  }
}

TEST(GridNavigator, AgreesWithDijkstraOnPaintedGroundThatIsCheaperThanAnyOnTheMap) {
  Totals totals;
  for (int seed = 0; seed < 40 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    maps::Map map = random_map(random, 130, false);
    Profile profile = random_profile(random);
    profile.costs[maps::kPlain] = 4;
    profile.costs['2'] = 2;
    profile.costs['3'] = 1;
    Rig rig(map, profile);
    for (const char road : {'2', '3', '2'}) {
      rig.edit({maps::EditKind::Paint, random_edit(random, map.terrain).cells,
                static_cast<maps::Ground>(road)});
      rig.navigator.repair(kUnlimitedWork);
      compare_with_dijkstra(rig, random, totals);
    }
  }
}

TEST(GridNavigator, AgreesWithDijkstraUnderRandomEdits) {
  Totals totals;
  for (int seed = 0; seed < 200 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    maps::Map map = random_map(random, 130, seed % 2 == 0);
    const Profile profile = random_profile(random);
    if (const Reference before(map, profile); seed % 3 == 2 && !before.open_nodes().empty()) {
      for (int links = random.between(1, 6); links > 0; --links) {
        map.links.push_back({{before.position(before.any_open_node(random))},
                             {before.position(before.any_open_node(random))},
                             random.below(300)});
      }
    }
    Rig rig(map, profile);
    for (int round = 0; round < 5; ++round) {
      compare_with_dijkstra(rig, random, totals);
      for (int edits = random.between(1, 4); edits > 0; --edits) {
        rig.edit(random_edit(random, map.terrain));
        rig.navigator.repair(random.below(6000));
        // Between an edit and its repair, answers may be old but must be safe.
        const Place from = rig.anywhere(random), to = rig.anywhere(random);
        EXPECT_TRUE(map.terrain.contains(cell_of(rig.navigator.guess(0, from, to).at)));
        EXPECT_TRUE(map.terrain.contains(cell_of(rig.nearest_reachable(from, to).at)));
      }
      rig.repair_until_ready();
      if (random.below(2) == 0) rig.navigator.repair(kUnlimitedWork);
    }
  }
  EXPECT_GT(totals.best, 1e5 * kCell);
  EXPECT_LT(totals.found / totals.best, 1.0);
}

TEST(GridNavigator, JoinsArbitraryPointsAndEndsAsNearAsCanBe) {
  for (int seed = 0; seed < 120 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const maps::Map map = random_map(random, 90, seed % 2 == 0);
    Rig rig(map, random_profile(random));
    Reference reference(map, rig.profile);
    for (int i = 0; i < 8 && !reference.open_nodes().empty(); ++i) {
      const Place from = rig.anywhere(random), goal = rig.anywhere(random);
      const Place end = rig.nearest_reachable(from, goal);
      EXPECT_EQ(rig.nearest_reachable(from, end), end);
      rig.run({&from, 1}, end);
      Route& route = rig.search->route(0);
      ASSERT_GE(route.points.size(), 2U);
      expect_walkable(rig, reference, route, rig.line_cost(from, route.points[1].place) ? 0 : 1);
      EXPECT_EQ(route.points.front().place, from);
      EXPECT_EQ(route.points.back().place, end);
      for (const Cell node : reference.open_nodes()) {
        const Place other{reference.position(node)};
        if (length_squared(other.at - goal.at) >= length_squared(end.at - goal.at)) continue;
        EXPECT_NE(rig.navigator.region(0, other), rig.navigator.region(0, from));
      }
    }
  }
}

TEST(GridNavigator, LineCostMatchesSampling) {
  int clear = 0, blocked = 0;
  for (int seed = 0; seed < 60 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const maps::Map map = random_map(random, 90, true);
    const Rig rig(map, random_profile(random));
    const Reference reference(map, rig.profile);
    for (int i = 0; i < 300; ++i) {
      const Place from = rig.anywhere(random);
      Vec2 way = scaled(rig.anywhere(random).at - from.at, 1, 1 + random.below(12));
      if (i % 8 == 0) (i % 16 == 0 ? way.x : way.y) = random.between(-1, 1);
      const auto cost = rig.line_cost(from, {from.at + way});
      const double depth = reference.depth(from.at, from.at + way);
      ++(cost ? clear : blocked);
      ASSERT_TRUE(cost ? depth < 0.06 : depth > 0.02) << depth;
      if (!cost) continue;
      const double sampled = reference.line_cost(from.at, from.at + way);
      EXPECT_NEAR(static_cast<double>(*cost), sampled, sampled / 50 + kCell / 2.0);
    }
  }
  EXPECT_GT(std::min(clear, blocked), 2000);
}

TEST(GridNavigator, AUnitPressedIntoAWallMayWalkAlongIt) {
  const Rig rig(drawn_map({"@@@@@@", "......", "......"}), land(0.5));
  EXPECT_TRUE(rig.line_cost(at(0.5, 1.5 - 0.5 / 32), at(5.5, 1.5 - 0.5 / 32)));
  EXPECT_FALSE(rig.line_cost(at(0.5, 1.45), at(5.5, 1.45)));
}

TEST(GridNavigator, KeepsToARoadThroughASwamp) {
  maps::Map map = plain_map(100, 100, maps::kSwamp);
  map.terrain.fill({{3, 3}, {3, 90}}, maps::kPlain);
  map.terrain.fill({{3, 90}, {90, 90}}, maps::kPlain);
  Profile profile = land();
  profile.costs[maps::kSwamp] = 8;
  Rig rig(map, profile);
  Route route = rig.route(at(3.5, 3.5), at(90.5, 90.5));
  EXPECT_LE(expect_walkable(rig, Reference(map, profile), route), 174 * kCell);
}

TEST(GridNavigator, SlicingChangesNeitherResultsNorWork) {
  for (int seed = 0; seed < 30 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const maps::Map map = random_map(random, 150, seed % 2 == 0);
    Rig sliced(map, random_profile(random)), whole(map, sliced.profile);
    const auto slice = [&](auto run) {
      const Work budget = 1 + random.below(random.below(2) == 0 ? 20 : 3000), spent = run(budget);
      EXPECT_LE(spent, budget + kMaxStepWork);
      return spent;
    };
    for (int round = 0; round < 12; ++round) {
      const maps::Edit edit = random_edit(random, map.terrain);
      sliced.edit(edit);
      whole.edit(edit);
      Work spent = 0;
      for (int calls = random.below(30); calls > 0 || (round % 2 == 1 && !sliced.navigator.ready());
           --calls) {
        spent += slice([&](Work budget) { return sliced.navigator.repair(budget); });
      }
      ASSERT_EQ(whole.navigator.repair(spent), spent);
      ASSERT_EQ(whole.navigator.settled(), sliced.navigator.settled());
      if (!sliced.navigator.ready()) continue;

      std::vector<Place> starts(1 + random.below(round));
      for (Place& start : starts) start = sliced.anywhere(random);
      const Place goal = sliced.nearest_reachable(starts[0], sliced.anywhere(random));
      sliced.search->begin(0, starts, goal);
      for (spent = 0; !sliced.search->done();) {
        spent += slice([&](Work budget) { return sliced.search->advance(budget); });
      }
      whole.search = whole.navigator.make_search();  // nor does what a search did before matter
      EXPECT_EQ(whole.run(starts, goal), spent);
      for (std::size_t i = 0; i < starts.size(); ++i) {
        Route &one = sliced.search->route(i), &other = whole.search->route(i);
        for (std::uint32_t wanted = 4; wanted <= one.points.size(); ++wanted) {
          sliced.navigator.tighten(0, one, wanted);
        }
        whole.navigator.tighten(0, other, UINT32_MAX);
        EXPECT_EQ(one.points, other.points);
        EXPECT_EQ(one.cost, other.cost);
      }
    }
  }
}

TEST(GridNavigator, OneSearchServesThousandsOfStarts) {
  Rig rig(generated(256), land());
  Reference reference(rig.map, rig.profile);
  const Cell goal = rig.map.starts[0];
  reference.flood_from(goal, true);
  Random random(1);
  std::vector<Place> starts(3000);
  for (Place& start : starts) start = {centre_of(reference.any_open_node(random))};
  Work singly = 0;
  for (const Place& start : starts) singly += rig.run({&start, 1}, {centre_of(goal)});
  EXPECT_LT(rig.run(starts, {centre_of(goal)}), singly / 2);
  for (std::size_t i = 0; i < starts.size(); i += 10) {
    const std::int64_t best = reference.cost_to(cell_of(starts[i].at)) * kCell / 10;
    EXPECT_LE(expect_walkable(rig, reference, rig.search->route(i)), best * 11 / 10);
  }
}

TEST(GridNavigator, ASearchAcrossALargeMapIsCheap) {
  Rig rig(generated(1024), land());
  Random random(1);
  constexpr int kSearches = 300;
  Work work = 0;
  for (int i = 0; i < kSearches; ++i) {
    const Place from = rig.anywhere(random);
    work += rig.run({&from, 1}, rig.nearest_reachable(from, rig.anywhere(random)));
  }
  // At this rate, the default budget serves 5,000 single orders in 10 ticks.
  EXPECT_LT(work / kSearches, 2300);
}

// Paths across clusters are stored once for all who share a graph, and must follow edits beside
// them.
TEST(GridNavigator, EveryRoughLegIsWalkableForEachSizeThatSharesAGraph) {
  int legs = 0;
  for (int seed = 0; seed < 40 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const maps::Map map = random_map(random, 150, seed % 2 == 0);
    std::array profiles{random_profile(random), Profile{}};
    profiles[1] = profiles[0];
    profiles[1].radius = grid::Footprint(profiles[0].radius).widest_radius();
    GridNavigator navigator(map, profiles);
    ASSERT_EQ(navigator.profiles()[0].hierarchy, navigator.profiles()[1].hierarchy);
    const std::unique_ptr<Search> search = navigator.make_search();
    for (int i = 0; i < 30; ++i) {
      navigator.edit(random_edit(random, map.terrain));
      while (!navigator.ready()) navigator.repair(1);
      const auto anywhere = [&] {
        return Place{
            centre_of({random.below(map.terrain.width()), random.below(map.terrain.height())})};
      };
      Work work = 0;
      const Place from = anywhere();
      search->begin(1, {&from, 1}, navigator.nearest_reachable(1, from, anywhere(), work));
      search->advance(kUnlimitedWork);
      const std::vector<Waypoint>& points = search->route(0).points;
      for (std::size_t end = 2; end < points.size(); ++end, ++legs) {
        EXPECT_TRUE(navigator.line_cost(1, points[end - 1].place, points[end].place, work));
      }
    }
  }
  EXPECT_GT(legs, 1000);
}

TEST(GridNavigator, AnUnreachableGoalCostsNoSearch) {
  maps::Map map = plain_map(512, 512);
  map.terrain.fill({{100, 100}, {400, 400}}, maps::kCliff);
  map.terrain.fill({{240, 240}, {260, 260}}, maps::kPlain);
  Rig rig(map, land());
  const Place from = at(5.5, 5.5), island = at(245.5, 250.5);
  Work work = 0;
  EXPECT_EQ(rig.navigator.nearest_reachable(0, from, island, work), at(99.6, 250.5));
  EXPECT_LT(work, 1000);
  EXPECT_LT(rig.run({&from, 1}, island), 200);
  EXPECT_TRUE(rig.search->route(0).points.empty());
}

TEST(GridNavigator, ABuildingIsRepairedLocallyWhateverTheSizeOfTheMap) {
  const auto work_on = [](int side) {
    Rig rig(plain_map(side, side), land());
    rig.edit({EditKind::Block, {{46, 46}, {49, 49}}});
    return rig.navigator.repair(kUnlimitedWork);
  };
  EXPECT_LT(work_on(1024), work_on(128) * 3 / 2);
}

TEST(GridNavigator, OpeningAWallGivesTheShortcutAtOnceAndQuickSearchesSoonAfter) {
  maps::Map map = plain_map(400, 400);
  map.terrain.fill({{200, 0}, {201, 390}}, maps::kCliff);
  Rig rig(map, land());
  const Place from = at(20.5, 10.5), to = at(380.5, 10.5);
  EXPECT_GT(length_of(rig.route(from, to)), 800);
  rig.edit({EditKind::Clear, {{200, 150}, {201, 152}}});
  rig.repair_until_ready();
  EXPECT_LT(length_of(rig.route(from, to)), 480);
  const Work unguided = rig.run({&from, 1}, to);
  rig.navigator.repair(kUnlimitedWork);
  EXPECT_TRUE(rig.navigator.settled());
  EXPECT_LT(length_of(rig.route(from, to)), 480);
  EXPECT_LT(rig.run({&from, 1}, to), unguided);
}

TEST(GridNavigator, TighteningStopsAtALegThatWasBuiltOver) {
  maps::Map map = plain_map(200, 20);
  for (int x = 10; x < 200; x += 20) {
    map.terrain.fill({{x, x % 40 == 10 ? 0 : 4}, {x, x % 40 == 10 ? 15 : 19}}, maps::kCliff);
  }
  Rig rig(map, land());
  const Place from = at(0.5, 0.5);
  rig.run({&from, 1}, at(199.5, 0.5));
  Route route = rig.search->route(0);
  rig.edit({EditKind::Block, {{120, 0}, {120, 19}}});
  rig.navigator.tighten(0, route, UINT32_MAX);
  ASSERT_LT(route.final_count, route.points.size());
  EXPECT_LT(route.points[route.final_count - 1].place.at.x, cells(120));
}

TEST(GridNavigator, GuessesLeadTowardTheGoal) {
  Rig rig(generated(384), land());
  Reference reference(rig.map, rig.profile);
  const Cell goal = rig.map.starts[0];
  reference.flood_from(goal);
  Random random(1);
  int gained = 0;
  constexpr int kTries = 1000;
  for (int i = 0; i < kTries; ++i) {
    const Cell start = reference.any_open_node(random);
    const Place guess = rig.navigator.guess(0, {centre_of(start)}, {centre_of(goal)});
    EXPECT_TRUE(rig.line_cost({centre_of(start)}, guess));
    gained += reference.cost_to(cell_of(guess.at)) <= reference.cost_to(start) - 20 ? 1 : 0;
  }
  EXPECT_GT(gained, kTries * 9 / 10);
}

TEST(GridNavigator, TheMostLinksInOneClusterKeepStepsBounded) {
  maps::Map map = plain_map(64, 16);
  map.terrain.fill({{8, 0}, {8, 15}}, maps::kCliff);
  for (int i = 0; i < maps::kMaxLinks; ++i) {
    map.links.push_back({{centre_of({i % 8, i / 8 % 16})}, {centre_of({9 + i % 7, i % 16})}, 50});
  }
  Rig rig(map, land());
  rig.edit({EditKind::Block, {{12, 3}, {12, 3}}});
  while (!rig.navigator.settled()) ASSERT_LE(rig.navigator.repair(1), kMaxStepWork);
  const Place from = at(0.5, 0.5);
  for (rig.search->begin(0, {&from, 1}, at(60.5, 8.5)); !rig.search->done();) {
    ASSERT_LE(rig.search->advance(1), kMaxStepWork);
  }
  EXPECT_EQ(rig.search->route(0).points.back().place, at(60.5, 8.5));
}

TEST(GridNavigator, CostsDoNotOverflowOnTheLargestMap) {
  constexpr int kSide = maps::kMaxMapSide, kPitch = 128, kRows = kSide / kPitch;
  maps::Map map = plain_map(kSide, kSide);
  for (int row = 1; row < kRows; ++row) {
    const int gap = row % 2;
    map.terrain.fill({{1 - gap, row * kPitch}, {kSide - 1 - gap, row * kPitch + kPitch - 2}},
                     maps::kCliff);
  }
  Profile profile = land();
  profile.costs[maps::kPlain] = maps::kMaxFactor;
  Rig rig(map, profile);
  const Route route = rig.route(at(0.5, kPitch - 0.5), at(0.5, kSide - 0.5));
  const double length = kRows * (kSide - 1.0) + kSide - kPitch;
  EXPECT_NEAR(length_of(route), length, 100);
  EXPECT_NEAR(static_cast<double>(route.cost) / kCell / maps::kMaxFactor, length, 100);
}

}  // namespace
}  // namespace tickmarch::sim
