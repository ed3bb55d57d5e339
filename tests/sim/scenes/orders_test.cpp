#include <gtest/gtest.h>

#include <algorithm>

#include "tickmarch/tests/sim/support/scene.h"

namespace tickmarch::sim {
namespace {

struct Box {
  double width, height;
};

Box bounds(Scene& scene, const Group& group) {
  const auto [left, right] =
      std::ranges::minmax(group, {}, [&](UnitId u) { return scene.at(u).x; });
  const auto [top, bottom] =
      std::ranges::minmax(group, {}, [&](UnitId u) { return scene.at(u).y; });
  return {in_cells(scene.at(right).x - scene.at(left).x),
          in_cells(scene.at(bottom).y - scene.at(top).y)};
}

TEST(Orders, AUnitWalksAtItsSpeedAndStopsOnTheSpot) {
  Scene scene(32, 8);
  const UnitId unit = scene.spawn(point(2.5, 4.5));
  scene.move({unit}, point(22.5, 4.5));
  scene.step(20);
  EXPECT_NEAR(scene.cells_walked(unit), 4, 0.01);
  ASSERT_TRUE(scene.run_until_rest(82));
  EXPECT_LT(scene.cells_from(unit, point(22.5, 4.5)), 0.02);
  EXPECT_EQ(scene.event_count(EventKind::Arrived), 1);
}

TEST(Orders, StopEndsTheMoveAndWhatWasQueued) {
  Scene scene(32, 32);
  const UnitId unit = scene.spawn(point(2.5, 4.5));
  scene.move({unit}, point(22.5, 4.5));
  scene.move({unit}, point(22.5, 24.5)).queued = true;
  scene.step(10);
  const Vec2 stopped = scene.at(unit);
  scene.order(OrderKind::Stop, {unit});
  ASSERT_TRUE(scene.run_until_rest(2));
  EXPECT_EQ(scene.at(unit), stopped);
  EXPECT_EQ(scene.event_count(EventKind::Arrived), 0);
}

TEST(Orders, AQueuedHoldBeginsOnArrivalAndAMoveEndsIt) {
  Scene scene(32, 16);
  const UnitId guard = scene.spawn(point(10.5, 8.5));
  const Group crowd = scene.spawn_block({2, 6}, 4, 5);
  scene.move({guard}, point(16.5, 8.5));
  scene.order(OrderKind::Hold, {guard}).queued = true;
  ASSERT_TRUE(scene.run_until_rest(40));
  const Vec2 post = scene.at(guard);
  EXPECT_LT(scene.cells_from(guard, point(16.5, 8.5)), 0.25);
  scene.move(crowd, point(27.5, 8.5));
  ASSERT_TRUE(scene.run_until_rest(220));
  EXPECT_EQ(scene.at(guard), post);
  scene.move({guard}, point(4.5, 4.5));
  ASSERT_TRUE(scene.run_until_rest(80));
  EXPECT_LT(scene.cells_from(guard, point(4.5, 4.5)), 0.02);
}

TEST(Orders, APatrolGoesBackAndForthUntilToldOtherwise) {
  for (const int side : {1, 4}) {
    Scene scene(48, 24);
    const Group group = scene.spawn_block({6, 10}, side, side);
    scene.order(OrderKind::Patrol, group, point(38, 12));
    scene.step(1000);
    for (const UnitId unit : group) {
      int crossings = 0;
      bool east = false;
      for (const Vec2 at : scene.track(unit)) {
        if (east ? at.x > cells(12) : at.x < cells(34)) continue;
        east = !east;
        ++crossings;
      }
      EXPECT_GE(crossings, 5) << unit;
    }
    scene.order(OrderKind::Stop, group);
    EXPECT_TRUE(scene.run_until_rest(20));
  }
}

TEST(Orders, APatrolToWhereItStandsEnds) {
  Scene scene(8, 8);
  scene.order(OrderKind::Patrol, {scene.spawn(point(4.5, 4.5))}, point(4.5, 4.5));
  EXPECT_TRUE(scene.run_until_rest(10));
}

TEST(Orders, ASlowTurnerTakesShortQueuedMovesWithoutCircling) {
  for (const int turn_rate : {30, 90, 360}) {
    SCOPED_TRACE(turn_rate);
    Scene scene(32, 32);
    const UnitId unit = scene.spawn(
        point(10, 10), 1,
        scene.add_type({.speed = cells(6), .acceleration = cells(8), .turn_rate = turn_rate}));
    const std::vector<Vec2> stops = {point(15, 10),   point(15.2, 10.8), point(14.5, 10.6),
                                     point(15, 11.5), point(15.6, 11.2), point(15.6, 12)};
    for (const Vec2 stop : stops) scene.move({unit}, stop).queued = true;
    ASSERT_TRUE(scene.run_until_rest(150 + 16'000 / turn_rate));
    EXPECT_EQ(scene.event_count(EventKind::Arrived), 6);
    EXPECT_LT(scene.cells_from(unit, stops.back()), 0.05);
    // The straight legs add up to 9.05.
    EXPECT_LT(scene.cells_walked(unit), 10);
  }
}

TEST(Orders, AccelerationAndTurnRateAreKept) {
  Scene scene(64, 64);
  const UnitId unit =
      scene.spawn(point(10, 32), 1,
                  scene.add_type({.speed = cells(4), .acceleration = cells(2), .turn_rate = 90}));
  scene.move({unit}, point(60, 32));
  scene.step(40);
  EXPECT_NEAR(scene.cells_walked(unit), 4, 0.15);  // a t t / 2
  const Vec2 turning_at = scene.at(unit);
  scene.move({unit}, point(4, 32));
  scene.step(20);
  EXPECT_GE(scene.at(unit).x, turning_at.x);  // a second is only a quarter turn
  ASSERT_TRUE(scene.run_until_rest(200));
  EXPECT_LT(scene.cells_from(unit, point(4, 32)), 0.05);
}

TEST(Orders, ACrowdSharesWaypointsAndNoneTurnsBackForOne) {
  Scene scene(128, 64);
  const Group army = scene.spawn_block({4, 10}, 10, 20);
  const std::vector<Vec2> waypoints = {point(40, 16), point(64, 44), point(88, 16), point(114, 32)};
  for (const Vec2 waypoint : waypoints) scene.move(army, waypoint).queued = true;
  ASSERT_TRUE(scene.run_until_rest(850));
  EXPECT_LT(scene.furthest_from(army, waypoints.back()), 12.8);
  for (const UnitId unit : army) {
    for (const Vec2 waypoint : waypoints) {
      EXPECT_TRUE(std::ranges::any_of(scene.track(unit), [&](Vec2 at) {
        return within(at, waypoint, cells(12.8));
      })) << unit;
    }
    // Every leg leads east, so turning back would show as more ground lost than a jostle.
    Coord furthest = 0, lost = 0;
    for (const Vec2 at : scene.track(unit)) {
      furthest = std::max(furthest, at.x);
      if (furthest < cells(100)) lost = std::max(lost, furthest - at.x);
    }
    EXPECT_LT(lost, cells(1)) << unit;
  }
}

TEST(Orders, FollowersKeepUpAndSettleWhenTheLeaderStops) {
  Scene scene(96, 64);
  scene.fill({40, 0}, {42, 40});
  const UnitId leader = scene.spawn(point(14.5, 12.5), 1, scene.add_type({.speed = cells(3)}));
  const Group followers = scene.spawn_block({6, 10}, 5, 4);
  scene.order(OrderKind::Follow, followers).target = leader;
  for (const Vec2 goal : {point(80.5, 12.5), point(60.5, 55.5)}) {
    scene.move({leader}, goal);
    do {
      scene.step();
      ASSERT_LT(scene.furthest_from(followers, scene.at(leader)), 12) << scene.world().tick();
    } while (scene.world().units().path_state[leader] != PathState::WaitingForDestination);
    ASSERT_TRUE(scene.run_until_rest(100));
    EXPECT_LT(scene.furthest_from(followers, scene.at(leader)), 6);
    EXPECT_LT(scene.cells_from(leader, goal), 1.5);
  }
  EXPECT_EQ(scene.event_count(EventKind::GaveUp), 0);
}

TEST(Orders, AnOrderAroundTheTickThatTheLastFinishesIsNotLost) {
  // The first move takes 10 ticks.
  for (int ticks = 8; ticks <= 13; ++ticks) {
    for (const bool queued : {false, true}) {
      Scene scene(16, 16);
      const UnitId unit = scene.spawn(point(2.5, 2.5));
      scene.move({unit}, point(4.5, 2.5));
      scene.step(ticks);
      EXPECT_EQ(scene.world().units().path_state[unit] == PathState::Finish, ticks == 10);
      scene.move({unit}, point(4.5, 12.5)).queued = queued;
      ASSERT_TRUE(scene.run_until_rest(60));
      EXPECT_LT(scene.cells_from(unit, point(4.5, 12.5)), 0.02) << ticks << " " << queued;
    }
  }
}

TEST(Orders, UnitsSentToOneSpotOneByOneGatherAsACrowd) {
  Scene scene(64, 64);
  const Group army = scene.spawn_block({4, 4}, 10, 10);
  for (const UnitId unit : army) {
    scene.move({unit}, point(48, 48));
    scene.step();
  }
  ASSERT_TRUE(scene.run_until_rest(480));
  EXPECT_LT(scene.furthest_from(army, point(48, 48)), 9.5);
  EXPECT_EQ(scene.event_count(EventKind::Arrived), 100);
}

// 32 units march in 4 ranks of 8, 1.2 cells apart: 8.4 cells across and 3.6 deep.
TEST(Orders, AFormationKeepsShapeAtTheSlowestPaceNarrowsAndReforms) {
  Scene scene(160, 48);
  scene.fill({70, 0}, {75, 21});
  scene.fill({70, 26}, {75, 47});
  Group army = scene.spawn_block({6, 20}, 2, 8);
  const Group slow = scene.spawn_block({8, 20}, 2, 8, 1, scene.add_type({.speed = cells(2.5)}));
  army.insert(army.end(), slow.begin(), slow.end());
  scene.order(OrderKind::Formation, army, point(148, 24)).facing = point(0, 1);
  const auto march_to = [&](double x) {
    while (scene.at(army[0]).x < cells(x) && scene.world().tick() < 2000) scene.step();
  };

  march_to(50);
  EXPECT_NEAR(bounds(scene, army).height, 8.4, 0.5);
  EXPECT_NEAR(bounds(scene, army).width, 3.6, 1);
  EXPECT_NEAR(scene.world().tick(), 43.5 / 2.5 * 20, 30);
  march_to(120);
  EXPECT_NEAR(bounds(scene, army).height, 8.4, 0.5);
  EXPECT_NEAR(bounds(scene, army).width, 3.6, 1);

  ASSERT_TRUE(scene.run_until_rest(400));
  EXPECT_NEAR(bounds(scene, army).width, 8.4, 0.5);
  EXPECT_NEAR(bounds(scene, army).height, 3.6, 0.5);
  EXPECT_EQ(scene.event_count(EventKind::Arrived), 32);
  EXPECT_LT(scene.worst_overlap, 0.35);
}

TEST(Orders, BadOnesAreRefusedWithTheReason) {
  Scene scene(16, 16);
  scene.spawn(point(2, 2));
  scene.spawn(point(4, 4), 2);
  const auto reason = [&](const Order& order) {
    const Result<void> verdict = scene.world().check(order);
    return verdict ? "" : verdict.error();
  };
  EXPECT_EQ(reason({.units = {0}}), "");
  EXPECT_EQ(reason({}), "the order names no units");
  EXPECT_EQ(reason({.units = {0, 1}}), "unit 1 belongs to player 2");
  EXPECT_EQ(reason({.units = {2}}), "unit 2 does not exist");
  EXPECT_EQ(reason({.units = {0}, .to = {point(16, 1)}}),
            "the target is outside the map, which is 16 by 16 cells");
  EXPECT_EQ(reason({.kind = OrderKind::Follow, .units = {0}}), "a unit cannot follow itself");
  EXPECT_EQ(reason({.kind = OrderKind::Follow, .units = {0}, .target = 9}),
            "unit 9 does not exist");

  for (int i = 0; i <= kMaxQueuedOrders; ++i) scene.move({0}, point(12, 2 + i % 9)).queued = true;
  scene.step();
  EXPECT_EQ(reason({.queued = true, .units = {0}}), "a unit already has 64 queued orders");
}

}  // namespace
}  // namespace tickmarch::sim
