// Whole matches between a server and real clients, in virtual time and with no sockets.
#include <gmock/gmock.h>

#include "tickmarch/server/hosting/base/tick_clock.h"
#include "tickmarch/server/hosting/service.h"
#include "tickmarch/tests/server/game/replay/recording.h"
#include "tickmarch/tests/server/hosting/hosted.h"

namespace tickmarch::server {
namespace {

using ::testing::HasSubstr;

struct Hosting : ::testing::Test, Hosted {};

TEST_F(Hosting, TheMatchBeginsWithItsFirstPlayerAndKeepsTime) {
  host_sandbox();
  const Guest& spectator = join({.spectate = true});
  pass(2s);
  EXPECT_TRUE(spectator.client->synced());
  EXPECT_EQ(status().phase, ServerStatus::Phase::Waiting);
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));

  EXPECT_EQ(join().client->seat().player, 1);
  EXPECT_EQ(join().client->seat().player, 2);
  EXPECT_EQ(join().farewell(), "the match is full");
  const net::Tick before = match().tick;
  pass(10s);
  EXPECT_EQ(match().tick, before + 200);
  EXPECT_EQ(status().totals.late_ticks, 0);
  EXPECT_LT(status().late_ms.max, 10);
  EXPECT_NEAR(spectator.client->tick(), match().tick, 2);
}

TEST_F(Hosting, AfterAStallOnlyAFewTicksAreMadeUp) {
  host_sandbox();
  const Guest& guest = join();
  const net::Tick before = match().tick;
  now.steady += 5s;
  pass(1s);
  EXPECT_NEAR(match().tick, before + 20 + TickClock::kMaxBacklogTicks, 1);
  EXPECT_NEAR(static_cast<int>(status().totals.ticks_given_up), 95, 1);
  EXPECT_NEAR(status().late_ms.max, 5000, 50);
  EXPECT_EQ(guest.farewell(), "still there");
}

TEST_F(Hosting, BadOrdersGetAReasonAndOnlyGoodOnesAreLogged) {
  host_sandbox();
  Guest &player = join({.name = "Ada"}), &spectator = join({.spectate = true});
  const net::Point near{start_of(player, 0).x + 3 * kCell, start_of(player, 0).y};
  player.order({.units = {0, 3}, .to = near});
  player.order({.units = {6}, .to = near});
  player.order({.units = {0}, .to = {64 * kCell, 0}});
  player.order({.kind = static_cast<net::OrderKind>(256), .units = {0}});
  player.order({.units = {0}, .to = near});
  spectator.order({.units = {0}, .to = near});
  pass(3s);

  const std::vector<net::Event> rejected = player.all(EventKind::Rejected);
  ASSERT_EQ(rejected.size(), 4);
  EXPECT_EQ(rejected[0].text, "unit 3 belongs to player 2");
  EXPECT_THAT(rejected[1].text, HasSubstr("unit 6"));
  EXPECT_THAT(rejected[2].text, HasSubstr("outside the map"));
  EXPECT_EQ(rejected[3].text, "there is no order of kind 256");
  EXPECT_EQ(spectator.all(EventKind::Rejected).at(0).text, "spectators cannot give orders");
  EXPECT_EQ(player.all(EventKind::Notice).at(0).units, std::vector<net::UnitId>{0});
  EXPECT_NEAR(start_of(spectator, 0).x, near.x, kCell / 2.0);

  server->stop();
  pass(1s);
  EXPECT_TRUE(server->stopped());
  EXPECT_EQ(player.events.back().cause, net::Cause::ServerClosed);
  const Replay replay = last_replay();
  EXPECT_EQ(replay.summarise().orders, 1);
  EXPECT_EQ(replay.summarise().end->reason, "stopped");
  EXPECT_EQ(replay.summarise().players.at(0).name, "Ada");
  const net::Tick applied = player.all(EventKind::Accepted).at(0).tick;
  EXPECT_TRUE(replay.read(replay.stretches()[applied / 20]).value().inputs.contains(applied));
}

TEST_F(Hosting, WaypointsPastAFullQueueAreRejected) {
  host_sandbox();
  Guest& player = join();
  for (int i = 0; i < 100; ++i) player.order({.queued = i > 0, .units = {0}, .to = {i, 0}});
  pass(1s);
  EXPECT_EQ(player.all(EventKind::Accepted).size(), sim::kMaxQueuedOrders + 1);
  ASSERT_EQ(player.all(EventKind::Rejected).size(), 99 - sim::kMaxQueuedOrders);
  EXPECT_EQ(player.all(EventKind::Rejected).back().text, "a unit already has 64 queued orders");
}

