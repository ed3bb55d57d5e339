#include <gtest/gtest.h>

#include <algorithm>

#include "tickmarch/sim/path/grid/grid_navigator.h"
#include "tickmarch/sim/path/queries/path_queries.h"
#include "tickmarch/tests/sim/path/reference.h"

namespace tickmarch::sim {
namespace {

using namespace tickmarch::testing;

struct Asker {
  explicit Asker(maps::Map asked_map, const Profile& only_profile = land())
      : map(std::move(asked_map)), profile(only_profile) {}

  maps::Map map;
  Profile profile;
  GridNavigator navigator{map, {&profile, 1}};
  PathQueries queries{navigator, 0, profile.radius, map.links};
};

maps::Map walled(int wall_end) {
  maps::Map map = plain_map(40, 40);
  map.terrain.fill({{20, 0}, {20, wall_end}}, maps::kCliff);
  return map;
}

TEST(PathQueries, TheNearestTargetIsTheCheapestToWalkTo) {
  Asker asker(walled(35));
  const std::vector targets = {at(21.5, 2.5), at(20.5, 2.5), at(2.5, 30.5), at(2.5, 12.5)};
  const auto found = asker.queries.nearest_target(at(18.5, 2.5), targets).value();
  ASSERT_TRUE(found);
  EXPECT_EQ(found->index, 3U);
  EXPECT_EQ(found->route.cost, distance(at(18.5, 2.5).at, targets[3].at));
  EXPECT_FALSE(asker.queries.nearest_target(at(18.5, 2.5), {&targets[1], 1}).value());
  EXPECT_FALSE(asker.queries.nearest_target(at(18.5, 2.5), {}).value());
}

TEST(PathQueries, LinksCountTowardTargetsAndRanges) {
  maps::Map map = walled(39);
  map.links = {{at(17.5, 2.5), at(37.5, 37.5), 20}};
  Asker asker(map);
  const std::vector targets = {at(10.5, 2.5), at(38.5, 37.5)};
  const auto found = asker.queries.nearest_target(at(18.5, 2.5), targets).value();
  EXPECT_EQ(found->index, 1U);
  EXPECT_EQ(found->route.cost, 4 * kCell);
  const auto reached = asker.queries.within_cost(at(18.5, 2.5), 4 * kCell).value();
  const auto far = std::ranges::find(reached, targets[1], &PathQueries::Reached::place);
  ASSERT_NE(far, reached.end());
  EXPECT_EQ(far->cost, 4 * kCell);
}

TEST(PathQueries, EverythingWithinACostAgreesWithDijkstra) {
  for (int seed = 0; seed < 30 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    Profile profile = random_profile(random);
    profile.radius = cells(std::array{0.4, 1.0, 1.5}[seed % 3]);
    const Asker asker(random_map(random, 60, seed % 3 != 1), profile);
    Reference reference(asker.map, profile);
    if (reference.open_nodes().empty()) continue;
    const Cell start = reference.any_open_node(random);
    reference.flood_from(start, true);
    const auto reached = asker.queries.within_cost({reference.position(start)}, 20 * kCell).value();
    EXPECT_TRUE(std::ranges::is_sorted(reached, {}, &PathQueries::Reached::cost));
    for (const auto& [place, cost] : reached) {
      const auto best = static_cast<double>(reference.cost_to(cell_of(place.at))) * kCell / 10;
      EXPECT_NEAR(static_cast<double>(cost), best, best / 50);
      EXPECT_LE(cost, 20 * kCell);
    }
    EXPECT_GE(std::ssize(reached), std::ranges::count_if(reference.open_nodes(), [&](Cell node) {
                return reference.cost_to(node) <= 195;
              }));
  }
}

TEST(PathQueries, FleeingLeadsAwayButNeverPastTheThreat) {
  const Asker open(plain_map(60, 60));
  EXPECT_EQ(open.queries.flee(at(30.5, 30.5), at(25.5, 30.5).at, 10 * kCell), at(40.5, 30.5));
  const Asker dead_end(plain_map(60, 3));
  const Place refuge = dead_end.queries.flee(at(3.5, 1.5), at(8.5, 1.5).at, 50 * kCell).value();
  EXPECT_EQ(refuge.at.x, cells(0.5));
}

TEST(PathQueries, ALineOfWalkEndsAtTheFirstWall) {
  const Asker asker(walled(35));
  EXPECT_EQ(asker.queries.line_of_walk(at(2.5, 38.5), at(38.5, 38.5)), at(38.5, 38.5));
  const Place stop = asker.queries.line_of_walk(at(2.5, 8.5), at(38.5, 8.5));
  EXPECT_NEAR(stop.at.x, cells(19.6), cells(0.05));
}

TEST(PathQueries, APreviewWaitsForRepairs) {
  Asker asker(walled(35));
  EXPECT_EQ(asker.queries.preview(at(2.5, 2.5), at(38.5, 2.5))->status, PathStatus::Found);
  asker.navigator.edit({maps::EditKind::Block, {{20, 36}, {20, 39}}});
  EXPECT_FALSE(asker.queries.preview(at(2.5, 2.5), at(38.5, 2.5)));
  asker.navigator.repair(kUnlimitedWork);
  EXPECT_EQ(asker.queries.preview(at(2.5, 2.5), at(38.5, 2.5))->status, PathStatus::Nearest);
}

}  // namespace
}  // namespace tickmarch::sim
