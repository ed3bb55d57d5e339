// Matches on a real worker pool, in virtual time, beside one whose mode does not return.
#include <gmock/gmock.h>

#include "tickmarch/server/game/match/map_cache.h"
#include "tickmarch/sim/base/thread_pool.h"
#include "tickmarch/tests/server/game/replay/recording.h"
#include "tickmarch/tests/server/hosting/hosted.h"

namespace tickmarch::server {
namespace {

enum class Callback : std::uint8_t { None, Start, Tick, Check, Destructor };

// Blocks a mode in one of its callbacks, for as long as the test likes.
struct Trap {
  void spring_in(Callback callback) {
    if (armed != callback) return;
    ++caught;
    armed.wait(callback);
    --caught;
  }
  void open() {
    armed = Callback::None;
    armed.notify_all();
    while (caught > 0) std::this_thread::yield();
  }

  std::atomic<Callback> armed = Callback::None;
  std::atomic<int> caught = 0;
};

struct Trapped : game::Mode {
  explicit Trapped(Trap& set) : trap(set) {}
  ~Trapped() override { trap.spring_in(Callback::Destructor); }
  void start(game::Game&) override { trap.spring_in(Callback::Start); }
  void tick(game::Game&) override { trap.spring_in(Callback::Tick); }
  Result<void> check(const game::Game&, const game::Order&) const override {
    trap.spring_in(Callback::Check);
    return {};
  }

  Trap& trap;
};

struct SideBySide : ::testing::Test, Hosted {
  SideBySide() {
    settings.threads = 1;
    settings.max_matches = 2;
    is_settled = [this] {
      return server->matches_away() <= std::max(0, trap.caught - WorkerPool::runaways());
    };
  }
  void TearDown() override {
    release_runaways();
    server.reset();
  }
  void release_runaways() {
    trap.open();
    while (WorkerPool::runaways() > 0) std::this_thread::yield();
  }

  RotationEntry trapped() {
    Scenario scenario = make_sandbox({.map_size = 64, .players = 2, .units = 3}).value();
    scenario.mode.make = [this] { return std::make_unique<Trapped>(trap); };
    return scenario_entry(scenario, live);
  }
  // The first match can be trapped, and the second cannot.
  std::pair<Guest&, Guest&> play_two() {
    settings.plan.rotation = {sandbox(), sandbox(), sandbox()};
    host(trapped(), 1);
    Guest& first = join();
    return {first, join()};
  }

