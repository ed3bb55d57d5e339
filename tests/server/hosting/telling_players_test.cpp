// What players are told of each other, and how a lobby treats those who have just played.
#include <gmock/gmock.h>

#include "tickmarch/tests/server/hosting/hosted.h"

namespace tickmarch::server {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

struct Players : ::testing::Test, Hosted {
  // Ada and Bo play to a result, and Ada is ready in the next lobby.
  Guest& ada_is_back_first() {
    settings.plan.policy.rematch_time = 60s;
    settings.plan.policy.empty_seats = EmptySeats::Bots;
    host_skirmish();
    Guest& ada = join({.name = "Ada"});
    join({.name = "Bo"});
    start();
    ada.order({.kind = net::OrderKind::Surrender});
    pass(1s);
    Guest& back = join({.name = "Ada"}, {{ada.address.ip, 2001}});
    EXPECT_EQ(ask(back, {net::RequestKind::Ready}), "");
    pass(20s);
    EXPECT_EQ(back.lobby().phase, net::Phase::Lobby);
    EXPECT_THAT(back.lobby().awaited, ElementsAre("Bo"));
    return back;
  }
};

TEST_F(Players, ARematchWaitsForTheOthersOfTheLastMatch) {
  const Guest& ada = ada_is_back_first();
  Guest& bo = join({.name = "Bo"}, {{guests[1].address.ip, 2001}});
  EXPECT_THAT(ada.lobby().awaited, IsEmpty());
  ask(bo, {net::RequestKind::Ready});
  pass(7s);
  EXPECT_THAT(ada.client->match().players,
              ElementsAre(net::Player{"Ada", 1}, net::Player{"Bo", 2}));
}

TEST_F(Players, ARematchGoesOnWithBotsOnceItsTimeIsUp) {
  const Guest& ada = ada_is_back_first();
  EXPECT_NEAR(ada.lobby().remaining_ms, 58'500, 1000);
  pass(46s);
  EXPECT_EQ(ada.lobby().phase, net::Phase::Playing);
  EXPECT_THAT(ada.lobby().awaited, IsEmpty());
}

TEST_F(Players, FillingTheSeatsEndsTheWaitForARematch) {
  Guest& ada = ada_is_back_first();
  ask(ada, {net::RequestKind::AddBot});
  EXPECT_EQ(ada.lobby().phase, net::Phase::Countdown);
}

TEST_F(Players, TheOthersAreToldWhoSurrendersDropsComesBackOrLeaves) {
  settings.plan.policy.spectator_delay = 30s;
  host_skirmish(4);
  const Guest& ada = join({.name = "Ada"});
  Guest &bo = join({.name = "Bo"}), &cy = join({.name = "Cy"}), &nameless = join();
  const Guest& watcher = join({.spectate = true});
  start();
  bo.order({.kind = net::OrderKind::Surrender});
  pass(1s);
  EXPECT_TRUE(bo.lobby().seats[1].out);
  EXPECT_FALSE(bo.lobby().seats[0].out);
  nameless.plugged = false;
  pass(7s);
  nameless.plugged = true;
  pass(2s);
  cy.client->leave();
  pass(1s);
  EXPECT_THAT(ada.chat(), ElementsAre("Bo surrendered", "Player 4 lost the connection",
                                      "Player 4 is back", "Cy left"));
  EXPECT_THAT(watcher.chat(), IsEmpty());
  pass(31s);
  EXPECT_EQ(watcher.chat(), ada.chat());
}

TEST_F(Players, AClientRejoinsForAsLongAsItsSeatIsHeld) {
  host_skirmish();
  Guest& ada = join({.name = "Ada"});
  join({.name = "Bo"});
  start();
  ada.plugged = false;
  pass(58s);
  ada.plugged = true;
  pass(2s);
  EXPECT_EQ(ada.all(EventKind::Resumed).size(), 1);
  EXPECT_TRUE(ada.client->synced());
}

TEST_F(Players, OneWhoWasAwayAtTheEndGetsTheResultAndOneWhoHadItGetsItOnce) {
  settings.plan.policy.result_time = 60s;
  settings.finished_replays = std::make_shared<FinishedReplays>();
  host_skirmish();
  Guest &ada = join({.name = "Ada"}), &bo = join({.name = "Bo"});
  start();
  EXPECT_EQ(bo.lobby().replay, "");
  for (Guest* away : {&ada, &bo}) {
    away->plugged = false;
    pass(7s);
    if (away == &ada) bo.order({.kind = net::OrderKind::Surrender});
    pass(1s);
    away->plugged = true;
    pass(2s);
    ASSERT_EQ(away->all(EventKind::Resumed).size(), 1);
    ASSERT_EQ(away->all(EventKind::MatchEnded).size(), 1);
  }
  EXPECT_EQ(ada.all(EventKind::MatchEnded)[0].tick, bo.all(EventKind::MatchEnded)[0].tick);
  EXPECT_EQ(settings.finished_replays->find(ada.lobby().replay).value().file, status().replay);
  EXPECT_FALSE(settings.finished_replays->find(""));
}

TEST(ChangedTeams, UnreadyTheOthersWhoAskedToConfirmThem) {
  SeatTable seats({.players = 4});
  const MatchPolicy policy{.empty_seats = EmptySeats::Bots};
  LobbyController lobby(seats, policy);
  const auto ask = [&](net::PeerId peer, const net::Request& request) {
    EXPECT_TRUE(lobby.request(seats.members().at(peer), request, {}));
    return std::vector{seats.seat(1).ready, seats.seat(2).ready, seats.seat(3).ready};
  };
  for (net::PlayerId player = 1; player <= 3; ++player) {
    seats.add(player, {.seat = {player, player}, .confirms_teams = player < 3});
    ask(player, {net::RequestKind::Ready});
  }
  EXPECT_THAT(ask(1, {net::RequestKind::AddBot}), ElementsAre(true, true, true));
  EXPECT_THAT(ask(1, {net::RequestKind::SetTeam, 0, 1}), ElementsAre(true, true, true));
  EXPECT_THAT(lobby.update({})->announcements, ElementsAre());
  EXPECT_THAT(ask(1, {net::RequestKind::SetTeam, 4, 1}), ElementsAre(true, false, true));
  EXPECT_THAT(lobby.update({})->announcements,
              ElementsAre("the teams have changed, so say ready again"));
  EXPECT_THAT(ask(3, {net::RequestKind::SetTeam, 0, 2}), ElementsAre(false, false, true));
}

}  // namespace
}  // namespace tickmarch::server
