// Servers that crash, are suspended or save, and the clients that the next server gets back.
#include <gmock/gmock.h>

#include <fstream>

#include "hosted.h"

namespace tickmarch::server {
namespace {

namespace fs = std::filesystem;
using ::testing::HasSubstr;
using ::testing::SizeIs;

struct Restart : Hosted, ::testing::Test {
  Restart() {
    settings.host.private_key = net::random_key();
    settings.host.password = "sesame";
  }

  Guest& seat(const std::string& name, bool spectate = false) {
    return join({.name = name, .spectate = spectate, .password = "sesame"});
  }
  fs::path save() {
    const std::shared_future<SaveOutcome> outcome = server->save("").value().at(0).outcome.value();
    pass(100ms);
    return outcome.get().value();
  }
  fs::path suspend() {
    const fs::path file = status().replay;
    EXPECT_TRUE(server->suspend());
    pass(3s);
    EXPECT_TRUE(server->stopped());
    EXPECT_TRUE(server->wait_for_replays(10s));
    return file;
  }
  // The old server, if it is still there, says nothing more.
  void resume(const fs::path& file) {
    server.reset();
    wire.clear();
    settings.matches = 1;
    settings.plan.lobby = false;
    settings.plan.rotation.clear();
    host(resumed_entry(file, {}, live));
  }
  static void march(Guest& guest, int mark) {
    const std::vector<net::Unit> units = guest.units();
    const auto own = std::ranges::find_if(units, [&](const net::Unit& unit) {
      return unit.player == guest.client->seat().player &&
             guest.client->match().unit_types[unit.type].size == 0;
    });
    guest.order({.units = {own->id}, .to = {20 * kCell + mark, 20 * kCell}});
  }
  static bool is_back(const Guest& guest) {
    return !guest.all(EventKind::Resumed).empty() && guest.client->synced();
  }
};

TEST_F(Restart, ASuspendedSkirmishGetsItsPlayersAndSpectatorsBackWithNoPause) {
  settings.plan.policy.empty_seats = EmptySeats::Bots;
  host_skirmish();
  Guest& ada = join({.name = "Ada", .match = "ours", .password = "sesame"});
  Guest& bo = join({.name = "Bo", .match = "ours", .password = "sesame"});
  const Guest& cy = seat("Cy", true);
  start();
  const std::size_t seen = ada.units().size();
  const fs::path file = suspend();
  EXPECT_EQ(ada.client->state(), net::ClientState::Reconnecting);
  EXPECT_THAT(ada.all(EventKind::MatchEnded), SizeIs(0));
  ada.order({.kind = net::OrderKind::Surrender, .units = {12345}});
  march(ada, 0);
  bo.plugged = false;

  resume(file);
  pass(2s);
  EXPECT_FALSE(is_back(ada)) << "it waits for Bo, so that no pause rejects its orders";
  bo.plugged = true;
  pass(1s);
  EXPECT_TRUE(is_back(ada) && is_back(bo) && is_back(cy));
  EXPECT_EQ(bo.client->seat().player, 2);
  EXPECT_EQ(cy.client->seat().player, 0);
  EXPECT_EQ(ada.lobby().phase, net::Phase::Playing);
  EXPECT_EQ(ada.lobby().match, "ours");
  EXPECT_EQ(ada.units().size(), seen);
  EXPECT_THAT(ada.all(EventKind::Rejected), SizeIs(1));
  EXPECT_THAT(ada.all(EventKind::Accepted), SizeIs(1));
}

TEST_F(Restart, NoOrderIsDoubledOrLeftWithoutAVerdictThroughTwoRestarts) {
  host_sandbox();
  Guest& ada = seat("Ada");
  march(ada, 0);
  pass(500ms);
  for (int round = 1; round <= 2; ++round) {
    port.plugged = false;
    march(ada, 1);  // applied and saved, but its verdict is lost
    pass(200ms);
    const fs::path file = save();
    march(ada, 2);  // applied, and lost with the crash
    pass(200ms);
    resume(file);
    port.plugged = true;
    march(ada, 3);
    pass(7s);
    ASSERT_THAT(ada.all(EventKind::Accepted), SizeIs(1 + 3 * round));
    EXPECT_EQ(status().totals.orders_accepted, 2);
  }
  EXPECT_THAT(ada.all(EventKind::Rejected), SizeIs(0));
}

TEST_F(Restart, ANameFromTheReplayTakesNoSeatFromItsHolder) {
  host_sandbox();
  Guest& ada = seat("Ada");
  Guest& bo = seat("Bo");
  const fs::path file = save();
  bo.plugged = false;
  resume(file);
  const Guest& quick = seat("Ada");
  const Guest& patient = seat("Bo");
  pass(8s);
  EXPECT_TRUE(is_back(ada));
  EXPECT_EQ(quick.farewell(), "the match is full");
  EXPECT_EQ(patient.client->seat().player, 2);

  bo.plugged = true;
  pass(2s);
  EXPECT_TRUE(is_back(bo));
  EXPECT_EQ(bo.client->seat().player, 2);
  EXPECT_EQ(patient.events.back().cause, net::Cause::Replaced);
}

TEST_F(Restart, ThoseWhoWereKickedAreBannedOrComeTooLateStayOut) {
  settings.host.grace = 20s;
  settings.plan.seating.spectators = 8;
  host_sandbox();
  seat("Ada");
  Guest& kicked = seat("Bo");
  Guest& banned = seat("Cy", true);
  Guest& late = seat("Di", true);
  const std::string late_ticket = late.client->ticket();
  kicked.plugged = late.plugged = false;
  ASSERT_TRUE(server->kick(match().clients.at(1).id));
  resume(suspend());
  server->set_bans(BanList::parse("198.51.100.3", "").value());
  kicked.plugged = true;
  pass(6s);
  EXPECT_EQ(kicked.events.back().cause, net::Cause::SeatLost);
  EXPECT_EQ(banned.events.back().cause, net::Cause::Banned);
  pass(22s);
  EXPECT_EQ(join({.ticket = late_ticket}).events.back().cause, net::Cause::SeatLost);
}

TEST_F(Restart, ATokenHolderKeepsItsNameAndItsClientId) {
  settings.host.require_token = true;
  host_sandbox();
  const Guest& ada = join({.token = net::make_token({.servers = {kServerAddress},
                                                     .client_id = 42,
                                                     .created_unix_s = now.unix_s,
                                                     .claims = {.seat = {2}, .name = "Ada"}},
                                                    *settings.host.private_key)
                                        .value()});
  resume(suspend());
  pass(1s);
  EXPECT_TRUE(is_back(ada));
  const ClientStatus client = match().clients.at(0);
  EXPECT_EQ(client.name, "Ada");
  EXPECT_EQ(client.seat.player, 2);
  EXPECT_EQ(client.client_id, 42);
}

TEST_F(Restart, NobodyWaitsForClientsThatCannotComeBack) {
  host_sandbox();
  const Guest& ada = seat("Ada");
  const fs::path saved = save(), replay = status().replay;
  server->stop();
  pass(1s);
  EXPECT_EQ(ada.farewell(), "server closed");
  ASSERT_TRUE(server->wait_for_replays(10s));
  resume(replay);
  EXPECT_EQ(seat("Ada").client->seat().player, 1);

  settings.host.private_key.reset();
  resume(saved);
  EXPECT_EQ(seat("Ada").client->seat().player, 1);
  EXPECT_THAT(server->suspend().error(), HasSubstr("--key-file"));
}

TEST_F(Restart, ASaveIsMadeDuringAPauseAndIsSparedByPruning) {
  host_sandbox();
  EXPECT_EQ(server->save("").error(), "no match is being played");
  join({.match = "../ours", .password = "sesame"});
  ASSERT_TRUE(server->pause(""));
  pass(200ms);
  const net::Tick tick = match().tick;
  const fs::path file = save();
  EXPECT_EQ(file,
            folder.path() / "saves" /
                (fs::path(status().replay).stem().string() + "-" + std::to_string(tick) + ".tmr"));
  EXPECT_EQ(prune_replays(folder.path(), {.count = 1}), 0);
  resume(file);
  EXPECT_EQ(match().tick, tick);
}

TEST_F(Restart, SavesThatComeTooFastOrCannotBeWrittenAreRefusedAndTheMatchGoesOn) {
  host_sandbox();
  seat("Ada");
  const auto ask = [&] { return server->save("1").value().at(0).outcome; };
  std::ofstream(folder.path() / "saves") << "in the way";
  const std::shared_future<SaveOutcome> blocked = ask().value();
  EXPECT_EQ(ask().error(), "its last save is still being written");
  pass(100ms);
  EXPECT_THAT(blocked.get().error(), HasSubstr("saves"));
  fs::remove(folder.path() / "saves");
  save();
  save();
  EXPECT_THAT(ask().error(), HasSubstr("too many saves"));
  EXPECT_EQ(match().phase, net::Phase::Playing);

  pass(2s);
  const std::shared_future<SaveOutcome> last = ask().value();
  ASSERT_TRUE(server->end("1"));
  EXPECT_EQ(last.get().error(), "the match has ended");
}

}  // namespace
}  // namespace tickmarch::server
