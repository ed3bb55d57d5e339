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

Goal near(Place place, double least, double most) {
  return {place.at, place.at, 0, cells(least), cells(most)};
}

TEST(PathQueries, TheNearestGoalAgreesWithDijkstra) {
  int found = 0, unreachable = 0;
  for (int seed = 0; seed < 400 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const Profile profile = land(std::array{0.4, 0.9, 1.5}[seed % 3]);
    Asker asker(random_map(random, 90, false), profile);
    Reference reference(asker.map, profile);
    if (reference.open_nodes().empty()) continue;
    const Cell start = reference.any_open_node(random);
    reference.flood_from(start, true);
    std::vector<Goal> goals(1 + random.below(4));
    for (Goal& goal : goals) {
      const int least = random.below(2) * random.below(4);
      goal = near({reference.position(reference.any_open_node(random))}, least,
                  least + 2 + random.below(8));
    }
    // A walk may end between nodes, so this is the best to a node that is that far into a goal.
    const auto best_to = [&](Coord depth) {
      std::int64_t best = kUnreachable;
      for (const Cell node : reference.open_nodes()) {
        for (const Goal& goal : goals) {
          const Coord apart = distance(reference.position(node), goal.low);
          if (apart >= goal.min_distance + std::min(depth, goal.min_distance) &&
              apart <= goal.max_distance - depth) {
            best = std::min(best, reference.cost_to(node));
          }
        }
      }
      return best == kUnreachable ? best : best * kCell / 10;
    };
    const NearestGoal way =
        asker.queries.nearest_goal({reference.position(start)}, goals, INT64_MAX, kUnlimitedWork);
    if (way.status != GoalStatus::Found) {
      ++unreachable;
      EXPECT_EQ(way.status, GoalStatus::Unreachable);
      EXPECT_EQ(best_to(0), kUnreachable);
      continue;
    }
    ++found;
    const Coord apart = distance(way.place.at, goals.at(way.index).low);
    EXPECT_GE(apart, goals[way.index].min_distance - kCell / 7);
    EXPECT_LE(apart, goals[way.index].max_distance + kCell / 7);
    EXPECT_LE(way.cost * 10 / 11 - 4 * kCell, best_to(0));
    EXPECT_GE(way.cost * 11 / 10 + 2 * kCell, best_to(-2 * kCell));
  }
  EXPECT_GT(found, 200);
  EXPECT_GT(unreachable, 5);
}

TEST(PathQueries, TheNearestGoalKeepsToItsLimitsOfCostAndWork) {
  Asker asker(walled(35));
  const std::vector goals = {near(at(10.5, 2.5), 0, 1), near(at(22.5, 2.5), 0, 1)};
  const auto ask = [&](std::span<const Goal> some, double most_cells, Work work) {
    return asker.queries.nearest_goal(at(18.5, 2.5), some, cells(most_cells), work);
  };
  EXPECT_EQ(ask({}, 100, 100).status, GoalStatus::Unreachable);
  EXPECT_EQ(ask({goals.data(), 1}, 100, 0).cost, 7 * kCell);
  EXPECT_EQ(ask(goals, 100, 0).status, GoalStatus::Unknown);
  EXPECT_EQ(ask(goals, 100, 0).index, 1U);
  EXPECT_EQ(ask(goals, 100, 100'000).index, 0U);
  EXPECT_EQ(ask(goals, 6, 100'000).status, GoalStatus::Unreachable);
  EXPECT_EQ(ask({&goals[1], 1}, 60, 100'000).status, GoalStatus::Unreachable);
  EXPECT_LT(std::abs(ask({&goals[1], 1}, 100, 100'000).cost - cells(68)), cells(2));
  EXPECT_EQ(ask({&goals[1], 1}, 100, 500).status, GoalStatus::Unknown);
  EXPECT_LT(ask({&goals[1], 1}, 100, 500).work, 1000);

  asker.navigator.edit({maps::EditKind::Block, {{20, 36}, {20, 39}}});
  EXPECT_EQ(ask({&goals[1], 1}, 100, 100'000).status, GoalStatus::Unknown);
  EXPECT_EQ(ask(goals, 100, 100'000).status, GoalStatus::Found);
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
