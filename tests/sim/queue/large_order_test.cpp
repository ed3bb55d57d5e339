// Orders whose work takes many ticks, with real searches and real units.
#include <gtest/gtest.h>

#include <algorithm>

#include "tickmarch/tests/sim/support/scene.h"

namespace tickmarch::sim {
namespace {

std::size_t count_in(const World& world, PathState state) {
  return std::ranges::count(world.units().path_state, state);
}

TEST(LargeOrder, AllSetOffAtOnceAndGetTheirRoutesAPartAtATime) {
  for (const OrderKind kind : {OrderKind::Move, OrderKind::Formation, OrderKind::Patrol}) {
    Scene scene(512, 256);
    const Group army = scene.spawn_block({4, 4}, 150, 200);
    World& world = scene.world();
    world.step({.orders = {{.kind = kind, .units = army, .to = {point(450, 128)}}}});
    const auto steps_east = [&](UnitId unit) {
      return scene.at(unit).x > scene.setup.units[unit].place.at.x;
    };
    EXPECT_EQ(std::ranges::count(world.units().move_state, MoveState::WaitingForPath), 0);
    EXPECT_GT(std::ranges::count_if(army, steps_east), army.size() * 99 / 100);

    std::size_t waiting = army.size();
    for (int tick = 0; tick < 10; ++tick) {
      const std::size_t left = count_in(world, PathState::Computing);
      ASSERT_LE(waiting, left + 20'000);
      waiting = left;
      world.step({});
    }
    EXPECT_EQ(waiting, 0);
  }
}

TEST(LargeOrder, ThoseWhomTheGuessesDoNotReachHeadForTheGoalAndAreCorrectedLater) {
  Scene scene(200, 200);
  scene.setup.path_budget = 100;
  scene.fill({60, 0}, {60, 180});
  const Group units = scene.spawn_block({50, 10}, 10, 150);
  for (const UnitId unit : units) scene.move({unit}, point(70.5, 10 + unit / 10.0));
  const auto heading_through_the_wall = [&] {
    return std::ranges::count_if(units, [&](UnitId unit) {
      return scene.world().inspect(unit).corners.at(0).x > 61 * kCell;
    });
  };
  scene.step();
  EXPECT_GT(heading_through_the_wall(), 900);
  scene.step(2);
  EXPECT_EQ(heading_through_the_wall(), 0);
}

TEST(LargeOrder, UnitsThatAreCutOffFromEachOtherEachGetAsNearAsTheyCan) {
  for (const OrderKind kind : {OrderKind::Move, OrderKind::Formation}) {
    Scene scene(64, 32);
    scene.fill({0, 12}, {63, 12});  // through the middle of a tile in which units share routes
    const Group pair{scene.spawn(point(4.5, 10.5)), scene.spawn(point(4.5, 14.5))};
    scene.order(kind, pair, point(50.5, 25.5));
    ASSERT_TRUE(scene.run_until_rest(600));
    EXPECT_LT(scene.cells_from(pair[0], point(50.5, 11.5)), 2);
    EXPECT_LT(scene.cells_from(pair[1], point(50.5, 25.5)), 2);
  }
}

// Their crowd covers 30,000 cells, and is laid out over many ticks.
TEST(LargeOrder, GiantsGatherAlikeOnAnyThreadsAndAfterLoading) {
  Scene scene(512, 256);
  const std::uint8_t giant =
      scene.add_type({.name = "giant", .radius = 8 * kCell, .speed = 16 * kCell});
  const Group army = scene.spawn_block({16, 38}, 10, 10, 1, giant, 18);
  const Vec2 goal = point(390, 128);
  const TickInput input{.orders = {{.units = army, .to = {goal}}}};
  World& world = scene.world();
  World copy = World::create(scene.setup, {.threads = 3}).value();
  for (int tick = 0; tick < 700; ++tick) {
    if (tick % 15 == 14 && tick < 150)
      copy = World::load(scene.setup, copy.save(), {.threads = 3}).value();
    for (World* one : {&world, &copy}) one->step(tick == 0 ? input : TickInput{});
    ASSERT_EQ(copy.hash().parts, world.hash().parts) << "tick " << tick;
  }
  EXPECT_EQ(count_in(world, PathState::WaitingForDestination), army.size());
  EXPECT_LT(scene.furthest_from(army, goal), 130);
}

}  // namespace
}  // namespace tickmarch::sim
