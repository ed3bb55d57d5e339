#include "tickmarch/server/modes/bots/territory.h"

#include <gtest/gtest.h>

#include <set>

#include "tickmarch/server/modes/rules/default_rules.h"
#include "tickmarch/sim/setup.h"

namespace tickmarch::server::bots {
namespace {

// Home is west of a wall that has a gap at its south end. The south-east corner is shut off.
struct BotTerritory : ::testing::Test {
  static maps::Terrain walled() {
    maps::Terrain walled(48, 48);
    walled.fill({{20, 0}, {20, 29}}, maps::kCliff);
    walled.fill({{35, 35}, {35, 47}}, maps::kCliff);
    walled.fill({{35, 35}, {47, 35}}, maps::kCliff);
    return walled;
  }

  maps::Terrain terrain = walled();
  net::MatchInfo match{.width = 48, .height = 48};
  Random random{1};
  Blackboard now{.match = match,
                 .rules = *default_rules(),
                 .player = 1,
                 .random = random,
                 .terrain = terrain.cells()};
  Territory territory{now, centre_of({15, 10}), maps::land_costs()};
};

TEST_F(BotTerritory, MeasuresTheWalkAndNotTheStraightLine) {
  const Vec2 behind_wall = centre_of({25, 10});
  EXPECT_EQ(territory.steps_to(behind_wall), 10 + 2 * 20);
  EXPECT_LT(territory.steps_to(centre_of({40, 40})), 0);
  EXPECT_LT(territory.steps_to(centre_of({48, 0})), 0);
  const Vec2 on_the_way = territory.toward(behind_wall, 12);
  EXPECT_EQ(territory.steps_to(on_the_way), 12);
  EXPECT_GT(cell_of(on_the_way).y, 15);
}

TEST_F(BotTerritory, KnowsTheWalkBetweenAnyTwoPlacesWhateverItWasAskedBefore) {
  Walks& walks = territory.walks();
  const Vec2 from = centre_of({22, 5}), behind_wall = centre_of({18, 5});
  EXPECT_EQ(walks.cost(from, centre_of({30, 5})), 8 * kCell);
  EXPECT_EQ(walks.cost(from, behind_wall, 40 * kCell), std::nullopt);
  EXPECT_EQ(walks.cost(from, behind_wall), (50 * 10 + 2 * 14) * kCell / 10);
  EXPECT_EQ(walks.cost(from, centre_of({44, 44})), std::nullopt);
  for (int i = 0; i < 100; ++i) {
    const Vec2 to = centre_of({random.below(48), random.below(48)});
    Territory fresh(now, territory.home(), maps::land_costs());
    EXPECT_EQ(walks.cost(from, to), fresh.walks().cost(from, to));
  }
}

TEST_F(BotTerritory, SendsScoutsToEveryReachableSectorBeforeAnyTwice) {
  constexpr std::size_t kReachableSectors = 15;
  std::set<std::pair<Coord, Coord>> goals;
  for (std::size_t i = 0; i < kReachableSectors; ++i) {
    const Vec2 goal = territory.next_to_explore(now, territory.home());
    EXPECT_GE(territory.steps_to(goal), 0);
    goals.emplace(goal.x, goal.y);
  }
  EXPECT_EQ(goals.size(), kReachableSectors);
}

TEST_F(BotTerritory, FindsSitesWithRoomAroundThemOnItsOwnSideOfAWall) {
  const std::uint8_t house = now.rules.type_named("house").value_or(0);
  for (int i = 0; i < 50; ++i) {
    const Vec2 site = territory.find_site(now, house, territory.home(), 7, 12, 1).value_or(Vec2{});
    const CellRect cells = sim::footprint_of(now.rules.types[house], site);
    EXPECT_GE(std::min(cells.low.x, cells.low.y), 1);
    EXPECT_LT(cells.high.x, 19);
  }
}

}  // namespace
}  // namespace tickmarch::server::bots
