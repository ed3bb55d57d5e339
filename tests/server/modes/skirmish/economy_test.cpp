#include <gtest/gtest.h>

#include "tickmarch/tests/server/modes/skirmish/arena.h"

namespace tickmarch::testing {
namespace {

using namespace skirmish;
using enum game::OrderKind;

server::SharedRules rich() { return rules_with("gold = 200", "gold = 2000"); }

TEST(Gathering, WorkersEmptyAMineGoOnToTheNextAndThenSaySo) {
  Arena arena(rules_with("gold = 10000", "gold = 45"));
  arena.add(1, "base", 10, 10);
  const UnitId mine = arena.add(sim::kNeutral, "mine", 18, 10),
               next = arena.add(sim::kNeutral, "mine", 18, 16);
  const Units workers = {arena.add(1, "worker", 13, 9), arena.add(1, "worker", 13, 11)};
  EXPECT_EQ(arena.aim(kGather, workers, workers[0]), "the target is not a mine");
  arena.aim(kGather, workers, mine);
  arena.run_until([&] { return arena.notices(kNoMine) == 2; }, 45);
  EXPECT_FALSE(arena.alive(mine) || arena.alive(next));
  EXPECT_EQ(arena.has(1, Gold), 200 + 90);
  EXPECT_EQ(arena.field(workers[0], Doing), Idle);
}

TEST(Gathering, AMineYieldsNoMoreThanItsDiggersCanDig) {
  Arena arena;
  arena.add(1, "base", 20, 32);
  const UnitId mine = arena.add(sim::kNeutral, "mine", 28, 32);
  const Units workers = arena.add_army(1, "worker", 20, 15);
  arena.aim(kGather, workers, mine);
  arena.run(60);
  constexpr int kMost = 4 * 10 * 60 / 2;
  EXPECT_LE(arena.has(1, Gathered), kMost);
  EXPECT_GE(arena.has(1, Gathered), kMost * 3 / 4);
}

TEST(Gathering, GivesWayToAQueuedOrderAndIsTakenUpAgainUnasked) {
  Arena arena;
  const UnitId base = arena.add(1, "base", 10, 10), worker = arena.add(1, "worker", 13, 10);
  arena.aim(kGather, {worker}, arena.add(sim::kNeutral, "mine", 18, 10));
  arena.make(kBuild, {worker}, "house", cells(14, 16), true);
  arena.make(kTrain, {base}, "worker");
  arena.run_until([&] { return arena.field(worker, Doing) == Building; }, 8);
  EXPECT_EQ(arena.has(1, Gathered), 10);
  arena.run(20);
  EXPECT_EQ(arena.has(1, Built), 1);
  EXPECT_EQ(arena.field(worker, Doing), Gathering);
  EXPECT_EQ(arena.field(arena.all(1, "worker").at(1), Doing), Gathering);
}

TEST(Building, IsPaidOnArrivalBlocksAtOnceAndGoesFasterWithHelp) {
  for (const int builders : {1, 2}) {
    Arena arena;
    const Units workers = arena.add_army(1, "worker", builders, 10);
    arena.make(kBuild, workers, "house", cells(20, 32));
    arena.run(1);
    EXPECT_EQ(arena.has(1, Gold), 200);
    arena.run_until([&] { return !arena.all(1, "house").empty(); }, 3);
    const UnitId house = arena.all(1, "house").front();
    EXPECT_EQ(arena.has(1, SupplyLimit), 0);
    EXPECT_NE(arena.game().terrain().at({19, 31}) & maps::kBuiltOn, 0);
    EXPECT_NEAR(arena.run_until([&] { return arena.field(house, Unbuilt) == 0; }, 20),
                15.0 / builders, 0.8);
    EXPECT_EQ(arena.has(1, Gold), 120);
    EXPECT_EQ(arena.field(house, Health), 400);
    EXPECT_EQ(arena.has(1, SupplyLimit), 10);
    EXPECT_EQ(arena.notices(kBuilt), 1);
  }
}

TEST(Building, IsRefusedWithTheReason) {
  Arena arena(rules_with("gold = 200", "gold = 300"));
  arena.scenario.setup.map.terrain.fill({{20, 0}, {30, 5}}, maps::kWater);
  const UnitId worker = arena.add(1, "worker", 10, 10), ranger = arena.add(1, "ranger", 12, 10);
  EXPECT_EQ(arena.make(kBuild, {ranger}, "house", cells(20, 20)),
            "none of these can build the house");
  EXPECT_EQ(arena.make(kBuild, {worker}, "base", cells(20, 20)), "not enough gold: it costs 400");
  EXPECT_EQ(arena.make(kBuild, {worker}, "factory", cells(20, 20)), "it needs a finished barracks");
  EXPECT_EQ(arena.make(kBuild, {worker}, "house", cells(25, 5)),
            "there is no room for the house there");
  EXPECT_EQ(arena.make(kBuild, {worker}, "dock", cells(25, 20)),
            "no boat could come out of it there");
  EXPECT_EQ(arena.send(kBuild, {worker}, cells(20, 20)), "the order must name a type");
  EXPECT_EQ(arena.make(kBuild, {worker}, "house"), "the order must name a place");
  EXPECT_EQ(arena.make(kBuild, {worker, ranger}, "dock", cells(25.5, 7.5)), "");
  arena.run_until([&] { return arena.notices(kBuilt) == 1; }, 40);
}

TEST(Building, QueuedSitesAreBuiltInTurnUntilTheGoldIsSpent) {
  Arena arena;
  const UnitId worker = arena.add(1, "worker", 10, 10);
  for (const double x : {14, 18, 22}) arena.make(kBuild, {worker}, "house", cells(x, 14), true);
  arena.run_until([&] { return arena.notices(kNoGold) == 1; }, 40);
  EXPECT_EQ(arena.has(1, Built), 2);
}

TEST(Building, CanBeLeftResumedCancelledAndMended) {
  Arena arena(rich());
  arena.add_homes();
  const UnitId worker = arena.add(1, "worker", 10, 10), raider = arena.add(2, "tank", 40, 10);
  arena.make(kBuild, {worker}, "house", cells(12, 10));
  arena.run(5);
  const UnitId house = arena.all(1, "house").back();
  arena.make(kBuild, {worker}, "barracks", cells(8, 14));
  arena.run(5);
  EXPECT_NEAR(arena.field(house, Unbuilt), 70, 4);
  arena.send(kCancel, arena.all(1, "barracks"), {});
  arena.aim(kAttack, {raider}, house);
  arena.run_until([&] { return arena.field(raider, Shots) == 1; }, 10);
  EXPECT_EQ(arena.has(1, Gold), 2000 - 80 - 150 + 112);
  arena.send(Move, {raider}, cells(60, 10));
  arena.aim(kRepair, {worker}, house);
  arena.run_until([&] { return arena.field(house, Unbuilt) == 0; }, 15);
  EXPECT_EQ(arena.field(house, Health), 400 - 35);
  arena.run(4);
  EXPECT_EQ(arena.field(house, Health), 400);
}

TEST(Fog, ASiteThatIsTakenUnseenIsFoundOutOnArrival) {
  Arena arena;
  arena.scenario.fog = true;
  const UnitId worker = arena.add(1, "worker", 10, 10);
  arena.add(2, "house", 40, 10);
  EXPECT_EQ(arena.make(kBuild, {worker}, "house", cells(40, 11)), "");
  EXPECT_GT(arena.run_until([&] { return arena.notices(kNoRoom) == 1; }, 10), 5);
  EXPECT_EQ(arena.has(1, Gold), 200);
}

TEST(Fog, KillsOutOfSightAreCountedOnlyAtTheEnd) {
  Arena arena(rules_with("damage = 36\nrange = 11", "damage = 200\nrange = 11"));
  arena.scenario.fog = true;
  arena.scenario.ticks = 100;
  arena.scenario.setup.map.terrain.fill({{31, 10}, {40, 30}}, maps::kHill);
  arena.add_homes();
  arena.add(1, "siege", 20, 20);
  arena.send(Hold, {arena.add(2, "worker", 30.5, 20), arena.add(2, "worker", 31.5, 20)}, {});
  arena.run(3);
  EXPECT_EQ(arena.has(2, Losses), 2);
  EXPECT_EQ(arena.has(1, Kills), 1);
  arena.run(2);
  EXPECT_EQ(arena.has(1, Kills), 2);
}

TEST(Training, TakesItsTimeAndGoesToTheRallyPoint) {
  Arena arena(rich());
  const UnitId base = arena.add(1, "base", 10, 10), barracks = arena.add(1, "barracks", 10.5, 30.5);
  arena.add(sim::kNeutral, "mine", 18, 10);
  arena.send(kRally, {base}, cells(18, 10));
  arena.send(kRally, {barracks}, cells(30, 30));
  arena.make(kTrain, {base, barracks}, "worker");
  arena.make(kTrain, {base, barracks}, "infantry");
  arena.run(6.2);
  EXPECT_EQ(arena.has(1, Gold), 1900);
  EXPECT_NEAR(arena.field(barracks, Progress), 50, 5);
  EXPECT_NEAR(arena.run_until([&] { return arena.notices(kTrained) == 2; }, 7), 5.8, 0.1);
  arena.run(8);
  EXPECT_TRUE(within(arena.at(arena.all(1, "infantry").at(0)), cells(30, 30), kCell));
  EXPECT_GT(arena.has(1, Gathered), 0);
}

TEST(Training, IsBoundedByTheQueueAndTheSupplyAndRefunded) {
  Arena arena(rich());
  arena.add(1, "house", 30, 30);
  const UnitId barracks = arena.add(1, "barracks", 10.5, 30.5),
               factory = arena.add(1, "factory", 20, 20);
  for (int i = 0; i < 7; ++i) arena.make(kTrain, {barracks}, "ranger");  // in one tick
  arena.make(kTrain, {factory}, "tank");
  arena.run(1);
  EXPECT_EQ(arena.has(1, Gold), 2000 - 5 * 60 - 200);
  EXPECT_EQ(arena.field(barracks, Queue), 0x03030303);
  EXPECT_EQ(arena.make(kTrain, {barracks}, "ranger"), "the queue is full");
  EXPECT_EQ(arena.make(kTrain, {factory}, "tank"), "not enough supply");
  EXPECT_EQ(arena.make(kTrain, {factory}, "worker"), "none of these can train the worker");
  arena.send(kCancel, {barracks, factory, factory}, {});
  arena.run(1);
  EXPECT_EQ(arena.has(1, Gold), 2000 - 4 * 60);
  EXPECT_EQ(arena.send(kCancel, {factory}, {}), "there is nothing to cancel");
  EXPECT_EQ(arena.send(Move, {factory}, cells(5, 5)), "buildings cannot move");
}

TEST(Training, ABoatComesOutOnTheWaterAndAWalledInUnitWaits) {
  Arena arena(rich());
  maps::Terrain& terrain = arena.scenario.setup.map.terrain;
  terrain.fill({{20, 0}, {40, 5}}, maps::kWater);
  terrain.fill({{8, 28}, {12, 32}}, maps::kCliff);
  terrain.fill({{9, 29}, {11, 31}}, maps::kPlain);
  arena.add(1, "house", 30, 30);
  const UnitId dock = arena.add(1, "dock", 25.5, 7.5),
               barracks = arena.add(1, "barracks", 10.5, 30.5);
  arena.make(kTrain, {dock}, "boat");
  arena.make(kTrain, {barracks}, "scout");
  arena.run(23);
  EXPECT_EQ(terrain.at(cell_of(arena.at(arena.all(1, "boat").at(0)))), maps::kWater);
  EXPECT_TRUE(arena.all(1, "scout").empty());
  EXPECT_GT(arena.notices(kNoRoom), 0);
}

}  // namespace
}  // namespace tickmarch::testing
