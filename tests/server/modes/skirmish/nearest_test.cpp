// "Nearest" means on foot, and only what can be reached. Each scene is played on both graphs, with
// and without fog.
#include <gtest/gtest.h>

#include "tickmarch/server/modes/bots/bot_seats.h"
#include "tickmarch/tests/server/modes/skirmish/arena.h"

namespace tickmarch::testing {
namespace {

using namespace skirmish;
using enum game::OrderKind;

class OnFoot : public ::testing::TestWithParam<std::tuple<sim::Graph, bool>> {
 protected:
  OnFoot() {
    arena.scenario.setup.graph = std::get<0>(GetParam());
    arena.scenario.fog = std::get<1>(GetParam());
    arena.add_homes();
  }

  // Water stops a walk, but not the view.
  void wall(Cell low, Cell high) { terrain().fill({low, high}, maps::kWater); }
  void open(Cell low, Cell high) { terrain().fill({low, high}, maps::kPlain); }
  // A wall round those cells.
  void pen(Cell low, Cell high) {
    wall({low.x - 1, low.y - 1}, {high.x + 1, high.y + 1});
    open(low, high);
  }
  maps::Terrain& terrain() { return arena.scenario.setup.map.terrain; }
  UnitId mine(double x, double y) { return arena.add(sim::kNeutral, "mine", x, y); }
  // With its place as well, since it may be out of sight.
  void gather(const Units& workers, UnitId mine) {
    EXPECT_EQ(
        arena.give({.kind = kGather, .units = workers, .to = {arena.at(mine)}, .target = mine}),
        "");
  }
  int dug(UnitId mine) { return 10'000 - arena.field(mine, Load); }
  UnitId recruit(UnitId building, std::string_view type) {
    EXPECT_EQ(arena.make(kTrain, {building}, type), "");
    arena.run_until([&] { return arena.notices(kTrained) == 1; }, 30);
    return arena.all(1, type).back();
  }
  // Player 1 is a bot, and the other does nothing.
  void play_bot(int seconds) {
    server::Simulation& match = arena.simulation();
    server::BotsWithViews bots = server::BotsWithViews::create(match, 1).value();
    for (int tick = 0; tick < 20 * seconds; ++tick) match.step({bots.play(match)});
  }

  Arena arena{rules_with("gold = 200", "gold = 2000")};
};

INSTANTIATE_TEST_SUITE_P(, OnFoot,
                         ::testing::Combine(::testing::Values(sim::Graph::Grid,
                                                              sim::Graph::Navmesh),
                                            ::testing::Bool()));

TEST_P(OnFoot, GoldGoesToTheDepotWithTheShortestWalk) {
  wall({27, 0}, {28, 50});
  arena.add(1, "base", 8, 8);
  arena.add(1, "base", 33, 8);
  gather({arena.add(1, "worker", 21, 8)}, mine(24, 8));
  arena.run(30);
  EXPECT_GE(arena.has(1, Gathered), 30);
}

TEST_P(OnFoot, GoldGoesRoundAWallToAFarDepotAndNotToOneThatIsShutIn) {
  pen({29, 4}, {36, 12});
  wall({10, 20}, {40, 20});
  arena.add(1, "base", 33, 8);
  arena.add(1, "base", 24, 54);
  gather({arena.add(1, "worker", 21, 8)}, mine(24, 8));
  arena.run_until([&] { return arena.has(1, Gathered) > 0; }, 22);
}

TEST_P(OnFoot, GoldGoesToTheDepotBeyondALink) {
  arena.scenario.setup.map.links = {{{cells(21.5, 10.5)}, {cells(50.5, 50.5)}}};
  arena.add(1, "base", 4, 30);
  arena.add(1, "base", 55, 50);
  const UnitId worker = arena.add(1, "worker", 21, 8);
  gather({worker}, mine(24, 8));
  arena.run_until([&] { return arena.has(1, Gathered) > 0; }, 7);
  EXPECT_GT(arena.at(worker).x, 45 * kCell);
}

TEST_P(OnFoot, HundredsOfWorkersAllFindTheRightDepot) {
  wall({37, 0}, {38, 58});
  wall({16, 10}, {16, 40});
  arena.add(1, "base", 6, 24);
  arena.add(1, "base", 43, 24);
  Units workers;
  for (int y = 12; y < 37; ++y) {
    for (int x = 19; x < 31; ++x) workers.push_back(arena.add(1, "worker", x, y));
  }
  Units mines;
  for (int i = 0; i < 6; ++i) mines.push_back(mine(34, 14 + 4 * i));
  for (std::size_t i = 0; i < workers.size(); ++i) gather({workers[i]}, mines[i / 50]);
  const auto has_strayed = [&](UnitId worker) { return arena.at(worker).y > 52 * kCell; };
  for (int second = 0; second < 30; ++second) {
    arena.run(1);
    ASSERT_EQ(std::ranges::count_if(workers, has_strayed), 0);
  }
  EXPECT_GT(arena.has(1, Gathered), 200);
}

TEST_P(OnFoot, WorkersKeepToTheirOwnSideOfAMineInAWall) {
  wall({24, 0}, {25, 56});
  open({24, 7}, {25, 8});
  wall({20, 5}, {23, 7});
  wall({20, 9}, {23, 10});
  arena.add(1, "base", 14, 8);
  const Units workers = {arena.add(1, "worker", 18, 7), arena.add(1, "worker", 18, 8),
                         arena.add(1, "worker", 18, 9)};
  gather(workers, mine(25, 8));
  for (int second = 0; second < 15; ++second) {
    arena.run(1);
    for (const UnitId worker : workers) ASSERT_LT(arena.at(worker).y, 16 * kCell);
  }
  EXPECT_GT(arena.has(1, Gathered), 0);
}

TEST_P(OnFoot, WorkersTakeTurnsAtAMineUpALongBentLane) {
  wall({22, 10}, {40, 40});
  open({22, 20}, {27, 20});
  open({27, 20}, {27, 24});
  open({27, 25}, {28, 26});
  arena.add(1, "base", 12, 20);
  const Units workers = arena.add_army(1, "worker", 10, 18);
  gather(workers, mine(28, 26));
  arena.run(90);
  // One is in the lane at a time, for about 9 seconds.
  EXPECT_GE(arena.has(1, Gathered), 80);
  EXPECT_EQ(arena.notices(kNoMine), 0);
}

TEST_P(OnFoot, ACrowdOfWorkersKeepsBothSpotsOfAMineInANookBusy) {
  wall({22, 20}, {40, 44});
  open({22, 31}, {28, 32});
  arena.add(1, "base", 10, 26);
  const Units workers = arena.add_army(1, "worker", 25, 18);
  gather(workers, mine(28, 32));
  arena.run(60);
  EXPECT_GE(arena.has(1, Gathered), 2 * 10 * 60 / 2 / 2);
  EXPECT_EQ(arena.notices(kNoMine), 0);
}

TEST_P(OnFoot, WorkersTakeTurnsAtADepotInANook) {
  wall({22, 20}, {40, 44});
  open({22, 32}, {25, 32});
  open({26, 30}, {29, 33});
  arena.add(1, "base", 28, 32);
  const Units workers = arena.add_army(1, "worker", 12, 18);
  gather(workers, mine(10, 28));
  arena.run(60);
  EXPECT_GE(arena.has(1, Gathered), 150);
  EXPECT_EQ(arena.notices(kNoMine), 0);
}

TEST_P(OnFoot, AWorkerWhoseMineRunsOutGoesFurtherForAShorterWalk) {
  wall({27, 0}, {27, 50});
  arena.scenario.rules = rules_with("gold = 10000", "gold = 10");
  arena.add(1, "base", 16, 20);
  arena.add(1, "house", 33, 20);  // sees the mine across the water
  const UnitId first = mine(24, 20), across = mine(30, 20), far = mine(5, 20);
  gather({arena.add(1, "worker", 21, 20)}, first);
  arena.run_until([&] { return !arena.alive(far); }, 15);
  EXPECT_TRUE(arena.alive(across));
}

TEST_P(OnFoot, TheFirstUnitsAreNotPutInAPocket) {
  // The base closes the mouth of a bay.
  pen({14, 19}, {18, 22});
  open({19, 19}, {19, 22});
  arena.scenario.setup.units.clear();
  arena.scenario.setup.teams = {1, 2};
  arena.scenario.setup.map.starts = {{20, 20}, {55, 55}};
  const Units workers = arena.all(1, "worker");
  arena.send(Move, workers, cells(40, 20));
  arena.run(10);
  for (const UnitId worker : workers) EXPECT_GT(arena.at(worker).x, 36 * kCell);
}

TEST_P(OnFoot, ANewWorkerTakesTheMineWithTheShortestWalk) {
  wall({27, 0}, {27, 50});
  const UnitId base = arena.add(1, "base", 22, 20), near = mine(30, 20), far = mine(12, 16);
  recruit(base, "worker");
  arena.run(10);
  EXPECT_GT(dug(far), 0);
  EXPECT_EQ(dug(near), 0);
}

TEST_P(OnFoot, AWorkerWhoseMineIsShutInTakesAnother) {
  pen({27, 18}, {32, 22});
  arena.add(1, "base", 20, 20);
  const UnitId shut = mine(29, 20), other = mine(20, 29);
  gather({arena.add(1, "worker", 24, 20)}, shut);
  arena.run_until([&] { return dug(other) > 0; }, 20);
  EXPECT_EQ(arena.notices(kNoMine), 0);
}

TEST_P(OnFoot, TheFirstWorkersTakeTheMineWithTheShortestWalk) {
  wall({27, 0}, {27, 50});
  arena.scenario.setup.units.clear();
  arena.scenario.setup.teams = {1, 2};
  arena.scenario.setup.map.starts = {{21, 20}, {55, 55}};
  arena.scenario.setup.map.resources = {{29, 20}, {8, 20}};
  arena.run(12);
  const Units mines = arena.all(sim::kNeutral, "mine");
  EXPECT_EQ(dug(mines.at(0)), 0);
  EXPECT_GE(dug(mines.at(1)), 60);
}

TEST_P(OnFoot, ARecruitDoesNotComeOutInAPocket) {
  // The pocket faces both the rally point and the middle of the map.
  pen({18, 31}, {21, 33});
  open({17, 31}, {17, 33});
  arena.add(1, "house", 6, 6);
  const UnitId barracks = arena.add(1, "barracks", 16.5, 32.5);
  EXPECT_LT(arena.at(recruit(barracks, "scout")).x, 18 * kCell);
  arena.send(kRally, {barracks}, cells(40, 32.5));
  arena.make(kTrain, {barracks}, "infantry");
  arena.run(22);
  EXPECT_TRUE(within(arena.at(arena.all(1, "infantry").at(0)), cells(40, 32.5), kCell));
}

TEST_P(OnFoot, ARecruitComesOutOnTheSideWithTheShortestWalkToTheRallyPoint) {
  // The barracks closes a wall. The rally point is to its east, but is walled in from that side.
  wall({16, 0}, {16, 55});
  open({16, 31}, {16, 33});
  wall({16, 20}, {40, 20});
  wall({40, 0}, {40, 20});
  open({16, 16}, {16, 18});
  const UnitId barracks = arena.add(1, "barracks", 16.5, 32.5);
  arena.send(kRally, {barracks}, cells(36, 16));
  EXPECT_LT(arena.at(recruit(barracks, "scout")).x, 16 * kCell);
}

TEST_P(OnFoot, ARecruitComesOutInAPocketThatHoldsTheRallyPoint) {
  pen({18, 30}, {27, 34});
  open({17, 31}, {17, 33});
  const UnitId barracks = arena.add(1, "barracks", 16.5, 32.5);
  arena.send(kRally, {barracks}, cells(25, 32.5));
  EXPECT_GT(arena.at(recruit(barracks, "scout")).x, 18 * kCell);
}

TEST_P(OnFoot, ANewWorkerComesOutInThePocketThatHoldsTheMine) {
  pen({6, 28}, {15, 35});
  open({16, 30}, {16, 33});
  const UnitId base = arena.add(1, "base", 18, 32), gold = mine(9, 32);
  recruit(base, "worker");
  arena.run_until([&] { return dug(gold) > 0; }, 6);
}

TEST_P(OnFoot, ASiegeUnitWithItsBackToAWallStepsAside) {
  wall({0, 0}, {9, 40});
  const UnitId siege = arena.add(1, "siege", 11, 20);
  arena.aim(kAttack, {siege}, arena.add(2, "base", 15, 20));
  arena.run_until([&] { return arena.field(siege, Shots) > 0; }, 4);
}

TEST_P(OnFoot, ASiegeUnitInACornerGoesPastItsTarget) {
  wall({0, 0}, {9, 40});
  wall({0, 0}, {40, 17});
  wall({10, 25}, {16, 26});
  const UnitId siege = arena.add(1, "siege", 11, 21);
  arena.aim(kAttack, {siege}, arena.add(2, "house", 13, 21));
  arena.run_until([&] { return arena.field(siege, Shots) > 0; }, 8);
}

TEST_P(OnFoot, RangersFireAcrossARiverAndDoNotGoRoundIt) {
  wall({30, 0}, {32, 55});
  wall({14, 4}, {14, 14});
  arena.add(1, "house", 38, 14);  // sees the target
  const Units rangers = {arena.add(1, "ranger", 5, 10), arena.add(1, "ranger", 27, 30)};
  arena.aim(kAttack, rangers, arena.add(2, "barracks", 35.5, 10.5));
  for (const UnitId ranger : rangers)
    arena.run_until([&] { return arena.field(ranger, Shots) > 0; }, 10);
}

TEST_P(OnFoot, InfantryStrikeTheNearSideOfABuildingInAWall) {
  wall({30, 0}, {31, 55});
  open({30, 9}, {31, 10});
  const UnitId house = arena.add(2, "house", 31, 10), infantry = arena.add(1, "infantry", 24, 10);
  arena.aim(kAttack, {infantry}, house);
  arena.run_until([&] { return arena.field(infantry, Shots) > 0; }, 3);
}

TEST_P(OnFoot, AttackersBreakAWallAndDoNotTurnToTheFoeBehindIt) {
  wall({20, 0}, {21, 63});
  open({20, 30}, {21, 33});
  const Units houses = {arena.add(2, "house", 21, 31), arena.add(2, "house", 21, 33)};
  const Units attackers = arena.add_army(1, "infantry", 4, 12);
  arena.send(Hold, {arena.add(2, "worker", 23, 32), arena.add(2, "infantry", 23, 30)}, {});
  arena.send(kAttackMove, attackers, cells(32, 32));
  arena.run_until([&] { return !arena.alive(houses[0]) || !arena.alive(houses[1]); }, 26);
}

TEST_P(OnFoot, AGuardTakesTheFoeThatItCanWalkToAndLeavesTheNearerOne) {
  wall({20, 0}, {20, 55});
  const UnitId guard = arena.add(1, "infantry", 19, 20);
  const Units foes = {arena.add(2, "worker", 22, 20), arena.add(2, "worker", 14, 20)};
  arena.send(Hold, foes, {});
  arena.run_until([&] { return !arena.alive(foes[1]); }, 8);
  const Vec2 post = arena.at(guard);
  arena.run(5);
  EXPECT_TRUE(within(arena.at(guard), post, kCell / 4));
}

TEST_P(OnFoot, AGuardGoesRoundAShortWall) {
  wall({20, 16}, {20, 23});
  const UnitId guard = arena.add(1, "infantry", 19.4, 20), foe = arena.add(2, "worker", 21.6, 20);
  arena.send(Hold, {foe}, {});
  arena.run_until([&] { return arena.field(guard, Shots) > 0; }, 5);
}

TEST_P(OnFoot, AUnitDoesNotSetOutAfterAShooterThatIsALongWalkAway) {
  wall({20, 0}, {22, 55});
  const UnitId infantry = arena.add(1, "infantry", 19, 20), ranger = arena.add(2, "ranger", 24, 20);
  arena.send(Hold, {ranger}, {});
  arena.run(4);
  EXPECT_GT(arena.field(ranger, Shots), 2);
  EXPECT_TRUE(within(arena.at(infantry), cells(19, 20), kCell / 4));
}

TEST_P(OnFoot, ABotMinesOnItsOwnSideOfARiver) {
  wall({27, 0}, {27, 63});
  arena.scenario.rules = rules_with("gold = 200", "gold = 0");
  arena.add(1, "base", 20, 20);
  mine(30, 20);
  const UnitId own = mine(8, 20);
  arena.add_army(1, "worker", 5, 22);
  play_bot(20);
  EXPECT_GE(dug(own), 5 * 2 * 10);
}

TEST_P(OnFoot, ABotAttacksTheBuildingThatItCanWalkTo) {
  pen({12, 50}, {17, 55});
  arena.scenario.rules = rules_with("gold = 200", "gold = 0");
  arena.add(1, "house", 9, 52);
  arena.add(2, "house", 13, 52);
  const UnitId far = arena.add(2, "house", 40, 40);
  arena.add(1, "house", 44, 40);  // sees it
  arena.add_army(1, "infantry", 10, 10);
  play_bot(130);
  EXPECT_FALSE(arena.alive(far));
}

TEST_P(OnFoot, ABotDoesNotMineBehindARowOfBuildings) {
  arena.scenario.rules = rules_with("gold = 200", "gold = 0");
  arena.add(1, "base", 20, 20);
  for (int y = 1; y < 64; y += 2) arena.add(1, "house", 26, y);
  mine(30, 20);
  const UnitId own = mine(8, 20);
  arena.add_army(1, "worker", 5, 22);
  play_bot(20);
  EXPECT_GE(dug(own), 5 * 2 * 10);
}

TEST_P(OnFoot, ABotAttacksTheBuildingBeyondALinkFirst) {
  wall({0, 44}, {63, 45});
  arena.scenario.setup.map.links = {{{cells(14.5, 30.5)}, {cells(40.5, 52.5)}},
                                    {{cells(38.5, 56.5)}, {cells(18.5, 34.5)}}};
  arena.scenario.rules = rules_with("gold = 200", "gold = 0");
  const UnitId beyond = arena.add(2, "house", 46, 52), over_land = arena.add(2, "house", 56, 8);
  arena.add(1, "house", 46, 56);  // these see them
  arena.add(1, "house", 60, 8);
  arena.add_army(1, "infantry", 10, 10);
  server::Simulation& match = arena.simulation();
  server::BotsWithViews bots = server::BotsWithViews::create(match, 1).value();
  while (arena.alive(beyond) && arena.alive(over_land) && match.tick() < 20 * 200)
    match.step({bots.play(match)});
  EXPECT_FALSE(arena.alive(beyond));
}

TEST_P(OnFoot, ABotIsNotKeptAtHomeByAnEnemyThatIsALongWalkAway) {
  wall({12, 0}, {13, 57});
  arena.scenario.rules = rules_with("gold = 200", "gold = 0");
  arena.add(1, "base", 6, 6);
  arena.add(2, "worker", 17, 6);
  arena.add_army(1, "infantry", 10, 8);
  play_bot(16);
  const Units army = arena.all(1, "infantry");
  EXPECT_LE(std::ranges::count_if(army, [&](UnitId unit) { return arena.at(unit).x > 12 * kCell; }),
            1);  // its scout
}

TEST_P(OnFoot, AUnitThatIsBuiltOnDoesNotStepIntoAPocketOrThroughAWall) {
  // The first stands nearest to a pocket that the house closes, and the second to a thin wall.
  pen({22, 19}, {25, 21});
  open({21, 19}, {21, 21});
  wall({19, 18}, {21, 18});
  wall({19, 22}, {21, 22});
  wall({22, 30}, {22, 63});
  wall({19, 37}, {21, 38});
  wall({19, 42}, {21, 43});
  const Units idlers = {arena.add(1, "scout", 21.5, 20.5), arena.add(1, "scout", 21.5, 40.5)};
  const Units builders = {arena.add(1, "worker", 17, 20), arena.add(1, "worker", 17, 40)};
  arena.send(Hold, idlers, {});
  arena.make(kBuild, {builders[0]}, "barracks", cells(20.5, 20.5));
  arena.make(kBuild, {builders[1]}, "barracks", cells(20.5, 40.5));
  arena.run(3);
  ASSERT_EQ(arena.all(1, "barracks").size(), 2);
  for (const UnitId unit : idlers) EXPECT_LT(arena.at(unit).x, 19 * kCell) << unit;
}

}  // namespace
}  // namespace tickmarch::testing
