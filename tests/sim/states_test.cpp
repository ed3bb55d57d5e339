#include "tickmarch/sim/states.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <set>
#include <string>

#include "tickmarch/tests/sim/support/scene.h"

namespace tickmarch::sim {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;
using Names = std::vector<std::string>;

// Steps, and lists each pair of states that the unit shows, without repeats in a row.
Names states_over(Scene& scene, UnitId unit, int ticks) {
  Names seen;
  for (int tick = 0; tick < ticks; ++tick) {
    scene.step();
    const UnitsView units = scene.world().units();
    const std::string now = std::string(name_of(units.path_state[unit])) + " " +
                            std::string(name_of(units.move_state[unit]));
    if (seen.empty() || seen.back() != now) seen.push_back(now);
  }
  return seen;
}

// One unit, a wall to walk round, and so small a budget that a search takes many ticks.
Scene slow_search_round_a_wall() {
  Scene scene(64, 64);
  scene.fill({30, 0}, {30, 40});
  scene.setup.path_budget = 100;
  scene.move({scene.spawn(point(10.5, 10.5))}, point(50.5, 10.5));
  return scene;
}

TEST(Machines, AStopDuringTheSearchIsNotUndoneByItsAnswer) {
  Scene scene = slow_search_round_a_wall();
  ASSERT_EQ(states_over(scene, 0, 2), Names{"Computing MoveToFirstCorner"});
  scene.order(OrderKind::Stop, {0});
  const Vec2 stopped = scene.at(0);
  EXPECT_EQ(states_over(scene, 0, 200), Names{"WaitingForDestination WaitingForPath"});
  EXPECT_EQ(scene.at(0), stopped);
  EXPECT_EQ(scene.event_count(EventKind::Arrived), 0);
}

TEST(Machines, ANewOrderInAnyStateEndsAtTheNewGoal) {
  std::set<std::string> interrupted;
  for (int ticks = 1; ticks < 450; ++ticks) {
    Scene scene = slow_search_round_a_wall();
    if (!interrupted.insert(states_over(scene, 0, ticks).back()).second) continue;
    scene.move({0}, point(20.5, 60.5));
    EXPECT_THAT(states_over(scene, 0, 1)[0], Not(HasSubstr("Waiting"))) << ticks;
    ASSERT_TRUE(scene.run_until_rest(600)) << ticks;
    EXPECT_LT(scene.cells_from(0, point(20.5, 60.5)), 0.1) << ticks;
  }
  EXPECT_EQ(interrupted.size(), 6);
}

TEST(Machines, AWallAcrossTheRouteSendsAWalkerBackToComputingWithoutStopping) {
  Scene scene(64, 64);
  scene.move({scene.spawn(point(10.5, 10.5))}, point(50.5, 10.5));
  ASSERT_EQ(states_over(scene, 0, 10), Names{"ReadyToMove MoveToLastCorner"});
  scene.edit(maps::EditKind::Block, {30, 0}, {30, 40});
  EXPECT_EQ(states_over(scene, 0, 5),
            (Names{"NeedInitPath MoveToFirstCorner", "ReadyToMove MoveToFirstCorner"}));
}

TEST(Machines, AQueuedOrderBeginsOnTheTickAfterTheLastOneFinished) {
  Scene scene(64, 64);
  const UnitId unit = scene.spawn(point(10.5, 10.5));
  scene.order(OrderKind::Formation, {unit}, point(14.5, 10.5));
  scene.move({unit}, point(14.5, 14.5)).queued = true;
  EXPECT_EQ(states_over(scene, unit, 80),
            (Names{"ReadyToMove MoveToLastCorner", "Finish WaitingForPath",
                   "ReadyToMove MoveToLastCorner", "Finish WaitingForPath",
                   "WaitingForDestination WaitingForPath"}));
}

TEST(Machines, AWalkRoundAWallShowsEachStateInTurn) {
  Scene scene = slow_search_round_a_wall();
  Names seen;
  for (const std::string& now : states_over(scene, 0, 450)) {
    if (std::ranges::find(seen, now) == seen.end()) seen.push_back(now);
  }
  EXPECT_EQ(seen, (Names{"Computing MoveToFirstCorner", "ReadyToMove MoveToFirstCorner",
                         "NeedUpdate MoveToSecondCorner", "ReadyToMove MoveToLastCorner",
                         "Finish WaitingForPath", "WaitingForDestination WaitingForPath"}));
}

}  // namespace
}  // namespace tickmarch::sim
