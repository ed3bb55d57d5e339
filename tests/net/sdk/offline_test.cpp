// An ordinary client, in a match of its own process.
#include <gmock/gmock.h>

#include <algorithm>
#include <functional>

#include "tickmarch/net/client.h"
#include "tickmarch/server/match.h"
#include "tickmarch/server/offline_c.h"
#include "tickmarch/tests/support/files.h"

namespace tickmarch::testing {
namespace {

using net::EventKind;
using ::testing::HasSubstr;

struct OfflinePlayer {
  explicit OfflinePlayer(local::Match& match, net::ClientOptions options = {.name = "Ada"}) {
    const TickmarchServeOptions serving{sizeof serving, 10};
    TickmarchLocalServer* server = tickmarch_match_serve(match.handle(), &serving);
    if (server == nullptr) throw std::runtime_error(tickmarch_match_error());
    client = net::UdpClient::connect_local(server, std::move(options)).value();
    tickmarch_local_server_close(server);
  }

  void play_until(const std::function<bool()>& done) {
    for (int polls = 0; !done(); ++polls) {
      if (polls == 20'000) throw std::runtime_error("it never happened");
      client->poll(std::chrono::milliseconds(2));
    }
  }
  // Skips all other events.
  net::Event next(EventKind kind) {
    net::Event event;
    play_until([&] {
      while (client->next_event(event)) {
        if (event.kind == kind) return true;
      }
      return false;
    });
    return event;
  }
  std::vector<net::Unit> units() const {
    std::vector<net::Unit> found;
    client->units_at(client->tick(), found);
    return found;
  }

  std::unique_ptr<net::UdpClient> client;
};

struct Offline : ::testing::Test {
  local::Plan plan{{.mode = "skirmish", .map_size = 96}};
  local::Match match{plan, 1};
  ScratchFolder folder;
};

TEST_F(Offline, AClientPlaysASkirmishAgainstABotToItsResult) {
  const std::string replay = folder.path() / "offline.tmr";
  match.set_bot(1, TICKMARCH_BOT_EASY);
  match.record(replay);
  OfflinePlayer ada(match, {.name = "Ada", .match = "ours", .password = "for the real server"});
  net::Client& client = *ada.client;
  ada.next(EventKind::Synced);
  EXPECT_EQ(client.seat().player, 2);
  EXPECT_EQ(client.lobby().seats.at(0).occupant, net::Occupant::Bot);
  EXPECT_EQ(match.player(1).bot, TICKMARCH_BOT_EASY);
  EXPECT_EQ(client.player_fields(2)[0], match.player(2).fields[0]);
  EXPECT_TRUE(client.player_fields(1).empty());
  EXPECT_EQ(std::ranges::count(ada.units(), 1, &net::Unit::player), 0) << "the fog hides them";

  const std::int32_t bots_gold = match.player(1).fields[0];
  ada.play_until([&] { return match.player(1).fields[0] != bots_gold; });

  client.order({.units = {123'456}}).value();
  EXPECT_THAT(ada.next(EventKind::Rejected).text, HasSubstr("123456"));
  ASSERT_TRUE(client.request({.kind = net::RequestKind::ChatToAll, .text = "gg"}));
  EXPECT_EQ(ada.next(EventKind::Chat).text, "gg");
  client.order({.kind = net::OrderKind::Surrender}).value();
  EXPECT_EQ(ada.next(EventKind::Accepted).order, 1);
  EXPECT_THAT(ada.next(EventKind::MatchEnded).text, HasSubstr(R"("winners": [1])"));
  EXPECT_EQ(match.status().winners, 1U << 1);

  match.stop_recording();
  EXPECT_EQ(local::Match::load({.path = replay.c_str()}).hash(), match.hash());
}

TEST_F(Offline, APauseIsFreeAndTheMatchCanBeSavedButNotChangedMeanwhile) {
  match.set_bot(2);
  std::optional<OfflinePlayer> ada(match);
  ada->next(EventKind::Synced);
  const int pauses = ada->client->lobby().seats.at(0).pauses_left;
  ASSERT_TRUE(ada->client->request({net::RequestKind::Pause}));
  ada->play_until([&] { return ada->client->lobby().phase == net::Phase::Paused; });
  EXPECT_EQ(ada->client->lobby().remaining_ms, 0);
  EXPECT_EQ(ada->client->lobby().seats.at(0).pauses_left, pauses);
  EXPECT_THROW(match.step(), local::Error);
  EXPECT_THROW(match.reset(2), local::Error);
  EXPECT_THROW(match.set_bot(1), local::Error);
  EXPECT_THROW(match.order(1, {.kind = TICKMARCH_SURRENDER}), local::Error);

  const std::vector<std::uint8_t> saved = match.save().bytes();
  local::Match loaded = local::Match::load({.bytes = saved.data(), .byte_count = saved.size()});
  const std::uint32_t saved_tick = match.status().tick;
  OfflinePlayer bo(loaded, {.name = "Bo"});
  EXPECT_EQ(bo.next(EventKind::Joined).tick, saved_tick);
  EXPECT_EQ(bo.client->seat().player, 1);
  bo.play_until([&] { return bo.client->tick() > saved_tick + 20; });

  ada.reset();
  match.step(loaded.status().tick - saved_tick);
  EXPECT_EQ(match.hash(), loaded.hash());
}

TEST_F(Offline, ClientsShareAMatchAndOutliveItsHandle) {
  std::optional<local::Match> shared(std::in_place, plan, 1);
  OfflinePlayer ada(*shared), bo(*shared), third(*shared), watcher(*shared, {.spectate = true});
  shared.reset();
  for (OfflinePlayer* player : {&ada, &bo, &watcher}) player->next(EventKind::Synced);
  EXPECT_EQ(bo.client->seat().player, 2);
  EXPECT_EQ(third.next(EventKind::Left).text, "the match is full");
  EXPECT_GT(watcher.units().size(), ada.units().size());
}

TEST_F(Offline, AServerThatIsKeptTakesClientsAgainAfterTheLastHasLeft) {
  match.order(1, {.kind = TICKMARCH_STOP});
  match.step();
  ASSERT_EQ(match.status().order_count, 1U);
  const TickmarchServeOptions serving{sizeof serving, 10};
  TickmarchLocalServer* kept = tickmarch_match_serve(match.handle(), &serving);
  EXPECT_EQ(match.status().order_count, 0U);

  for (int visit = 0; visit < 3; ++visit) {
    const std::uint32_t before = match.status().tick;
    OfflinePlayer ada(match);
    ada.next(EventKind::Synced);
    ada.play_until([&] { return match.status().tick > before + 3; });
  }
  tickmarch_local_server_close(kept);
  EXPECT_EQ(match.step(), 1U);
}

TEST_F(Offline, WhatCannotBeServedIsRefusedWithTheCause) {
  const TickmarchServeOptions too_fast{sizeof too_fast, 101};
  EXPECT_EQ(tickmarch_match_serve(match.handle(), &too_fast), nullptr);
  EXPECT_STREQ(tickmarch_match_error(), "the speed is from 1 to 100");
  match.order(1, {.kind = TICKMARCH_SURRENDER});
  EXPECT_EQ(tickmarch_match_serve(match.handle(), nullptr), nullptr);
  EXPECT_THAT(tickmarch_match_error(), HasSubstr("orders are waiting"));
  match.step(100);
  EXPECT_EQ(tickmarch_match_serve(match.handle(), nullptr), nullptr);
  EXPECT_STREQ(tickmarch_match_error(), "the match is over");
  EXPECT_EQ(tickmarch_match_serve(nullptr, nullptr), nullptr);
  EXPECT_EQ(tickmarch_connect_local(nullptr, nullptr), nullptr);
  EXPECT_STREQ(tickmarch_error(), "the local server is null");
}

#if HAS_LUA
TEST_F(Offline, AScriptsEffectsArriveAndItsErrorReachesTheGame) {
  const std::string script = folder.write("mode.lua", R"(
    local mode = { effects = { "bolt" } }
    function mode.tick()
      game.show { kind = "bolt", from = { x = 7, y = 2 } }
      if not game.playing(1) then error("broken") end
    end
    return mode)");
  local::Match scripted(
      local::Plan(
          {.player_count = 3, .mode = script.c_str(), .map_size = 64, .fog = TICKMARCH_FOG_OFF}),
      1);
  OfflinePlayer ada(scripted);
  std::vector<net::Effect> effects;
  ada.play_until([&] { return ada.client->take_effects(effects), !effects.empty(); });
  EXPECT_EQ(effects[0].x, 7);
  ada.client->order({.kind = net::OrderKind::Surrender}).value();
  EXPECT_EQ(ada.next(EventKind::Left).text, "the match failed on the server");
  EXPECT_EQ(tickmarch_match_save(scripted.handle()), nullptr);
  EXPECT_THAT(tickmarch_match_error(), HasSubstr("mode.lua:5: broken"));
}
#endif

}  // namespace
}  // namespace tickmarch::testing
