#include "tickmarch/sim/states.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "tickmarch/tests/sim/support/scene.h"

namespace tickmarch::sim {
namespace {

TEST(PathMachine, EveryEventInEveryState) {
  constexpr PathState kWait = PathState::WaitingForDestination, kInit = PathState::NeedInitPath,
                      kBusy = PathState::Computing, kMove = PathState::ReadyToMove,
                      kUpdt = PathState::NeedUpdate, kDone = PathState::Finish;
  constexpr std::array kStates = {kWait, kInit, kBusy, kMove, kUpdt, kDone};
  const std::pair<PathEvent, std::array<PathState, 6>> table[] = {
      {PathEvent::Ordered, {kInit, kInit, kInit, kInit, kInit, kInit}},
      {PathEvent::Requested, {kWait, kBusy, kBusy, kMove, kUpdt, kDone}},
      {PathEvent::Routed, {kWait, kInit, kUpdt, kMove, kUpdt, kDone}},
      {PathEvent::Disturbed, {kWait, kInit, kBusy, kUpdt, kUpdt, kDone}},
      {PathEvent::CornersTaken, {kWait, kInit, kBusy, kMove, kMove, kDone}},
      {PathEvent::RouteLost, {kWait, kInit, kBusy, kMove, kInit, kDone}},
      {PathEvent::Ended, {kWait, kDone, kDone, kDone, kDone, kDone}},
      {PathEvent::Released, {kWait, kInit, kBusy, kMove, kUpdt, kWait}}};
  for (const auto& [event, results] : table) {
    for (std::size_t i = 0; i < kStates.size(); ++i) {
      EXPECT_EQ(transition(kStates[i], event), results[i])
          << name_of(kStates[i]) << ", event " << static_cast<int>(event);
    }
  }
}

TEST(MoveMachine, EveryEventInEveryState) {
  constexpr MoveState kWait = MoveState::WaitingForPath, kOne = MoveState::MoveToFirstCorner,
                      kTwo = MoveState::MoveToSecondCorner, kLast = MoveState::MoveToLastCorner;
  constexpr std::array kStates = {kWait, kOne, kTwo, kLast};
  const std::pair<MoveEvent, std::array<MoveState, 4>> table[] = {
      {MoveEvent::GotCorners, {kOne, kOne, kOne, kOne}},
      {MoveEvent::GotLastCorner, {kLast, kLast, kLast, kLast}},
      {MoveEvent::ReachedCorner, {kWait, kTwo, kWait, kWait}},
      {MoveEvent::Halted, {kWait, kWait, kWait, kWait}}};
  for (const auto& [event, results] : table) {
    for (std::size_t i = 0; i < kStates.size(); ++i) {
      EXPECT_EQ(transition(kStates[i], event), results[i])
          << name_of(kStates[i]) << ", event " << static_cast<int>(event);
    }
  }
}

TEST(Machines, AWalkRoundAWallShowsEachStateInTurn) {
  Scene scene(64, 64);
  scene.fill({30, 0}, {30, 40});
  scene.setup.path_budget = 100;
  const UnitId unit = scene.spawn(point(10.5, 10.5));
  scene.move({unit}, point(50.5, 10.5));
  std::vector<std::string> seen;
  for (int tick = 0; tick < 450; ++tick) {
    scene.step();
    const UnitsView units = scene.world().units();
    const std::string now = std::string(name_of(units.path_state[unit])) + " " +
                            std::string(name_of(units.move_state[unit]));
    if (std::ranges::find(seen, now) == seen.end()) seen.push_back(now);
  }
  EXPECT_EQ(seen, (std::vector<std::string>{
                      "Computing MoveToFirstCorner", "ReadyToMove MoveToFirstCorner",
                      "NeedUpdate MoveToSecondCorner", "ReadyToMove MoveToLastCorner",
                      "Finish WaitingForPath", "WaitingForDestination WaitingForPath"}));
}

}  // namespace
}  // namespace tickmarch::sim
