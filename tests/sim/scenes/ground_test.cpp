// Terrain, and changes to it under the units' feet.
#include <gtest/gtest.h>

#include <algorithm>

#include "tickmarch/tests/sim/support/scene.h"

namespace tickmarch::sim {
namespace {

using maps::EditKind;

constexpr std::uint8_t kWater = 1, kAir = 3;

TEST(Ground, HillsHalveTheSpeed) {
  Scene scene(32, 8);
  scene.fill({0, 0}, {31, 7}, maps::kHill);
  const UnitId unit = scene.spawn(point(2.5, 4.5));
  scene.move({unit}, point(22.5, 4.5));
  scene.step(40);
  EXPECT_NEAR(scene.cells_walked(unit), 4, 0.05);
}

TEST(Ground, AnArmyKeepsToTheRoadThroughASwamp) {
  Scene scene(64, 64);
  scene.setup.movement_classes[0].costs[maps::kSwamp] = 8;
  scene.fill({16, 0}, {63, 47}, maps::kSwamp);
  const Group army = scene.spawn_block({4, 4}, 6, 6);
  scene.move(army, point(56, 56));
  ASSERT_TRUE(scene.run_until_rest(560));
  for (const UnitId unit : army) {
    EXPECT_TRUE(std::ranges::none_of(scene.track(unit), [](Vec2 at) {
      return at.x > cells(18) && at.y < cells(46);
    })) << unit;
  }
}

TEST(Ground, AirIgnoresItAndThoseOnIt) {
  Scene scene(32, 16);
  scene.fill({10, 0}, {12, 15});
  scene.fill({13, 0}, {15, 15}, maps::kHill);
  scene.spawn_block({18, 0}, 1, 16, 2);
  const UnitId flyer = scene.spawn(point(2.5, 8.5), 1, scene.add_type({.movement_class = kAir}));
  scene.move({flyer}, point(28.5, 8.5));
  ASSERT_TRUE(scene.run_until_rest(132));
  EXPECT_NEAR(scene.cells_walked(flyer), 26, 0.05);
}

TEST(Ground, ABoatStopsAtTheShoreNearestItsGoal) {
  Scene scene(32, 16);
  scene.fill({0, 0}, {15, 15}, maps::kWater);
  const UnitId boat = scene.spawn(point(2.5, 2.5), 1, scene.add_type({.movement_class = kWater}));
  scene.move({boat}, point(28.5, 8.5));
  ASSERT_TRUE(scene.run_until_rest(100));
  EXPECT_LT(scene.cells_from(boat, point(15.5, 8.5)), 0.2);
  EXPECT_EQ(scene.event_count(EventKind::Arrived), 1);
}

TEST(Ground, UnitsUnderANewBuildingWalkOut) {
  Scene scene(48, 32);
  scene.spawn_block({12, 12}, 6, 6);
  const UnitId walker = scene.spawn(point(14.5, 19.5));
  scene.step(10);
  scene.move({walker}, point(40.5, 19.5));
  scene.edit(EditKind::Block, {10, 10}, {21, 21});
  scene.step(15);
  EXPECT_LT(scene.wall_depth_now(), 0.03);
  ASSERT_TRUE(scene.run_until_rest(200));
  EXPECT_LT(scene.overlap_now(), 0.05);
  EXPECT_LT(scene.cells_from(walker, point(40.5, 19.5)), 0.05);
}

TEST(Ground, AUnitWalledInWhileWalkingStopsAsNearAsItCan) {
  Scene scene(48, 32);
  const UnitId unit = scene.spawn(point(4.5, 16.5));
  scene.move({unit}, point(40.5, 16.5));
  scene.step(40);
  scene.edit(EditKind::Block, {8, 12}, {18, 12});
  scene.edit(EditKind::Block, {8, 20}, {18, 20});
  scene.edit(EditKind::Block, {8, 12}, {8, 20});
  scene.edit(EditKind::Block, {18, 12}, {18, 20});
  ASSERT_TRUE(scene.run_until_rest(40));
  EXPECT_LT(scene.cells_from(unit, point(17.5, 16.5)), 0.2);
  EXPECT_LT(scene.worst_wall_depth, 0.03);
}

TEST(Ground, ABlockedRouteIsRedoneAndAShorterOneTaken) {
  Scene scene(64, 96);
  scene.fill({30, 0}, {31, 87});
  scene.fill({30, 10}, {31, 13}, maps::kPlain);
  const Group army = scene.spawn_block({4, 10}, 4, 4);
  scene.move(army, point(56.5, 12));
  scene.step(20);
  scene.edit(EditKind::Block, {30, 10}, {31, 13});
  scene.step(20);
  for (const UnitId unit : army) EXPECT_GT(scene.at(unit).y, scene.track(unit)[20].y + cells(3));
  scene.edit(EditKind::Clear, {30, 30}, {31, 33});
  ASSERT_TRUE(scene.run_until_rest(360));
  EXPECT_LT(scene.furthest_from(army, point(56.5, 12)), 4.7);
}

TEST(Ground, AUnitPushedBehindAWallFindsItsWayAgain) {
  Scene scene(48, 48);
  scene.fill({10, 20}, {19, 20});
  scene.fill({23, 20}, {40, 20});
  scene.fill({10, 16}, {19, 16});
  scene.fill({23, 16}, {40, 16});
  scene.fill({19, 21}, {19, 30});
  scene.fill({23, 21}, {23, 30});
  const std::uint8_t ram = scene.add_type({.radius = cells(1.45), .speed = cells(4)});
  const UnitId tank = scene.spawn(point(21.5, 13.5), 1, ram);
  const UnitId unit = scene.spawn(point(21.5, 19.5), 1, scene.add_type({.speed = cells(0.5)}));
  scene.move({unit}, point(30.5, 19.5));
  scene.move({tank}, point(21.5, 44.5));
  ASSERT_TRUE(scene.run_until_rest(3000));
  EXPECT_LT(scene.cells_from(unit, point(30.5, 19.5)), 0.05);
  EXPECT_LT(scene.cells_from(tank, point(21.5, 44.5)), 0.05);
}

TEST(Ground, AUnitThatLandsOnAnUnseenBuildingWalksOutOnceItIsSeen) {
  Scene scene(64, 16);
  scene.fill({30, 0}, {33, 15});
  scene.setup.team_graphs = true;
  scene.setup.map.links = {{{point(20.5, 8.5)}, {point(40.5, 8.5)}}};
  const UnitId unit = scene.spawn(point(15.5, 8.5));
  scene.edit(maps::EditKind::Block, {40, 8}, {40, 8});
  scene.move({unit}, point(50.5, 8.5));
  scene.step(30);
  ASSERT_EQ(cell_of(scene.at(unit)), (Cell{40, 8}));
  scene.world().reveal_edits(1, {}, [](CellRect) { return true; });
  ASSERT_TRUE(scene.run_until_rest(200));
  EXPECT_LT(scene.cells_from(unit, point(50.5, 8.5)), 0.1);
  EXPECT_EQ(scene.wall_depth_now(), 0);
}

TEST(Ground, AGroupTakesAOneWayLinkOneByOne) {
  Scene scene(64, 16);
  scene.fill({30, 0}, {33, 15});
  scene.setup.map.links = {{{point(20.5, 8.5)}, {point(40.5, 8.5)}}};
  const Group army = scene.spawn_block({4, 6}, 5, 4);
  scene.move(army, point(56.5, 8.5));
  ASSERT_TRUE(scene.run_until_rest(350));
  EXPECT_LT(scene.furthest_from(army, point(56.5, 8.5)), 5.1);
  EXPECT_LT(scene.worst_overlap, 0.35);

  scene.move(army, point(4.5, 8.5));
  ASSERT_TRUE(scene.run_until_rest(250));
  EXPECT_LT(scene.furthest_from(army, point(34.5, 8.5)), 5.1);
}

}  // namespace
}  // namespace tickmarch::sim
