// Units that are in each other's way.
#include <gtest/gtest.h>

#include <algorithm>

#include "tickmarch/tests/sim/support/scene.h"

namespace tickmarch::sim {
namespace {

const UnitType kTank{.name = "tank", .radius = cells(1.4), .speed = cells(3)};

// Two rooms joined by a lane from x = 25 to 39.
Scene rooms_with_lane(int lane_width) {
  Scene scene(64, 31);
  scene.fill({25, 0}, {38, 14});
  scene.fill({25, 15 + lane_width}, {38, 30});
  return scene;
}

void expect_clean_run(Scene& scene) {
  EXPECT_EQ(scene.event_count(EventKind::GaveUp), 0);
  EXPECT_LT(scene.worst_overlap, 0.35);
  EXPECT_LT(scene.worst_wall_depth, 0.03);
  EXPECT_LT(scene.overlap_now(), 0.05);
}

TEST(Encounters, TwoUnitsMeetHeadOnInALaneOneWide) {
  Scene scene = rooms_with_lane(1);
  const UnitId west = scene.spawn(point(20.5, 15.5)), east = scene.spawn(point(43.5, 15.5));
  scene.move({west}, point(50.5, 15.5));
  scene.move({east}, point(13.5, 15.5));
  ASSERT_TRUE(scene.run_until_rest(330));
  EXPECT_LT(scene.cells_from(west, point(50.5, 15.5)), 0.1);
  EXPECT_LT(scene.cells_from(east, point(13.5, 15.5)), 0.1);
  expect_clean_run(scene);
}

TEST(Encounters, TwoGroupsMeetHeadOnInALaneOneWide) {
  for (const int side : {3, 4, 6}) {
    SCOPED_TRACE(side);
    Scene scene = rooms_with_lane(1);
    const Group west = scene.spawn_block({22 - side, 13}, side, side);
    const Group east = scene.spawn_block({42, 13}, side, side);
    scene.move(west, point(55.5, 15.5));
    scene.move(east, point(8.5, 15.5));
    ASSERT_TRUE(scene.run_until_rest(500 + 25 * side * side));
    EXPECT_LT(scene.furthest_from(west, point(55.5, 15.5)), 1.5 + 0.8 * side);
    EXPECT_LT(scene.furthest_from(east, point(8.5, 15.5)), 1.5 + 0.8 * side);
    expect_clean_run(scene);
  }
}

TEST(Encounters, TwoUnitsOnExactlyTheSameLinePass) {
  for (const PlayerId other : {PlayerId{1}, PlayerId{2}}) {
    for (const Vec2 half : {point(10, 0), point(0, 10), point(7, 7)}) {
      Scene scene(32, 32);
      const Vec2 middle = point(16, 16);
      const UnitId first = scene.spawn(middle - half), second = scene.spawn(middle + half, other);
      scene.move({first}, middle + half);
      scene.move({second}, middle - half);
      ASSERT_TRUE(scene.run_until_rest(112));
      EXPECT_LT(scene.cells_from(first, middle + half), 0.1);
      EXPECT_LT(scene.cells_from(second, middle - half), 0.1);
      EXPECT_LT(scene.worst_overlap, 0.1);
    }
  }
}

TEST(Encounters, TwoUnitsReachAGapOfOneOnTheSameTick) {
  for (const PlayerId other : {PlayerId{1}, PlayerId{2}}) {
    for (const Coord radius : {cells(0.4), cells(0.5)}) {
      SCOPED_TRACE(testing::Message() << "player " << int{other} << ", radius " << radius);
      Scene scene = rooms_with_lane(1);
      scene.setup.unit_types[0].radius = radius;
      const UnitId upper = scene.spawn(point(20.5, 10.5));
      const UnitId lower = scene.spawn(point(20.5, 20.5), other);
      scene.move({upper}, point(45.5, 10.5));
      scene.move({lower}, point(45.5, 20.5));
      ASSERT_TRUE(scene.run_until_rest(190));
      EXPECT_LT(scene.cells_from(upper, point(45.5, 10.5)), 0.1);
      EXPECT_LT(scene.cells_from(lower, point(45.5, 20.5)), 0.1);
      expect_clean_run(scene);
    }
  }
}

TEST(Encounters, AGroupQueuesAtABusyBridgeRatherThanWander) {
  Scene scene(80, 100);
  scene.fill({36, 0}, {43, 99}, maps::kWater);
  scene.fill({36, 18}, {43, 21}, maps::kPlain);
  scene.fill({36, 92}, {43, 97}, maps::kPlain);
  const Group ahead = scene.spawn_block({24, 14}, 10, 12),
              behind = scene.spawn_block({12, 16}, 8, 8);
  const Group against = scene.spawn_block({50, 18}, 5, 4);
  scene.move(ahead, point(70.5, 10.5));
  scene.move(behind, point(70.5, 32.5));
  scene.move(against, point(5.5, 20.5));
  ASSERT_TRUE(scene.run_until_rest(900));
  EXPECT_LT(scene.furthest_from(behind, point(70.5, 32.5)), 7.9);
  for (UnitId unit = 0; unit < scene.setup.units.size(); ++unit) {
    EXPECT_LT(std::ranges::max(scene.track(unit), {}, &Vec2::y).y, cells(42)) << unit;
  }
  expect_clean_run(scene);
}

TEST(Encounters, IdleFriendsStepAside) {
  Scene scene = rooms_with_lane(5);
  const Group idle = scene.spawn_block({28, 15}, 8, 5);
  const UnitId walker = scene.spawn(point(20.5, 17.5));
  scene.move({walker}, point(55.5, 17.5));
  ASSERT_TRUE(scene.run_until_rest(260));
  EXPECT_LT(scene.cells_from(walker, point(55.5, 17.5)), 0.1);
  for (const UnitId unit : idle) EXPECT_LT(scene.cells_from(unit, scene.track(unit)[0]), 5) << unit;
  expect_clean_run(scene);
}

TEST(Encounters, ALineOfEnemiesOrHoldersIsAWallToGoRound) {
  for (const PlayerId owner : {PlayerId{1}, PlayerId{2}}) {
    for (const int length : {20, 70}) {
      SCOPED_TRACE(testing::Message() << "player " << int{owner} << ", length " << length);
      Scene scene(64, 100);
      const Group line = scene.spawn_block({30, 50 - length / 2}, 1, length, owner);
      const Group walkers = scene.spawn_block({15, 47}, 6, 6);
      if (owner == 1) scene.order(OrderKind::Hold, line);
      scene.move(walkers, point(45.5, 50.5));
      ASSERT_TRUE(scene.run_until_rest(300 + 7 * length));
      EXPECT_LT(scene.furthest_from(walkers, point(45.5, 50.5)), 6.3);
      for (const UnitId unit : line) EXPECT_EQ(scene.cells_walked(unit), 0);
      expect_clean_run(scene);
    }
  }
}

TEST(Encounters, AGapHeldByEnemiesSendsAGroupToTheOtherGap) {
  Scene scene(64, 64);
  scene.fill({30, 0}, {31, 63});
  scene.fill({30, 10}, {31, 13}, maps::kPlain);
  scene.fill({30, 50}, {31, 53}, maps::kPlain);
  scene.spawn_block({30, 10}, 1, 4, 2);
  const Group walkers = scene.spawn_block({15, 10}, 4, 4);
  scene.move(walkers, point(45.5, 12.5));
  ASSERT_TRUE(scene.run_until_rest(700));
  EXPECT_LT(scene.furthest_from(walkers, point(45.5, 12.5)), 4.7);
  expect_clean_run(scene);
}

TEST(Encounters, UnitsWithNoWayPastGiveUpAndSaySo) {
  Scene scene = rooms_with_lane(3);
  const Group guards = scene.spawn_block({30, 15}, 1, 3, 2);
  const Group walkers = scene.spawn_block({15, 13}, 6, 6);
  scene.move(walkers, point(55.5, 15.5));
  ASSERT_TRUE(scene.run_until_rest(1000));
  EXPECT_EQ(scene.event_count(EventKind::GaveUp), 36);
  EXPECT_EQ(scene.event_count(EventKind::Arrived), 0);
  for (const UnitId unit : walkers) EXPECT_LT(scene.at(unit).x, cells(30.5));
  for (const UnitId unit : guards) EXPECT_EQ(scene.cells_walked(unit), 0);
}

TEST(Encounters, AMarchingCrowdDoesNotPushBackOneWalkingEnemy) {
  Scene scene = rooms_with_lane(1);
  const UnitId enemy = scene.spawn(point(41.5, 15.5), 2);
  scene.move(scene.spawn_block({18, 13}, 5, 5), point(55.5, 15.5));
  scene.move({enemy}, point(8.5, 15.5));
  ASSERT_TRUE(scene.run_until_rest(1500));
  const Coord furthest = std::ranges::min(scene.track(enemy), {}, &Vec2::x).x;
  EXPECT_LT(scene.at(enemy).x - furthest, cells(0.5));
  EXPECT_LT(scene.worst_overlap, 0.35);
}

TEST(Encounters, SmallUnitsDoNotShoveLargeOnes) {
  Scene scene(64, 32);
  const UnitId tank = scene.spawn(point(30.5, 16), 1, scene.add_type(kTank));
  const Group soldiers = scene.spawn_block({10, 12}, 8, 8);
  scene.move(soldiers, point(50.5, 16));
  ASSERT_TRUE(scene.run_until_rest(300));
  EXPECT_EQ(scene.cells_walked(tank), 0);
  EXPECT_LT(scene.furthest_from(soldiers, point(50.5, 16)), 7.9);

  scene.move({tank}, point(61, 16));
  ASSERT_TRUE(scene.run_until_rest(300));
  EXPECT_LT(scene.cells_from(tank, point(61, 16)), 0.1);
  expect_clean_run(scene);
}

TEST(Encounters, FastUnitsDoNotPassThroughALineOrAWall) {
  Scene scene = rooms_with_lane(3);
  scene.setup.unit_types[0].speed = kMaxSpeed;
  scene.spawn_block({30, 15}, 1, 3, 2);
  const Group walkers = scene.spawn_block({5, 13}, 4, 4);
  scene.move(walkers, point(55.5, 15.5));
  scene.step(200);
  for (const UnitId unit : walkers) EXPECT_LT(scene.at(unit).x, cells(30.5));
  EXPECT_LT(scene.worst_wall_depth, 0.03);
}

TEST(Encounters, AFastSwarmGathersSpeedButALoneUnitNeedNot) {
  Scene scene(200, 64);
  scene.setup.unit_types[0] = {.radius = cells(0.1), .speed = kMaxSpeed};
  const Group swarm = scene.spawn_block({8, 8}, 16, 16, 1, Scene::kSoldier, 0.25);
  const UnitId lone = scene.spawn(point(8, 50));
  scene.move(swarm, point(180, 10));
  scene.move({lone}, point(180, 50));
  scene.step();
  EXPECT_NEAR(scene.cells_walked(lone), 2, 0.01);
  EXPECT_GT(scene.cells_walked(swarm.back()), 0.05);
  for (const UnitId unit : swarm) ASSERT_LT(scene.cells_walked(unit), 0.7);
  scene.step(129);  // half as long again as the lone one needs
  EXPECT_LT(scene.furthest_from(swarm, point(180, 10)), 8);
}

TEST(Encounters, AFastSwarmDoesNotPassThroughALine) {
  Scene scene = rooms_with_lane(3);
  const std::uint8_t gnat = scene.add_type({.radius = cells(0.15), .speed = kMaxSpeed});
  const std::uint8_t guard = scene.add_type({.radius = cells(0.49)});
  scene.order(OrderKind::Hold, scene.spawn_block({30, 15}, 1, 3, 2, guard));
  const Group swarm = scene.spawn_block({5, 13}, 14, 14, 1, gnat, 0.35);
  scene.move(swarm, point(55.5, 15.5));
  scene.step(150);
  for (const UnitId unit : swarm) EXPECT_LT(scene.at(unit).x, cells(30.5));
  EXPECT_LT(scene.worst_wall_depth, 0.05);
}

TEST(Encounters, APileOnOneSpotSpreadsOutAndRests) {
  Scene scene(48, 48);
  for (int i = 0; i < 300; ++i) scene.spawn(point(24, 24));
  ASSERT_TRUE(scene.run_until_rest(600));
  EXPECT_LT(scene.overlap_now(), 0.08);
}

}  // namespace
}  // namespace tickmarch::sim
