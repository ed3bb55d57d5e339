#include "tickmarch/server/hosting/room/pause_controller.h"

#include "tickmarch/tests/server/hosting/seated.h"

namespace tickmarch::server {
namespace {

using namespace std::chrono_literals;
using ::testing::ElementsAre;
using ::testing::IsEmpty;

struct PauseControllerTest : Seated {
  void drop(net::PlayerId player) {
    sit(player);
    pauses.on_dropped(player);
  }

  net::PlayerId defeated = 0;
  std::vector<std::string> changes;
  PauseController pauses{
      seats,
      policy,
      {[this](net::PlayerId player) { return player != defeated; },
       [this](net::PlayerId player) {
         changes.push_back((pauses.current() ? "pause " : "resume ") + std::to_string(player));
       }}};
};

TEST_F(PauseControllerTest, APlayersPauseIsCountedAndEndsByItself) {
  defeated = 3;
  EXPECT_EQ(error_of(pauses.request_pause(3, now)), "only those who are still playing may pause");
  EXPECT_EQ(error_of(pauses.request_resume(1)), "the match is not paused");
  EXPECT_TRUE(pauses.request_pause(1, now));
  EXPECT_EQ(error_of(pauses.request_pause(2, now)), "the match is paused");
  EXPECT_EQ(error_of(pauses.request_resume(2)), "only the one who paused may resume");
  pauses.update(now + policy.pause_time - 1ms);
  EXPECT_TRUE(pauses.current());
  pauses.update(now += policy.pause_time);

  EXPECT_TRUE(pauses.request_pause(1, now));
  EXPECT_TRUE(pauses.request_resume(1));
  EXPECT_EQ(error_of(pauses.request_pause(1, now)), "there are no pauses left");
  EXPECT_THAT(changes, ElementsAre("pause 1", "resume 0", "pause 1", "resume 1"));
}

TEST_F(PauseControllerTest, OnlyTheOperatorEndsTheOperatorsPause) {
  EXPECT_TRUE(pauses.request_pause(1, now));
  pauses.pause();
  EXPECT_FALSE(pauses.may_resume(1) || pauses.may_resume(0));
  pauses.on_left(1, 1);
  pauses.on_left(9, 0);
  pauses.update(now + 24h);
  EXPECT_TRUE(pauses.current());
  pauses.resume();
  EXPECT_FALSE(pauses.current());
}

TEST_F(PauseControllerTest, WaitsOnceForEachDroppedPlayerWhoStillPlays) {
  policy.on_drop = DropPolicy::Wait;
  defeated = 1;
  for (net::PlayerId player = 1; player <= 3; ++player) drop(player);
  pauses.update(now);
  pauses.on_arrived(1, 1);
  EXPECT_THAT(changes, ElementsAre("pause 2"));
  pauses.on_arrived(2, 2);
  pauses.update(now);
  EXPECT_TRUE(pauses.request_resume(2));
  pauses.update(now);
  EXPECT_THAT(changes, ElementsAre("pause 2", "resume 0", "pause 3", "resume 2"));
}

TEST_F(PauseControllerTest, ADropCostsNothingUnderAnotherPolicyOrIfItIsOverInTime) {
  drop(1);
  drop(2);
  pauses.update(now);
  policy.on_drop = DropPolicy::Wait;
  pauses.on_arrived(1, 1);
  seats.remove(2);
  pauses.on_left(2, 2);
  pauses.update(now);
  EXPECT_THAT(changes, IsEmpty());
}

TEST_F(PauseControllerTest, ASavedMatchWaitsForItsPlayersAndReportsThoseWhoMissIt) {
  defeated = 3;
  seats.fit({}, {{1, "Ada"}, {2, "Bo"}, {3, "Cy"}});
  sit(1);
  pauses.await_returns(now + 20s);
  EXPECT_THAT(pauses.update(now + 19s), IsEmpty());
  EXPECT_FALSE(pauses.may_resume(1));
  EXPECT_THAT(pauses.update(now + 20s), ElementsAre(2));
  EXPECT_THAT(pauses.update(now + 21s), IsEmpty());
  EXPECT_THAT(changes, ElementsAre("pause 0", "resume 0"));
}

}  // namespace
}  // namespace tickmarch::server