  Trap trap;
};

TEST_F(SideBySide, ASlowTickDelaysOnlyItsOwnMatchAndLosesNothing) {
  const auto [slow, other] = play_two();
  trap.armed = Callback::Tick;
  pass(100ms);
  const net::Tick held_at = match(0).tick, other_before = match(1).tick;
  slow.order({.units = {0}, .to = start_of(slow, 1)});
  other.order({.kind = net::OrderKind::Stop, .units = {0}});
  ask(slow, {.kind = net::RequestKind::ChatToAll, .text = "hello"});
  const Guest& spectator = join({.spectate = true, .match = "1"});
  pass(5300ms);
  EXPECT_EQ(match(0).tick, held_at);
  EXPECT_EQ(match(1).tick, other_before + 6 * 20);
  EXPECT_EQ(other.all(EventKind::Accepted).size(), 1);
  EXPECT_TRUE(spectator.client->synced());
  EXPECT_EQ(spectator.all(EventKind::Joined).at(0).tick, held_at);
  EXPECT_THAT(slow.chat(), ::testing::ElementsAre("hello"));

  trap.open();
  pass(1s);
  EXPECT_EQ(slow.all(EventKind::Accepted).at(0).tick, held_at + 1);
  EXPECT_GT(spectator.client->tick(), held_at);
  EXPECT_EQ(status().totals.matches_failed, 0);
}

TEST_F(SideBySide, AMatchThatIsEndedDuringATickEndsAfterIt) {
  const auto [slow, other] = play_two();
  trap.armed = Callback::Tick;
  pass(100ms);
  const MatchStatus held = match(0);
  slow.order({.kind = net::OrderKind::Stop, .units = {0}});
  pass(100ms);
  ASSERT_TRUE(server->end("1"));
  trap.open();
  pass(1s);
  EXPECT_EQ(slow.all(EventKind::Rejected).at(0).text, "the match is over");
  EXPECT_EQ(slow.farewell(), "match ended");
  ASSERT_TRUE(server->wait_for_replays(10s));
  EXPECT_EQ(Replay::open(held.replay).value().last_tick(), held.tick + 1);
}

TEST_F(SideBySide, AnOrderThatAPauseOvertakesIsRefusedAndHoldsUpNoOther) {
  const auto [slow, other] = play_two();
  trap.armed = Callback::Tick;
  pass(100ms);
  slow.order({.kind = net::OrderKind::Stop, .units = {0}});
  pass(100ms);
  ASSERT_TRUE(server->pause("1"));
  trap.open();
  pass(1s);
  EXPECT_EQ(slow.all(EventKind::Rejected).at(0).text, "the match is paused");
  ASSERT_TRUE(server->resume("1"));
  slow.order({.kind = net::OrderKind::Stop, .units = {0}});
  pass(1s);
  EXPECT_EQ(slow.all(EventKind::Accepted).size(), 1);
}

TEST(SharedMaps, ALobbyPreparesItsMapAheadAndAStoppedServerPreparesNoMore) {
  Hosted hosted;
  hosted.settings.plan.mode = "skirmish";
  hosted.settings.plan.lobby = true;
  RotationEntry entry = hosted.skirmish();
  std::shared_ptr<MapCache> maps;
  // The match is given no map to prepare, so only the lobby can have put it in the cache.
  entry.make_source = [&maps, make = entry.make_source](Lineup lineup) {
    maps = std::exchange(lineup.maps, nullptr);
    return make(lineup);
  };
  hosted.host(entry);
  hosted.join();
  hosted.join();
  hosted.start();
  ASSERT_NE(maps, nullptr);
  hosted.server->stop();
  sim::ThreadPool threads(1);
  EXPECT_TRUE(maps->get(*entry.setup, threads));
  EXPECT_FALSE(maps->get(*hosted.sandbox().setup, threads));
}

struct StuckIn : SideBySide, ::testing::WithParamInterface<Callback> {};

TEST_P(StuckIn, ItsClientsAreToldItsReplayIsFinishedAndTheOthersGoOn) {
  const auto [stuck, other] = play_two();
  trap.armed = GetParam();
  stuck.order({.kind = net::OrderKind::Stop, .units = {0}});
  pass(100ms);
  const MatchStatus held = match(0);
  const net::Tick other_before = match(1).tick;
  pass(9s);
  EXPECT_EQ(stuck.farewell(), "still there");
  pass(3s);
  EXPECT_EQ(stuck.farewell(), "the match stopped responding on the server");
  EXPECT_EQ(stuck.all(EventKind::MatchEnded).at(0).text, R"({"reason": "error"})");
  EXPECT_EQ(status().totals.matches_stuck, 1);
  EXPECT_NEAR(match(0).tick, other_before + 12 * 20, 1);
  EXPECT_EQ(join().lobby().match, "3");

  // If it returns after all, that changes nothing.
  release_runaways();
  ASSERT_TRUE(server->wait_for_replays(10s));
  const Replay replay = Replay::open(held.replay).value();
  EXPECT_EQ(replay.last_tick(), held.tick);
  EXPECT_EQ(replay.summarise().end.value().reason, "error");
  EXPECT_THAT(replay.summarise().damage, ::testing::IsEmpty());
}

INSTANTIATE_TEST_SUITE_P(AMode, StuckIn, ::testing::Values(Callback::Tick, Callback::Check));

TEST_F(SideBySide, AModeThatNeverStartsIsGivenUp) {
  settings.plan.lobby = true;
  settings.plan.policy = {.countdown = 0s, .tick_timeout = 1s};
  host(trapped(), 2);
  trap.armed = Callback::Start;
  const Guest& guest = join();
  join();
  start();
  for (int second = 0; second < 600 && guest.farewell() == "still there"; ++second) pass(1s);
  EXPECT_EQ(guest.farewell(), "the match stopped responding on the server");
}

TEST_F(SideBySide, AStuckModeDoesNotKeepTheServerFromStopping) {
  for (const Callback callback : {Callback::Tick, Callback::Destructor}) {
    settings.plan.rotation.clear();
    guests.clear();
    host(trapped(), 1);
    const Guest& guest = join();
    trap.armed = callback;
    pass(100ms);
    server->stop();
    pass(4s);
    EXPECT_TRUE(server->stopped());
    EXPECT_EQ(guest.events.back().cause, net::Cause::ServerClosed);
    EXPECT_EQ(last_replay().summarise().end.value().reason, "stopped");
    release_runaways();
  }
}

TEST_F(SideBySide, AServerWithTooManyStuckMatchesDrains) {
  settings.plan.policy.tick_timeout = 1s;
  settings.max_matches = 1;
  host(trapped(), 1);
  for (int stuck = 0; stuck < kMaxStuckMatches; ++stuck) {
    EXPECT_FALSE(status().draining);
    trap.armed = Callback::Tick;
    join();
    while (std::cmp_equal(status().totals.matches_stuck, stuck)) pass(1s);
    pass(1s);
  }
  EXPECT_TRUE(server->stopped());
}

TEST_F(SideBySide, AShortageRefusesJoinersOnlyWhileItLasts) {
  std::atomic<bool> is_short = false;
  host({"plain",
        [&, make = sandbox().make_source](const Lineup& lineup) {
          if (is_short) throw std::bad_alloc();
          return make(lineup);
        }},
       1);
  is_short = true;
  const Guest& first = join();
  EXPECT_EQ(join().farewell(), "the server cannot start a match");
  is_short = false;
  EXPECT_TRUE(join().client->synced());
  EXPECT_EQ(first.farewell(), "still there");
}

TEST_F(SideBySide, MatchesOnThePoolPlayAsTheyDoAlone) {
  settings.threads = 3;
  settings.matches = settings.max_matches = 4;
  host(scenario_entry(*golden_scenario(), live), 1);
  for (int match = 0; match < 4; ++match) join();
  pass(13s);
  ASSERT_TRUE(server->wait_for_replays(10s));
  std::vector<std::uint64_t> hashes;
  for (const auto& entry : std::filesystem::directory_iterator(folder.path())) {
    hashes.push_back(Replay::open(entry.path()).value().summarise().hash.value());
  }
  EXPECT_EQ(hashes, std::vector(4, golden_recording().hash));
}

}  // namespace
}  // namespace tickmarch::server
