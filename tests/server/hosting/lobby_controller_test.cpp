#include "tickmarch/server/hosting/room/lobby_controller.h"

#include "tickmarch/tests/server/hosting/seated.h"

namespace tickmarch::server {
namespace {

using namespace std::chrono_literals;
using ::testing::ElementsAre;
using ::testing::IsEmpty;

struct LobbyControllerTest : Seated {
  using Kind = net::RequestKind;

  std::string ask(Member& member, const net::Request& request) {
    return error_of(lobby.request(member, request, now));
  }
  LobbyController::Update after(net::Duration time) { return lobby.update(now += time).value(); }

  LobbyController lobby{seats, policy};
};

TEST_F(LobbyControllerTest, CountsDownOnceAllAreReadyAndThenRemovesTheEmptySeats) {
  Member &first = sit(1), &third = sit(3);
  ask(first, {Kind::Ready});
  EXPECT_FALSE(after(1s).changed);
  ask(third, {Kind::Ready});
  EXPECT_TRUE(after(1s).changed);
  EXPECT_EQ(lobby.countdown_ends(), now + policy.countdown);

  const LobbyController::Update counting = after(policy.countdown - 1ms);
  EXPECT_FALSE(counting.changed || counting.starts);
  EXPECT_TRUE(after(1ms).starts);
  EXPECT_EQ(seats.size(), 2);
  EXPECT_EQ(third.seat, (net::Seat{2, 3}));
}

TEST_F(LobbyControllerTest, AChangeRestartsTheCountdownAndARefusalDoesNot) {
  Member &first = sit(1), &second = sit(2);
  ask(first, {Kind::Ready});
  ask(second, {Kind::Ready});
  after(0s);
  const std::optional<net::Time> ends = lobby.countdown_ends();
  EXPECT_EQ(ask(second, {Kind::TakeSeat, 1}), "seat 1 is taken");
  after(1s);
  EXPECT_EQ(lobby.countdown_ends(), ends);

  EXPECT_EQ(ask(second, {Kind::AddBot}), "");
  after(1s);
  EXPECT_EQ(lobby.countdown_ends(), now + policy.countdown);
  seats.seat(1).connected = false;
  EXPECT_TRUE(after(1s).changed);
  EXPECT_FALSE(lobby.countdown_ends());
}

TEST_F(LobbyControllerTest, AnnouncesAnObstacleOnce) {
  ask(sit(1), {Kind::Ready});
  EXPECT_THAT(after(0s).announcements, ElementsAre("waiting for a second team"));
  EXPECT_THAT(after(1s).announcements, IsEmpty());
  policy.empty_seats = EmptySeats::Wait;
  EXPECT_THAT(after(1s).announcements, ElementsAre("waiting until every seat is taken"));
}

TEST_F(LobbyControllerTest, ItsTimeRunsOnlyWhileItHasAPlayer) {
  policy.lobby_time = 10s;
  sit(1);
  after(0s);
  seats.remove(1);
  after(9s);
  sit(2);
  after(1h);
  EXPECT_TRUE(lobby.update(now + 9s));
  EXPECT_EQ(lobby.update(now + 10s).error(), "the lobby's time is up, and there is no second team");
}

TEST_F(LobbyControllerTest, OutOfTimeItRestoresAllTeamsButThoseThatTokensFix) {
  policy.lobby_time = 10s;
  Member &first = sit(1), &second = sit(2);
  ask(first, {Kind::SetTeam, 0, 7});
  ask(second, {Kind::SetTeam, 0, 7});
  second.claimed.team = 7;
  after(0s);
  EXPECT_TRUE(after(10s).changed);
  EXPECT_EQ(std::pair(+first.seat.team, +second.seat.team), std::pair(1, 7));
  lobby.on_player_left(now);
  EXPECT_EQ(lobby.countdown_ends(), now + policy.countdown);
}

}  // namespace
}  // namespace tickmarch::server
