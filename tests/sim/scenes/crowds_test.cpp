// Armies at chokes and goals, and orders that repeat.
#include <gtest/gtest.h>

#include <algorithm>

#include "tickmarch/maps/random.h"
#include "tickmarch/tests/sim/support/scene.h"

namespace tickmarch::sim {
namespace {

// A wall at x = 60 with a gap of 4 at y = 50.
Scene field_with_gap() {
  Scene scene(120, 100);
  scene.fill({60, 0}, {61, 47});
  scene.fill({60, 52}, {61, 99});
  return scene;
}

TEST(Crowds, AnArmyAtAChokeDoesNotSmearAlongTheWall) {
  Scene scene = field_with_gap();
  const Group army = scene.spawn_block({25, 35}, 30, 30);
  scene.move(army, point(95, 50));
  ASSERT_TRUE(scene.run_until_rest(2400));
  for (const UnitId unit : army) {
    const auto [top, bottom] = std::ranges::minmax(scene.track(unit), {}, &Vec2::y);
    ASSERT_TRUE(top.y > cells(22) && bottom.y < cells(78)) << unit;
  }
}

TEST(Crowds, AGoalJustPastAChokeIsNotPluggedByTheFirstToStop) {
  for (const double x : {64.5, 72.5}) {
    Scene scene = field_with_gap();
    const Group army = scene.spawn_block({5, 40}, 20, 20);
    scene.move(army, point(x, 50));
    ASSERT_TRUE(scene.run_until_rest(2000)) << x;
    EXPECT_LT(scene.furthest_from(army, point(x, 50)), 17.5) << x;
    EXPECT_EQ(scene.event_count(EventKind::GaveUp), 0);
  }
}

TEST(Crowds, APatrolKeepsAllItsUnits) {
  Scene scene(100, 60);
  const Group army = scene.spawn_block({10, 20}, 20, 20);
  scene.order(OrderKind::Patrol, army, point(75, 30));
  scene.step(1500);
  EXPECT_EQ(std::ranges::count(scene.world().units().path_state, PathState::WaitingForDestination),
            0);
}

TEST(Crowds, QueuedLapsBetweenTwoPointsAreAllWalked) {
  Scene scene(64, 32);
  const Group army = scene.spawn_block({8, 13}, 5, 5);
  for (int leg = 0; leg < 20; ++leg)
    scene.move(army, point(leg % 2 == 0 ? 50 : 10, 16)).queued = true;
  ASSERT_TRUE(scene.run_until_rest(5000));
  for (const UnitId unit : army) EXPECT_GT(scene.cells_walked(unit), 20 * 30);
}

TEST(Crowds, ClickingAgainOnTheSameSpotChangesLittle) {
  Scene scene(100, 48);
  const Group army = scene.spawn_block({5, 14}, 10, 20);
  for (int tick = 0; tick < 400; tick += 5) {
    scene.move(army, point(70, 24));
    scene.step(5);
  }
  ASSERT_TRUE(scene.run_until_rest(100));
  EXPECT_LT(scene.furthest_from(army, point(70, 24)), 12.8);
  scene.move(army, point(70, 24));
  EXPECT_TRUE(scene.run_until_rest(60));
}

TEST(Crowds, ANewOrderOnEveryTickLeavesNobodyStuckAtACorner) {
  for (int seed = 0; seed < 40; ++seed) {
    Scene scene(64, 64);
    scene.fill({31, 0}, {33, 30});
    const Group squad = scene.spawn_block({45, 8}, 5, 4);
    Random random(seed);
    for (int tick = 0; tick < 340; ++tick) {
      scene.move(squad, point(17, 9) + Vec2{random.below(2 * kCell), random.below(2 * kCell)});
      scene.step();
    }
    EXPECT_LT(scene.furthest_from(squad, point(18, 10)), 6) << seed;
  }
}

TEST(Crowds, AShortMoveShiftsTheWholeCrowd) {
  Scene scene(48, 48);
  const Group army = scene.spawn_block({15, 15}, 10, 10);
  scene.move(army, point(24, 20));
  ASSERT_TRUE(scene.run_until_rest(40));
  for (const UnitId unit : army)
    EXPECT_LT(scene.cells_from(unit, scene.track(unit)[0] + point(4, 0)), 1);
}

TEST(Crowds, SeparateOrdersToFollowOneLeaderSettle) {
  Scene scene(64, 64);
  const UnitId leader = scene.spawn(point(45, 45));
  for (const UnitId unit : scene.spawn_block({10, 10}, 8, 8))
    scene.order(OrderKind::Follow, {unit}).target = leader;
  ASSERT_TRUE(scene.run_until_rest(500));
  EXPECT_LT(scene.cells_from(leader, point(45, 45)), 3);
}

TEST(Crowds, SeparateOrdersToNearlyOneSpotSettle) {
  Scene scene(64, 64);
  for (const UnitId unit : scene.spawn_block({10, 10}, 10, 10)) {
    scene.move({unit}, point(45 + unit % 7 * 0.1, 45 + unit * 0.01));
  }
  EXPECT_TRUE(scene.run_until_rest(600));
}

TEST(Crowds, OneLargeUnitDoesNotStretchAFormation) {
  Scene scene(100, 64);
  Group army = scene.spawn_block({12, 22}, 10, 20);
  army.push_back(scene.spawn(point(6, 32), 1, scene.add_type({.radius = cells(2)})));
  scene.order(OrderKind::Formation, army, point(75, 32));
  ASSERT_TRUE(scene.run_until_rest(600));
  EXPECT_LT(scene.furthest_from(army, point(75, 32)), 14);
}

TEST(Crowds, EnemiesWhoBlockEachOtherInALaneTakeTheWayRound) {
  Scene scene(64, 48);
  scene.fill({25, 0}, {38, 14});
  scene.fill({25, 16}, {38, 34});
  const UnitId west = scene.spawn(point(20.5, 15.5)), east = scene.spawn(point(43.5, 15.5), 2);
  scene.move({west}, point(50.5, 15.5));
  scene.move({east}, point(13.5, 15.5));
  ASSERT_TRUE(scene.run_until_rest(900));
  EXPECT_EQ(scene.event_count(EventKind::Arrived), 2);
}

TEST(Crowds, AWholeArmyFindsItsWayRoundALineOfEnemiesOrOutOfTheirPocket) {
  for (const auto& [half, pocket_depth] : {std::pair(20, 0), {35, 0}, {10, 12}, {35, 12}}) {
    Scene scene(160, 160);
    Group line = scene.spawn_block({80, 80 - half}, 1, 2 * half, 2);
    for (const int y : {80 - half, 79 + half}) {
      for (const UnitId unit : scene.spawn_block({80 - pocket_depth, y}, pocket_depth, 1, 2))
        line.push_back(unit);
    }
    scene.order(OrderKind::Hold, line);
    scene.move(scene.spawn_block({45, 73}, 14, 14), point(115, 80));
    ASSERT_TRUE(scene.run_until_rest(1500)) << half << ' ' << pocket_depth;
    EXPECT_EQ(scene.event_count(EventKind::Arrived), 196) << half << ' ' << pocket_depth;
  }
}

TEST(Crowds, AStragglerGetsItsDetourThoughTheRestOfItsGroupNeedsNone) {
  Scene scene(160, 160);
  const std::uint8_t slow = scene.add_type({.speed = kCell / 2});
  scene.order(OrderKind::Hold, scene.spawn_block({80, 40}, 1, 80, 2));
  Group group = scene.spawn_block({90, 40}, 1, 8, 1, slow, 9);
  group.push_back(scene.spawn(point(75, 80)));
  scene.move(group, point(130, 80));
  scene.step(700);
  EXPECT_GT(scene.at(group.back()).x, cells(82));
}

TEST(Crowds, AWalkerGetsRoundTwoEnemiesWithTooLittleRoomBetweenThem) {
  for (int seed = 0; seed < 300; ++seed) {
    Random random(seed);
    const auto near = [&](double x, double y) {
      return point(x, y) + Vec2{random.below(kCell), random.below(kCell)};
    };
    Scene scene(30, 30);
    const Vec2 middle = near(15, 15), way = with_length(near(-0.5, -0.5), 5 * kCell);
    const Vec2 aside = with_length({-way.y, way.x}, cells(0.55) + random.below(cells(0.25)));
    scene.order(OrderKind::Hold, {scene.spawn(middle + aside, 2), scene.spawn(middle - aside, 2)});
    const UnitId walker = scene.spawn(middle - way + near(-0.5, -0.5));
    scene.move({walker}, middle + way);
    ASSERT_TRUE(scene.run_until_rest(300)) << seed;
    EXPECT_LT(scene.cells_from(walker, middle + way), 0.1) << seed;
  }
}

TEST(Crowds, ACrushOfEnemyArmiesOverlapsByLittleMoreThanAQuarter) {
  for (int shift = 0; shift < 3; ++shift) {
    Scene scene(80, 80);
    for (const Cell corner : {Cell{0, 0}, Cell{45, 0}, Cell{0, 45}, Cell{45, 45}})
      scene.fill(corner, {corner.x + 34, corner.y + 34});
    scene.move(scene.spawn_block({8 + shift, 35}, 20, 10, 1), point(72, 40));
    scene.move(scene.spawn_block({52, 35}, 20, 10, 2), point(8, 40));
    scene.move(scene.spawn_block({35, 8}, 10, 20, 3), point(40, 72));
    scene.move(scene.spawn_block({35, 52}, 10, 20, 4), point(40, 8));
    scene.step(300);
    EXPECT_LT(scene.worst_overlap, 0.28) << shift;
  }
}

TEST(Crowds, AUnitWedgedBetweenAWallAndEnemiesObeysInTheSameTick) {
  Scene scene(40, 20);
  scene.fill({0, 0}, {39, 9});
  const UnitId unit = scene.spawn(point(20, 10.4));
  for (const Vec2 at : {point(19.25, 10.62), point(19.85, 11.18)})
    scene.order(OrderKind::Hold, {scene.spawn(at, 2)}).player = 2;
  scene.move({unit}, point(5, 10.4));
  scene.step();
  EXPECT_GT(scene.cells_walked(unit), 0.05);
  ASSERT_TRUE(scene.run_until_rest(300));
  EXPECT_LT(scene.cells_from(unit, point(5, 10.4)), 0.1);
}

TEST(Crowds, TwoWhoTurnBackAtFullSpeedDoNotRunIntoEachOther) {
  Scene scene(40, 20);
  const UnitId west = scene.spawn(point(19.79, 10)), east = scene.spawn(point(20.21, 10), 2);
  scene.move({west}, point(5, 10));
  scene.move({east}, point(35, 10));
  for (int tick = 0; tick < 20 && scene.overlap_now() > 0; ++tick) scene.step();
  ASSERT_EQ(scene.overlap_now(), 0);
  scene.move({west}, point(35, 10));
  scene.move({east}, point(5, 10));
  scene.step();
  EXPECT_LT(scene.overlap_now(), 0.28);
}

TEST(Crowds, UnitsWaitingAtABusyLinkWhereTheyStartMayBeBumped) {
  Scene scene(64, 16);
  scene.fill({30, 0}, {33, 15});
  scene.setup.map.links = {{{point(20.5, 8.5)}, {point(40.5, 8.5)}}};
  const std::uint8_t slow = scene.add_type({.speed = kMinSpeed});
  for (int i = 0; i < 4; ++i)
    scene.move({scene.spawn(point(20.5, 8.5), 1, slow)}, point(42.5, 5.5 + 2 * i));
  for (const Vec2 at : {point(19.7, 8.5), point(21.3, 8.5), point(20.5, 7.7), point(20.5, 9.3)})
    scene.spawn(at, 2);
  ASSERT_TRUE(scene.run_until_rest(2000));
  EXPECT_EQ(scene.event_count(EventKind::Arrived), 4);
  for (UnitId unit = 0; unit < 4; ++unit) {
    EXPECT_LT(scene.cells_from(unit, point(42.5, 5.5 + 2 * unit)), 1) << unit;
  }
}

}  // namespace
}  // namespace tickmarch::sim
