#include "tickmarch/server/modes/bots/territory.h"

#include <gtest/gtest.h>

#include <set>

#include "tickmarch/server/modes/rules/default_rules.h"
#include "tickmarch/sim/setup.h"

namespace tickmarch::server::bots {
namespace {

maps::Terrain with_cliffs(int width, int height, std::initializer_list<CellRect> cliffs) {
  maps::Terrain terrain(width, height);
  for (const CellRect cells : cliffs) terrain.fill(cells, maps::kCliff);
  return terrain;
}

struct OnMap : ::testing::Test {
  OnMap(maps::Terrain map, Cell home)
      : terrain(std::move(map)), territory(now, {centre_of(home)}, maps::land_costs()) {}

  maps::Terrain terrain;
  net::MatchInfo match{.width = terrain.width(), .height = terrain.height()};
  Random random{1};
  Blackboard now{.match = match,
                 .rules = *default_rules(),
                 .player = 1,
                 .random = random,
                 .terrain = terrain.cells()};
  Territory territory;
};

// Home is west of a wall that has a gap at its south end. The south-east corner is shut off.
struct BotTerritory : OnMap {
  BotTerritory()
      : OnMap(
            with_cliffs(48, 48, {{{20, 0}, {20, 29}}, {{35, 35}, {35, 47}}, {{35, 35}, {47, 35}}}),
            {15, 10}) {}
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
  const Site from{centre_of({22, 5})}, behind_wall{centre_of({18, 5})};
  EXPECT_EQ(walks.cost(from, {centre_of({30, 5})}), 8 * kCell);
  EXPECT_EQ(walks.cost(from, behind_wall, 40 * kCell), std::nullopt);
  EXPECT_EQ(walks.cost(from, behind_wall), (50 * 10 + 2 * 14) * kCell / 10);
  EXPECT_EQ(walks.cost(from, {centre_of({44, 44})}), std::nullopt);
  for (int i = 0; i < 100; ++i) {
    const Site to{centre_of({random.below(48), random.below(48)})};
    Territory fresh(now, territory.home(), maps::land_costs());
    EXPECT_EQ(walks.cost(from, to), fresh.walks().cost(from, to));
  }
}

TEST_F(BotTerritory, WalksRoundBuildingsForAsLongAsTheyStand) {
  Walks& walks = territory.walks();
  const Site west{centre_of({15, 40})}, east{centre_of({25, 40})};
  const sim::UnitType block{.size = 1};
  const auto build_on = [&](Cell cell, Entities& list) {
    list.emplace_back().at = centre_of(cell);
    list.back().unit_type = &block;
    walks.begin_think();
  };
  for (int y = 31; y < 48; ++y) build_on({20, y}, now.enemy_buildings);
  EXPECT_EQ(walks.cost(west, east), (2 * (4 * 14 + 6 * 10) + 2 * 10) * kCell / 10);
  build_on({20, 30}, now.buildings);
  EXPECT_EQ(walks.cost(west, east), std::nullopt);
  // A building that is part of the wall can be reached from both sides.
  const Site in_wall{centre_of({20, 40}), 1};
  EXPECT_EQ(walks.cost(west, in_wall), 5 * kCell);
  EXPECT_EQ(walks.cost(east, in_wall), 5 * kCell);
  now.enemy_buildings.clear();
  walks.begin_think();
  EXPECT_EQ(walks.cost(west, east), 10 * kCell);
}

TEST_F(BotTerritory, TakesALinkOnlyInItsOwnDirection) {
  const auto point = [](Cell cell) { return net::Point{centre_of(cell).x, centre_of(cell).y}; };
  match.links = {{point({10, 10}), point({40, 40}), 30}, {point({-9, 900}), point({1, 1}), 10}};
  Territory linked(now, territory.home(), maps::land_costs());
  Walks& walks = linked.walks();
  const Site home = linked.home(), beyond{centre_of({44, 40})};
  EXPECT_GE(linked.steps_to(beyond.at), 0);
  EXPECT_EQ(walks.cost(home, beyond), (5 + 3 + 4) * kCell);
  EXPECT_EQ(walks.cost(beyond, home), std::nullopt);
  EXPECT_EQ(walks.cost(beyond, home, Walks::kAnyLength, Walks::Way::In), (5 + 3 + 4) * kCell);
  const std::vector<Site> sites = {{centre_of({15, 25})}, beyond};
  EXPECT_EQ(walks.nearest(home, sites), &sites[1]);
}

TEST_F(BotTerritory, SendsScoutsToEveryReachableSectorBeforeAnyTwice) {
  constexpr std::size_t kReachableSectors = 15;
  std::set<std::pair<Coord, Coord>> goals;
  for (std::size_t i = 0; i < kReachableSectors; ++i) {
    const Vec2 goal = territory.next_to_explore(now, territory.home().at);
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

// A wall with a gap at its far end makes a search visit most of the map.
struct LargeTerritory : OnMap {
  LargeTerritory() : OnMap(with_cliffs(400, 300, {{{200, 0}, {200, 297}}}), {190, 5}) {}

  Site west = territory.home(), east{centre_of({210, 5})};
};

TEST_F(LargeTerritory, IsSurveyedASliceAtATimeFromHomeOutwards) {
  EXPECT_EQ(territory.steps_to(centre_of({100, 5})), 90);
  EXPECT_LT(territory.steps_to(east.at), 0);
  int slices = 1;
  for (; !territory.is_surveyed(); ++slices) territory.survey();
  EXPECT_EQ(slices, 400 * 300 / HomeField::kCellsInSlice + 1);
  EXPECT_EQ(territory.steps_to(east.at), 20 + 2 * 293);
}

TEST_F(LargeTerritory, RepeatedAttemptsEndWithTheAnswersOfOneLongSearch) {
  Territory at_once(now, west, maps::land_costs());
  while (!territory.is_surveyed()) territory.survey(), at_once.survey();
  const auto decide = [&](Territory& known) {
    return std::tuple{known.next_to_explore(now, west.at), known.walks().cost(west, east),
                      known.walks().cost(east, west)};
  };
  const auto expected = decide(at_once);
  int attempts = 1;
  for (;; ++attempts) {
    ASSERT_LE(attempts, Walks::kMostCellsEachThink / Walks::kSearchedInSlice + 1);
    territory.walks().begin_slice();
    const auto decided = decide(territory);
    if (!territory.end_attempt()) continue;
    EXPECT_EQ(decided, expected);
    break;
  }
  EXPECT_GT(attempts, 4);
}

}  // namespace
}  // namespace tickmarch::server::bots