TEST_F(Hosting, AScenarioPlaysOutAndAFreshMatchFollows) {
  settings.matches = 2;
  host(scenario_entry(*golden_scenario(), live));
  const Guest& first = join();
  pass(13s);
  EXPECT_EQ(first.farewell(), "match ended");
  EXPECT_EQ(first.all(EventKind::TerrainChanged).size(), 2);
  EXPECT_EQ(last_replay().summarise().hash, golden_recording().hash);

  Guest& second = join();
  EXPECT_EQ(second.client->seat().player, 1);
  EXPECT_LT(match().tick, 10);
  second.client->leave();
  pass(13s);
  EXPECT_EQ(last_replay().summarise().hash, golden_recording().hash);
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 2);
  EXPECT_TRUE(server->stopped());
}

TEST_F(Hosting, ASilentPlayerKeepsTheSeatForTheGraceTime) {
  settings.host.timeout = 2s;
  settings.host.grace = 10s;
  host_sandbox();
  Guest& first = join();
  first.plugged = false;
  pass(4s);
  EXPECT_FALSE(match().clients.at(0).connected);
  Guest& second = join();
  EXPECT_EQ(second.client->seat().player, 2);
  first.plugged = true;
  pass(3s);
  EXPECT_TRUE(match().clients.at(0).connected);

  first.plugged = second.plugged = false;
  pass(13s);
  EXPECT_EQ(status().phase, ServerStatus::Phase::Waiting);
  EXPECT_EQ(last_replay().summarise().end->reason, "abandoned");
}

TEST_F(Hosting, ATokenNamesTheSeatAndCanBeBanned) {
  settings.host.private_key = net::random_key();
  settings.host.require_token = true;
  host_sandbox();
  const auto token = [&] {
    return net::make_token({.servers = {kServerAddress},
                            .client_id = 7,
                            .created_unix_s = now.unix_s,
                            .claims = {{2, 5}, false, "Ada"}},
                           *settings.host.private_key)
        .value();
  };
  EXPECT_EQ(join().events.back().cause, net::Cause::TokenRequired);
  const Guest& holder = join({.name = "forged", .token = token()});
  EXPECT_EQ(holder.client->seat(), (net::Seat{2, 5}));
  EXPECT_EQ(match().clients.at(0).name, "Ada");

  server->set_bans(BanList::parse("client 7", "bans").value());
  pass(1s);
  EXPECT_EQ(holder.events.back().cause, net::Cause::Banned);
  EXPECT_EQ(join({.token = token()}).events.back().cause, net::Cause::Banned);
}

TEST_F(Hosting, APublicAddressThatNoTokenCanNameIsRefused) {
  for (const char* address : {"127.0.0.1:0", "0.0.0.0:5", ":5"}) {
    const auto service = Service::open({.listen = "127.0.0.1:0", .public_addresses = {address}});
    ASSERT_FALSE(service) << address;
    EXPECT_THAT(service.error(), HasSubstr("that players can reach"));
  }
}

TEST_F(Hosting, AResumedMatchGivesPlayersTheirSeatsBack) {
  host(resumed_entry(folder.write("old.tmr", golden_recording().bytes), 200, live));
  EXPECT_EQ(match().tick, 200);
  EXPECT_EQ(join({.name = "Bo"}).client->seat().player, 2);
  EXPECT_EQ(match().tick, 200);
  EXPECT_EQ(join({.name = "Ada"}).client->seat().player, 1);
  pass(3s);
  EXPECT_EQ(last_replay().summarise().hash, golden_recording().hash);
}

TEST_F(Hosting, AReplayStreamsToOrdinaryClients) {
  host(replay_entry(folder.write("old.tmr", golden_recording().bytes), 100), 0);
  const Guest& guest = join();
  EXPECT_EQ(guest.client->seat().player, 0);
  EXPECT_EQ(guest.client->terrain()[40 * 64 + 40] & maps::kBuiltOn, maps::kBuiltOn);
  pass(3s);
  EXPECT_EQ(guest.all(EventKind::TerrainChanged).size(), 1);
  const Moment& truth = golden_recording().moments.at(guest.client->tick());
  for (net::UnitId unit = 0; unit < 7; ++unit) {
    EXPECT_NEAR(start_of(guest, unit).x, truth.places[unit].at.x, kCell / 2.0);
  }
  pass(5s);
  EXPECT_EQ(guest.farewell(), "match ended");
}

}  // namespace
}  // namespace tickmarch::server
