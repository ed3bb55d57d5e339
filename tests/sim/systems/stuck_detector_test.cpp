#include "tickmarch/sim/stuck/stuck_detector.h"

#include <gtest/gtest.h>

namespace tickmarch::sim {
namespace {

class Stuck : public ::testing::Test {
 protected:
  using Verdict = ProgressCheck::Verdict;

  Stuck() {
    detector.resize(2);
    detector.new_group(0, now);
  }

  Verdict check() {
    now += setup.tuning.progress_check_ticks;
    const ProgressCheck result = detector.check(0, sample, now);
    detector.count_for_group(sample.group, result.for_group, now);
    return result.verdict;
  }
  // Checks unit 0 until it gets the verdict, calling `between` before each check.
  double seconds_until(Verdict wanted, auto between) {
    const Tick start = now;
    do between();
    while (check() != wanted && now < 100'000);
    return static_cast<double>(now - start) / setup.ticks_per_second;
  }
  double seconds_until(Verdict wanted) {
    return seconds_until(wanted, [] {});
  }

  sim::Setup setup;
  StuckDetector detector{setup};
  ProgressSample sample{.to_go = 500 * kCell, .free_pace = kCell / 5};
  Tick now = 1;
};

TEST_F(Stuck, AUnitThatStandsSearchesAgainTwiceAndThenGivesUp) {
  EXPECT_NEAR(seconds_until(Verdict::SearchAgain), 5, 0.8);
  EXPECT_NEAR(seconds_until(Verdict::SearchAgain), 5, 0.8);
  EXPECT_NEAR(seconds_until(Verdict::GiveUp), 5, 0.8);
}

TEST_F(Stuck, LostRoutesUseUpTheSameTimerUntilTheUnitGetsNearer) {
  const auto lose_routes = [&] {
    for (int i = 0; i < setup.tuning.max_failed_routes; ++i) {
      ASSERT_TRUE(detector.may_replace_route(0));
    }
  };
  lose_routes();
  seconds_until(Verdict::NewBest, [&] { sample.to_go -= kCell; });
  lose_routes();
  EXPECT_EQ(check(), Verdict::GiveUp);
  EXPECT_FALSE(detector.may_replace_route(0));
}

TEST_F(Stuck, GroupsThatWaitForEachOtherOrKeepMakingWayStillGiveUp) {
  detector.new_group(1, now);
  const auto wait = [&] {
    detector.waits_for(0, 1);
    detector.waits_for(1, 0);
    detector.way_is_being_made(1, now);
  };
  EXPECT_NEAR(seconds_until(Verdict::GiveUp, wait), 30, 1.5);
}

TEST_F(Stuck, TheTuningSetsTheTimeAtAnyTickRate) {
  setup.tuning.give_up_ms = 4000;
  setup.ticks_per_second = 60;
  EXPECT_NEAR(seconds_until(Verdict::GiveUp), 4, 0.3);
}

TEST_F(Stuck, ACrawlIsProgress) {
  for (int i = 0; i < 1000; ++i) {
    sample.to_go -= kCell / 4;
    ASSERT_LT(check(), Verdict::Stalled) << i;
  }
}

TEST_F(Stuck, AUnitThatIsToldToWaitIsNotStuckThoughItIsPushedBack) {
  sample.free_pace = 0;
  for (int i = 0; i < 1000; ++i) {
    sample.to_go += 10;
    ASSERT_EQ(check(), Verdict::None) << i;
  }
  sample.free_pace = kCell / 5;
  EXPECT_NEAR(seconds_until(Verdict::GiveUp), 3 + 15, 1);
}

TEST_F(Stuck, GainingTheSameGroundAgainDoesNotResetTheTimer) {
  int checks = 0;
  const auto pace_to_and_fro = [&] {
    if (checks % 4 == 0) detector.new_leg(0);
    sample.to_go = (checks++ % 4 == 0 ? 502 : 500) * kCell;
  };
  // It is stalled in half of the checks.
  EXPECT_NEAR(seconds_until(Verdict::GiveUp, pace_to_and_fro), 30, 1.5);
}

TEST_F(Stuck, AStragglersOwnDetoursAreNoExcuse) {
  sample.alone = sample.toward_goal = false;
  detector.climb_to(0, 4);
  int checks = 0;
  // Every two seconds it walks a little way along a new detour, and is stopped again.
  const auto try_detours = [&] {
    if (checks % 5 == 0) detector.new_leg(0);
    sample.to_go = (checks++ % 5 == 0 ? 12 : 10) * kCell;
  };
  EXPECT_LT(seconds_until(Verdict::GiveUp, try_detours), 25);
}

TEST_F(Stuck, AUnitWhoseGroupGetsOnWaitsTwentyTimesAsLong) {
  sample.alone = false;
  EXPECT_NEAR(seconds_until(Verdict::GiveUp, [&] { detector.excuse(0, now); }), 300, 1);
}

TEST_F(Stuck, GivingUpSpreadsThroughAGroup) {
  detector.member_gave_up(0, now + 1);
  EXPECT_NEAR(seconds_until(Verdict::GiveUp), 15.0 / 4, 0.8);
}

TEST_F(Stuck, AGroupAsksForOneDetourAtATime) {
  EXPECT_TRUE(detector.take_detour_turn(0, 0, now));
  EXPECT_FALSE(detector.take_detour_turn(0, 0, now + 29));
  EXPECT_TRUE(detector.take_detour_turn(0, 0, now + 30));
}

}  // namespace
}  // namespace tickmarch::sim
