#include <gtest/gtest.h>

#include "tickmarch/tests/server/modes/skirmish/arena.h"

namespace tickmarch::testing {
namespace {

using namespace skirmish;
using enum game::OrderKind;

TEST(Combat, AHitDoesItsDamageAndBonusLessArmourOnceACooldown) {
  for (const int rate : {10, 20, 60}) {
    Arena arena;
    arena.scenario.setup.ticks_per_second = rate;
    const UnitId ranger = arena.add(1, "ranger", 20, 20),
                 infantry = arena.add(2, "infantry", 25, 20);
    arena.send(Hold, {infantry}, {});
    arena.run(2.9);
    EXPECT_EQ(arena.field(ranger, Shots), 3) << rate;
    EXPECT_EQ(arena.field(ranger, Target), infantry);
    EXPECT_EQ(arena.field(infantry, Health), 100 - 3 * (8 + 6 - 1));
    EXPECT_EQ(arena.field(ranger, Health), 70);  // one who holds does not chase
    EXPECT_EQ(arena.notices(kAttacked), 1);
  }
}

TEST(Combat, EqualsFallTogetherWhicheverComesFirst) {
  Arena arena;
  arena.add(1, "ranger", 20, 20);
  arena.add(2, "ranger", 25, 20);
  arena.run(10);
  EXPECT_EQ(arena.simulation().outcome().value_or(game::Outcome{}).reason, "draw");
}

TEST(Combat, AShellFliesAndSplashesEnemiesOnly) {
  Arena arena(rules_with("pick = { damage = 4, range = 0.4", "pick = { damage = 4, range = 0.1"));
  const UnitId siege = arena.add(1, "siege", 20, 20), friendly = arena.add(1, "worker", 30, 18.8);
  const Units enemies = {arena.add(2, "worker", 30, 20), arena.add(2, "worker", 30, 21.5),
                         arena.add(2, "worker", 30, 23)};
  arena.send(Hold, enemies, {});
  arena.send(Hold, {friendly}, {});
  arena.run_until([&] { return arena.field(siege, Shots) == 1; }, 1);
  EXPECT_NEAR(arena.run_until([&] { return arena.field(enemies[0], Health) < 50; }, 1), 8.7 / 14,
              0.06);
  EXPECT_EQ(arena.field(enemies[0], Health), 50 - 36);
  EXPECT_EQ(arena.field(enemies[1], Health), 50 - 18);
  EXPECT_EQ(arena.field(enemies[2], Health), 50);
  EXPECT_EQ(arena.field(friendly, Health), 50);
}

TEST(Combat, AWeaponHitsNeitherInsideItsLeastRangeNorWhatItCannotReach) {
  Arena arena;
  const UnitId siege = arena.add(1, "siege", 20, 20), worker = arena.add(2, "worker", 22.5, 20);
  const UnitId aircraft = arena.add(2, "aircraft", 28, 20);
  arena.send(Hold, {worker, aircraft}, {});
  arena.run(4);
  EXPECT_EQ(arena.field(siege, Shots), 0);
  EXPECT_EQ(arena.aim(kAttack, {siege}, aircraft), "none of these can hit that");
  EXPECT_EQ(arena.aim(kAttack, {worker}, aircraft), "the target is not an enemy");
  arena.aim(kAttack, {siege}, worker);  // so it backs off
  arena.run_until([&] { return !arena.alive(worker); }, 10);
}

TEST(Combat, MeleeFightersSpreadRoundTheirTarget) {
  for (const char* type : {"tank", "barracks"}) {
    Arena arena(rules_with("health = 380", "health = 38000"));
    const Units infantry = arena.add_army(1, "infantry", 8, 20);
    const UnitId target = arena.add(2, type, 32.5, 32.5);
    arena.send(Hold, {target}, {});
    arena.aim(kAttack, infantry, target);
    arena.run(9);
    const auto has_struck = [&](UnitId unit) {
      return !arena.alive(unit) || arena.field(unit, Shots) > 0;
    };
    EXPECT_EQ(std::ranges::count_if(infantry, has_struck), 8) << type;
  }
}

TEST(Combat, AMoveIgnoresEnemiesAndAnAttackMoveOrPatrolFightsOnTheWay) {
  for (const game::OrderKind kind : {Move, kAttackMove, Patrol}) {
    Arena arena;
    arena.add_homes();
    const UnitId ranger = arena.add(1, "ranger", 10, 20), worker = arena.add(2, "worker", 30, 23);
    arena.send(Hold, {worker}, {});
    arena.send(kind, {ranger}, cells(50, 20));
    arena.run_until([&] { return within(arena.at(ranger), cells(50, 20), kCell); }, 25);
    EXPECT_EQ(arena.alive(worker), kind == Move);
    arena.run(6);
    EXPECT_EQ(arena.at(ranger).x < 40 * kCell, kind == Patrol);
  }
}

TEST(Combat, APatrolKeepsBothItsEndsThroughAFightOnTheWayBack) {
  Arena arena;
  arena.add_homes();
  const UnitId ranger = arena.add(1, "ranger", 10, 20), worker = arena.add(2, "worker", 20, 50);
  arena.send(Patrol, {ranger}, cells(50, 20));
  const auto reach = [&](double x) {
    arena.run_until([&] { return within(arena.at(ranger), cells(x, 20), kCell); }, 30);
  };
  arena.run(4);
  arena.send(Move, {worker}, cells(20, 23));
  reach(50);
  ASSERT_TRUE(arena.alive(worker));
  reach(10);
  EXPECT_FALSE(arena.alive(worker));
  reach(50);
}

TEST(Combat, AQueuedAttackIsDroppedWhenItsTargetIsSeenToFall) {
  Arena arena;
  arena.add_homes();
  const UnitId ranger = arena.add(1, "ranger", 10, 20), worker = arena.add(2, "worker", 40, 40);
  arena.add(1, "tower", 44, 40);
  arena.send(Hold, {worker}, {});
  arena.send(Move, {ranger}, cells(55, 20));
  arena.aim(kAttack, {ranger}, worker, true);
  arena.send(Move, {ranger}, cells(55, 10), true);
  arena.run(0.1);
  EXPECT_EQ(arena.game().order_count(ranger), 3);
  arena.run_until([&] { return !arena.alive(worker); }, 9);
  EXPECT_EQ(arena.game().order_count(ranger), 2);
  arena.run_until([&] { return within(arena.at(ranger), cells(55, 10), kCell); }, 15);
}

TEST(Combat, FightersComeBeforeNearerBuildings) {
  Arena arena;
  const UnitId ranger = arena.add(1, "ranger", 20, 20);
  arena.add(2, "house", 23, 20);
  const UnitId infantry = arena.add(2, "infantry", 20, 26);
  arena.run(1);
  EXPECT_EQ(arena.field(ranger, Target), infantry);
}

TEST(Combat, AnIdleUnitChasesOnlySoFarAndReturns) {
  Arena arena;
  const UnitId guard = arena.add(1, "scout", 10, 20), bait = arena.add(2, "tank", 15, 20);
  arena.send(Move, {bait}, cells(60, 20));
  arena.run_until([&] { return arena.at(guard).x > 20 * kCell; }, 6);
  arena.run(8);
  EXPECT_TRUE(within(arena.at(guard), cells(10, 20), 2 * kCell));
}

TEST(Combat, AFoeOutOfReachDoesNotHoldAMarchUp) {
  Arena arena(rules_with("deck_gun = { damage = 24", "deck_gun = { damage = 1"));
  arena.scenario.setup.map.terrain.fill({{25, 22}, {35, 28}}, maps::kWater);
  const UnitId infantry = arena.add(1, "infantry", 10, 20);
  arena.send(Hold, {arena.add(2, "boat", 30, 25)}, {});
  arena.send(kAttackMove, {infantry}, cells(55, 20));
  arena.run_until([&] { return arena.at(infantry).x > 50 * kCell; }, 30);
}

TEST(Combat, QueuedOrdersOfAllKindsRunInTurn) {
  Arena arena;
  arena.add_homes();
  const UnitId tank = arena.add(1, "tank", 10, 10);
  const Units prey = {arena.add(2, "worker", 40, 10), arena.add(2, "worker", 20, 30)};
  arena.send(Hold, prey, {});
  arena.aim(kAttack, {tank}, prey[0]);
  arena.send(Move, {tank}, cells(50, 40), true);
  arena.aim(kAttack, {tank}, prey[1], true);
  arena.send(Hold, {tank}, {}, true);
  arena.run_until([&] { return within(arena.at(tank), cells(50, 40), kCell); }, 25);
  EXPECT_FALSE(arena.alive(prey[0]));
  EXPECT_TRUE(arena.alive(prey[1]));
  arena.run_until([&] { return arena.field(tank, Doing) == Holding; }, 15);
  EXPECT_FALSE(arena.alive(prey[1]));
  EXPECT_EQ(arena.has(1, Kills), 2);
  EXPECT_EQ(arena.has(2, Losses), 2);
}

TEST(Combat, ATowerFiresAndADestroyedBuildingOpensTheWay) {
  Arena arena;
  arena.add_homes();
  arena.scenario.setup.map.terrain.fill({{30, 0}, {31, 63}}, maps::kCliff);
  arena.scenario.setup.map.terrain.fill({{30, 31}, {31, 32}}, maps::kPlain);
  const UnitId tower = arena.add(2, "tower", 31, 32), scout = arena.add(1, "scout", 10, 32);
  const UnitId siege = arena.add(1, "siege", 5, 32), worker = arena.add(1, "worker", 5, 20);
  arena.send(Move, {scout}, cells(50, 32));
  arena.run_until([&] { return !arena.alive(scout); }, 10);
  arena.aim(kAttack, {siege}, tower);
  arena.run_until([&] { return !arena.alive(tower); }, 30);
  EXPECT_EQ(arena.field(siege, Health), 130);
  arena.send(Move, {worker}, cells(45, 20));
  arena.run_until([&] { return arena.at(worker).x > 40 * kCell; }, 20);
}

TEST(Combat, ATowerKeepsToTheTargetThatItWasGiven) {
  Arena arena;
  arena.add_homes();
  const UnitId tower = arena.add(1, "tower", 30, 30), house = arena.add(2, "house", 36, 30);
  const UnitId worker = arena.add(2, "worker", 30, 38);
  arena.aim(kAttack, {tower}, house);
  arena.run_until([&] { return !arena.alive(house); }, 30);
  EXPECT_EQ(arena.field(worker, Health), 50);
}

TEST(Combat, AMoveThatWaitedItsTurnStillReportsItsArrival) {
  Arena arena;
  arena.add_homes();
  const UnitId ranger = arena.add(1, "ranger", 20, 30);
  arena.send(kAttackMove, {ranger}, cells(25, 30));
  arena.send(Move, {ranger}, cells(25, 35), true);
  arena.run(6);
  EXPECT_EQ(arena.notices(game::EventKind::Arrived), 2);
}

// It has enough units to be planned and hashed in several parts.
TEST(Combat, ALargeBattleIsTheSameOnAnyThreadsAndAfterLoading) {
  Arena arena;
  arena.scenario.fog = true;
  arena.scenario.setup.map.terrain = maps::Terrain(64, 256);
  for (int y = 0; y + 4 < 256; y += 12)
    arena.scenario.setup.map.terrain.fill({{32, y}, {32, y + 4}}, maps::kCliff);
  std::array<sim::Order, 2> charges;
  for (int i = 0; i < 4600; ++i) {
    const int side = i % 2, rank = i / 2 % 10, file = i / 20;
    charges[side].units.push_back(arena.add(1 + side, rank < 5 ? "infantry" : "ranger",
                                            side == 0 ? 29.5 - rank : 35.5 + rank, 10.5 + file));
    charges[side].player = static_cast<sim::PlayerId>(1 + side);
    charges[side].kind = kAttackMove;
    charges[side].to = {cells(side == 0 ? 60 : 4, 128)};
  }
  const auto scenario = std::make_shared<const server::Scenario>(arena.scenario);
  server::Simulation alone = server::Simulation::create(scenario).value();
  server::Simulation shared = server::Simulation::create(scenario, {.threads = 3}).value();
  for (sim::TickInput input{{charges[0], charges[1]}}; alone.tick() < 120; input = {}) {
    if (alone.tick() == 60)
      shared = server::Simulation::load(scenario, shared.save(), {.threads = 2}).value();
    alone.step(input);
    shared.step(input);
    ASSERT_EQ(alone.hash().parts, shared.hash().parts) << alone.tick();
  }
  EXPECT_TRUE(alone.save() == shared.save());
  EXPECT_GT(alone.game().player_field(1, Kills), 20);
}

TEST(Fog, AWorkerBuildsWhatIsWiderThanItsSight) {
  Arena arena(rules_with("size = 2", "size = 14"));
  arena.scenario.fog = true;
  const UnitId worker = arena.add(1, "worker", 10, 32);
  arena.add(2, "worker", 60, 60);
  EXPECT_EQ(arena.make(kBuild, {worker}, "house", cells(30, 32)), "");
  arena.run_until([&] { return arena.notices(kBuilt) == 1; }, 60);
}

TEST(Fog, NobodyFiresAtWhatItsTeamCannotSee) {
  Arena arena;
  arena.scenario.fog = true;
  arena.scenario.setup.teams = {1, 2, 1};
  arena.scenario.setup.map.terrain.fill({{23, 10}, {30, 30}}, maps::kHill);
  const UnitId ranger = arena.add(1, "ranger", 20, 20), worker = arena.add(2, "worker", 25, 20);
  const UnitId spotter = arena.add(3, "aircraft", 55, 20);
  arena.send(Hold, {worker}, {});
  arena.run(3);
  EXPECT_EQ(arena.field(ranger, Shots), 0);
  EXPECT_EQ(arena.aim(kAttack, {ranger}, worker), arena.aim(kAttack, {ranger}, 12345));
  arena.send(Move, {spotter}, cells(35, 20));
  arena.run_until([&] { return arena.field(ranger, Shots) > 0; }, 5);
}

TEST(Fog, AChaseEndsWhereTheTargetWasLastSeen) {
  Arena arena;
  arena.scenario.fog = true;
  const UnitId infantry = arena.add(1, "infantry", 10, 10), scout = arena.add(2, "scout", 17, 10);
  arena.aim(kAttack, {infantry}, scout);
  arena.send(Move, {scout}, cells(60, 10));
  arena.run(15);
  EXPECT_EQ(arena.field(infantry, Doing), Idle);
  EXPECT_NEAR(arena.at(infantry).x, 21 * kCell, 4 * kCell);
}

// The gold's worth that each side has left, once the same gold has fought it out.
std::pair<int, int> duel(std::string_view left, std::string_view right) {
  constexpr int kBudget = 1200;
  Arena arena;
  const auto army = [&](int player, std::string_view type, double x) {
    const game::Rules& rules = *arena.scenario.rules;
    return arena.add_army(player, type,
                          kBudget / rules.traits[rules.type_named(type).value_or(0)].cost, x);
  };
  const Units first = army(1, left, 22), second = army(2, right, 42);
  arena.send(kAttackMove, first, cells(42, 32));
  arena.send(kAttackMove, second, cells(22, 32));
  for (int second_of_play = 0; second_of_play < 90 && !arena.simulation().outcome();
       ++second_of_play)
    arena.run(1);
  return {arena.has(1, Army), arena.has(2, Army)};
}

TEST(Counters, EachTypeHasOneThatBeatsItAtEqualCost) {
  const std::vector<std::pair<std::string_view, std::string_view>> beats = {
      {"infantry", "tank"}, {"tank", "ranger"},  {"ranger", "infantry"}, {"ranger", "aircraft"},
      {"aircraft", "tank"}, {"siege", "ranger"}, {"scout", "siege"},     {"infantry", "scout"}};
  for (const auto& [winner, loser] : beats) {
    SCOPED_TRACE(std::string(winner) + " against " + std::string(loser));
    const auto from_left = duel(winner, loser), from_right = duel(loser, winner);
    EXPECT_GE(from_left.first, 300);
    EXPECT_GE(from_right.second, 300);
    EXPECT_EQ(from_left.second + from_right.first, 0);
  }
}

TEST(Victory, ATeamWinsWhenTheOthersHaveNoBuildingsOrSurrender) {
  Arena arena;
  arena.scenario.setup.teams = {1, 2, 1, 2};
  const UnitId tank = arena.add(1, "tank", 10, 10), house = arena.add(2, "house", 20, 10);
  const UnitId straggler = arena.add(2, "worker", 60, 60);
  arena.add(3, "house", 10, 40);
  arena.add(4, "house", 40, 40);
  arena.aim(kAttack, {tank}, house);
  arena.run_until([&] { return !arena.game().playing(2); }, 30);
  EXPECT_FALSE(arena.alive(straggler));
  EXPECT_FALSE(arena.simulation().outcome());
  arena.give({.player = 4, .kind = Surrender});
  arena.run(0.05);
  EXPECT_TRUE(
      arena.simulation().result_json().starts_with(R"({"reason": "victory", "winners": [1, 3],)"));
}

TEST(Victory, AtTheTimeLimitTheScoreDecidesIfTheRulesSaySo) {
  for (const bool decides : {false, true}) {
    Arena arena(rules_with("time_limit = 3600",
                           decides ? "time_limit = 9\nscore_decides = true" : "time_limit = 9"));
    arena.add_homes();
    arena.add(1, "worker", 10, 10);
    arena.add(2, "tank", 14, 10);
    EXPECT_EQ(arena.run_until([&] { return arena.simulation().outcome().has_value(); }, 10), 9);
    const game::Outcome outcome = arena.simulation().outcome().value_or(game::Outcome{});
    EXPECT_EQ(outcome.reason, "time limit");
    EXPECT_EQ(outcome.winners,
              decides ? std::vector<sim::PlayerId>{2} : std::vector<sim::PlayerId>{});
  }
}

}  // namespace
}  // namespace tickmarch::testing
