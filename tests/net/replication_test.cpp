#include <gmock/gmock.h>

#include <cmath>

#include "rig.h"
#include "tickmarch/net/client/playout_clock.h"
#include "tickmarch/net/replication/keyframes.h"

namespace tickmarch::net {
namespace {

constexpr double kMovingTolerance = Tolerance().moving / double{kCellSize} + 1e-4;
constexpr double kStandingTolerance = Tolerance().standing / double{kCellSize} + 1e-4;

std::size_t bytes_sent_in(Rig& rig, Duration duration) {
  const std::uint64_t before = rig.host.counters().bytes_sent;
  rig.run_for(duration);
  return rig.host.counters().bytes_sent - before;
}

// Runs to just before the next tick, when all that was sent has arrived.
void finish_tick(Rig& rig) {
  const Tick tick = rig.game.tick;
  rig.run_until([&] { return rig.game.tick != tick; });
  rig.run_for(Rig::kTickTime - 10ms);
}

TEST(Keyframes, AStraightWalkNeedsFewAndARestNone) {
  KeyframeTracker tracker;
  std::array<std::int32_t, 2> x = {5000, 9000};
  const std::array<std::int32_t, 2> y = {7000, 7000};
  std::array<int, 2> keyframes{};
  for (Tick tick = 0; tick < 400; ++tick, x[0] += 203) {
    const std::uint64_t changed = tracker.update(tick, x, y, {})[0];
    for (const int unit : {0, 1}) keyframes[unit] += static_cast<int>(changed >> unit & 1);
    ASSERT_LE(std::abs(tracker.reckoned(0).position.x - x[0]), Tolerance().moving);
  }
  EXPECT_LE(keyframes[0], 5);
  EXPECT_EQ(keyframes[1], 1);
}

// Units that stand, walk, turn, climb, jump and are replaced, with some ticks left out.
TEST(Keyframes, AClientThatGetsThemAllStaysWithinTheTolerance) {
  Network dice(3);
  Game game;
  KeyframeTracker tracker;
  std::vector<Keyframe> known;
  for (int update = 0; update < 600; ++update) {
    if (update % 40 == 0) game.add_units(23, dice);
    if (update % 100 == 70) game.halt();
    for (int ticks = update % 7 == 0 ? 1 + dice.below(30) : 1; ticks > 0; --ticks) {
      game.step(update % 100 < 70 ? 0.05 : 0, dice);
    }
    const int one = dice.below(static_cast<int>(game.x.size()));
    game.x[one] += dice.below(8000);
    if (update > 300) game.height[one] += dice.below(300);
    if (update % 5 == 0) tracker.forget(one);
    const auto changed = tracker.update(
        game.tick, game.x, game.y, std::span(game.height).first(update > 300 ? game.x.size() : 0));
    known.resize(game.x.size());
    for (std::size_t unit = 0; unit < known.size(); ++unit) {
      if ((changed[unit / 64] >> unit % 64 & 1) != 0) known[unit] = tracker.reckoned(unit);
      const Point at = known[unit].at(game.tick);
      ASSERT_LE(std::hypot(at.x - game.x[unit], at.y - game.y[unit], at.height - game.height[unit]),
                Tolerance().moving)
          << update;
    }
    ASSERT_TRUE(update % 5 != 0 || known[one].tick == game.tick);
  }
}

TEST(Replication, ALateJoinerGetsTheMatchAsItNowIs) {
  Rig rig;
  rig.game.add_units(20'000, rig.network);
  for (int i = 0; i < 300; ++i) rig.edit({i, i % 190, 1, 10}, static_cast<std::uint8_t>(i));
  rig.game.player[5] = 0;
  const Guest& player = rig.seated({}, {.loss = 0.1});
  EXPECT_EQ(player.client->match().unit_types.at(0), (UnitType{"foot", 400, 4096}));
  EXPECT_TRUE(std::ranges::equal(player.client->terrain(), rig.game.terrain));
  EXPECT_LT(rig.worst_error(player), kStandingTolerance);

  rig.edit({120, 100, 20, 2}, 'W');  // across two tiles
  rig.run_for(1s);
  EXPECT_TRUE(std::ranges::equal(player.client->terrain(), rig.game.terrain));
  EXPECT_EQ(player.events_of(EventKind::TerrainChanged).at(1).area, (Area{128, 100, 12, 2}));
}

TEST(Replication, EveryTickIsWithinTheTolerance) {
  Rig rig;
  rig.game.add_units(3000, rig.network);
  rig.turning = 0.1;
  const Guest& player = rig.seated();
  rig.on_tick = [&] { rig.game.height[7] += 50; };
  for (int i = 0; i < 60; ++i) {
    finish_tick(rig);
    ASSERT_EQ(player.client->tick(), rig.game.tick);
    ASSERT_LT(rig.worst_error(player), kMovingTolerance);
  }
  // A tick that has passed is not changed by later keyframes.
  const Game earlier = rig.game;
  rig.run_for(5 * Rig::kTickTime);
  rig.game = earlier;
  EXPECT_LT(rig.worst_error(player), kMovingTolerance);
}

TEST(Replication, StandingUnitsCostNothing) {
  Rig empty;
  empty.seated();
  Rig full;
  full.game.add_units(5000, full.network);
  full.seated();
  full.run_for(1s);
  empty.run_for(1s);
  EXPECT_NEAR(static_cast<double>(bytes_sent_in(full, 5s)),
              static_cast<double>(bytes_sent_in(empty, 5s)), 100);
}

TEST(Replication, AHiddenUnitLeavesNoTraceOnTheWire) {
  const auto sizes = [](bool hidden_one_is_busy) {
    Rig rig;
    rig.game.add_units(10, rig.network);
    rig.game.player[3] = 0;
    rig.game.step_x[4] = 100;
    rig.on_tick = [&] {
      if (!hidden_one_is_busy) return;
      rig.game.x[3] += 1000;
      rig.game.height[3] += 1000;
      ++rig.game.health[3];
      ++rig.game.generation[3];
    };
    std::vector<std::size_t> sent;
    rig.network.tap = [&](const Datagram& datagram) { sent.push_back(datagram.bytes.size()); };
    rig.seated();
    rig.run_for(2s);
    return sent;
  };
  EXPECT_EQ(sizes(true), sizes(false));
}

TEST(Replication, FramesThatWereNotFlushedAreMadeUpFor) {
  Rig rig;
  rig.game.add_units(200, rig.network);
  const Guest& player = rig.seated();
  rig.flushes = false;
  rig.game.x[1] += 5000;
  rig.game.health[2] = -7;
  rig.game.player[3] = 0;
  rig.run_for(200ms);
  rig.flushes = true;
  finish_tick(rig);
  EXPECT_LT(rig.worst_error(player), kMovingTolerance);
}

TEST(Replication, OwnUnitsAndTheCameraComeFirstAndNothingStarves) {
  Rig rig({.min_bytes_per_second = 40'000, .max_bytes_per_second = 40'000});
  rig.game.add_units(6000, rig.network);
  Game& game = rig.game;
  for (std::size_t slot = 0; slot < 6000; ++slot) game.player[slot] = slot % 60 == 0 ? 1 : 2;
  Guest& player = rig.seated();
  player.client->set_camera({100, 100, 40, 40});
  rig.turning = 0.3;
  rig.run_for(2s);

  std::vector<int> last_right(6000);
  for (int tick = 1; tick <= 100; ++tick) {
    finish_tick(rig);
    const std::vector<double> errors = rig.errors(player);
    ASSERT_GT(std::ranges::max(errors), 1) << "the budget must be short for this test";
    for (std::size_t slot = 0; slot < errors.size(); ++slot) {
      const bool in_camera = std::abs(game.x[slot] / kCellSize - 120) < 18 &&
                             std::abs(game.y[slot] / kCellSize - 120) < 18;
      if (errors[slot] < kMovingTolerance) last_right[slot] = tick;
      ASSERT_LE(tick - last_right[slot], in_camera || game.player[slot] == 1 ? 0 : 80) << slot;
    }
  }
  EXPECT_LT(bytes_sent_in(rig, 5s), 5 * 40'000);
}

TEST(Replication, OthersDoNotStarveWhenOwnUnitsCouldFillTheBudget) {
  Rig rig({.min_bytes_per_second = 16'000, .max_bytes_per_second = 16'000});
  rig.game.add_units(1000, rig.network);
  const Guest& player = rig.seated();
  rig.on_tick = [&] {
    for (std::size_t slot = 0; slot < 1000; slot += 2) rig.game.x[slot] ^= 4096;
  };
  rig.run_for(1s);
  rig.game.health[777] = 1;
  EXPECT_TRUE(rig.run_until([&] { return player.client->fields(777)[0] == 1; }, 2s));
}

TEST(Replication, TheCameraStaysFreshWhenOwnUnitsAloneExceedTheBudget) {
  Rig rig({.min_bytes_per_second = 60'000, .max_bytes_per_second = 60'000});
  rig.game.add_units(40'000, rig.network);
  Guest& player = rig.seated();
  rig.turning = 0.2;
  for (const Area camera : {Area{20, 20, 24, 24}, Area{200, 120, 24, 24}}) {
    rig.run_for(2s);
    player.client->set_camera(camera);
    rig.run_for(500ms);
    for (int tick = 0; tick < 10; ++tick) {
      finish_tick(rig);
      const std::vector<double> errors = rig.errors(player);
      int in_camera = 0;
      for (std::size_t slot = 0; slot < errors.size(); ++slot) {
        if (std::abs(rig.game.x[slot] / kCellSize - camera.x - 12) > 9) continue;
        if (std::abs(rig.game.y[slot] / kCellSize - camera.y - 12) > 9) continue;
        ++in_camera;
        ASSERT_LT(errors[slot], kMovingTolerance) << slot;
      }
      ASSERT_GT(in_camera, 100);
    }
  }
  EXPECT_GT(rig.host.stats(1)->stale_units, 35'000);

  rig.turning = 0;
  rig.game.halt();
  ASSERT_TRUE(rig.run_until([&] { return rig.host.stats(1)->stale_units == 0; }));
  finish_tick(rig);
  EXPECT_LT(rig.worst_error(player), kStandingTolerance);
}

TEST(Replication, AJoinerToAHugeMatchSyncsThroughLossWhenTheHostIsLate) {
  for (const Duration lateness : {70ms, 350ms}) {
    Rig rig;
    rig.game.add_units(250'000, rig.network);
    std::ranges::fill(rig.game.player, 1);
    rig.game.step(1, rig.network);
    rig.on_tick = [&] {
      for (std::size_t slot = rig.game.tick % 10; slot < 250'000; slot += 10) {
        rig.game.step_x[slot] = -rig.game.step_x[slot];
      }
    };
    rig.lateness = lateness;
    const Guest& player = rig.join({}, {.loss = 0.1, .delay = 20ms});
    EXPECT_TRUE(rig.run_until([&] { return player.client->synced(); }, 10s + lateness * 60));
    EXPECT_EQ(rig.host.stats(1)->budget_bytes_per_second, HostSettings().max_bytes_per_second);
    EXPECT_NEAR(rig.host.stats(1)->link.round_trip_ms, 50, 5);
  }
}

TEST(Replication, OtherMatchesFlushesCostAClientNothing) {
  const auto datagrams = [](bool flushes_often) {
    Rig rig({.min_bytes_per_second = 40'000, .max_bytes_per_second = 40'000});
    rig.game.add_units(6000, rig.network);
    rig.seated();
    rig.turning = 0.3;
    for (int step = 0; step < 200; ++step) {
      rig.run_for(10ms);
      if (flushes_often) rig.host.flush(rig.network.host_time());
    }
    return static_cast<double>(rig.host.counters().datagrams_sent);
  };
  EXPECT_NEAR(datagrams(true), datagrams(false), 5);
}

TEST(Replication, TheSendRateFindsANarrowLinkAndRecovers) {
  Rig rig;
  rig.game.add_units(4000, rig.network);
  rig.turning = 0.5;
  Guest& player = rig.seated({}, {.delay = 30ms, .bytes_per_second = 50'000});
  rig.run_for(5s);
  EXPECT_NEAR(static_cast<double>(bytes_sent_in(rig, 10s)) / 10, 50'000, 15'000);
  player.port.conditions.bytes_per_second = 0;
  rig.run_for(10s);
  EXPECT_EQ(rig.host.stats(1)->budget_bytes_per_second, HostSettings().max_bytes_per_second);
}

TEST(Replication, LossThatIsNotCongestionLeavesTheBudgetEnough) {
  Rig rig;
  rig.game.add_units(4000, rig.network);
  rig.turning = 0.1;
  rig.seated({}, {.loss = 0.2, .delay = 70ms, .jitter = 60ms});
  rig.run_for(20s);
  std::uint64_t stale = 0;
  for (int i = 0; i < 200; ++i, finish_tick(rig)) stale += rig.host.stats(1)->stale_units;
  EXPECT_LT(stale / 200, 100);
}

TEST(Replication, TheEndWaitsForTheLastFrameAndAnotherMatchCanFollow) {
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    Rig rig({}, seed);
    rig.game.add_units(1000, rig.network);
    rig.turning = 0.3;
    const Guest& player = rig.seated({}, {.loss = 0.2, .jitter = 60ms});
    rig.run_for(1s);
    const Game last = rig.game;
    rig.host.close_view(rig.view, "draw");
    ASSERT_TRUE(rig.run_until([&] { return player.has(EventKind::MatchEnded); }));
    rig.game = last;
    EXPECT_EQ(player.client->tick(), last.tick);
    EXPECT_LT(rig.worst_error(player), kMovingTolerance) << "seed " << seed;

    for (const int units : {500, 20}) {  // the second cuts the first short
      rig.game = {};
      rig.game.add_units(units, rig.network);
      rig.open_match();
      rig.host.show(1, rig.view);
      rig.run_for(1s);
    }
    rig.turning = 0;
    rig.game.halt();
    rig.run_for(3s);
    EXPECT_LT(rig.worst_error(player), kStandingTolerance) << "seed " << seed;
    EXPECT_NEAR(player.client->tick(), rig.game.tick, 10);
  }
}

TEST(Drawing, TheClockAndTheStatsMatchTheLink) {
  Rig rig;
  rig.game.add_units(300, rig.network);
  rig.turning = 0.1;
  const Client& client = *rig.seated({}, {.loss = 0.1, .delay = 85ms, .jitter = 20ms}).client;
  rig.run_for(20s);
  finish_tick(rig);
  EXPECT_NEAR(client.link().round_trip_ms, 200, 15);
  EXPECT_NEAR(client.link().loss, 0.1, 0.07);
  EXPECT_NEAR(client.server_tick(), rig.game.tick + 1, 0.5);
  EXPECT_NEAR(client.render_tick(), client.tick() - 1, 1.5);
}

TEST(Drawing, NothingJumpsEvenUnderLoss) {
  Rig rig;
  rig.game.add_units(200, rig.network);
  rig.turning = 0.05;
  const Client& client = *rig.seated({}, {.loss = 0.1, .delay = 30ms, .jitter = 30ms}).client;
  rig.run_for(2s);
  std::vector<Unit> before;
  std::vector<Unit> after;
  for (int frame = 0; frame < 1000; ++frame) {
    const double drawn = client.render_tick();
    client.smooth_units_at(drawn, before);
    rig.run_for(10ms);
    ASSERT_NEAR(client.render_tick() - drawn, 0.2, 0.021);
    // What arrived meanwhile must not move what was drawn, and the next instant lies beside it.
    client.smooth_units_at(drawn + 0.01, after);
    for (std::size_t i = 0; i < before.size(); ++i) {
      ASSERT_LT(std::hypot(after[i].x - before[i].x, after[i].y - before[i].y), 0.02) << frame;
    }
  }
  rig.turning = 0;
  rig.game.halt();
  rig.run_for(2s);
  client.smooth_units_at(client.render_tick(), after);
  EXPECT_NEAR(after[9].x, rig.game.x[9] / 1024.0, kStandingTolerance);
}

TEST(Drawing, TheClockHoldsAtTheNewestTickWhilePaused) {
  PlayoutClock clock(Time(), 100, 20);
  clock.pause(true);
  clock.advance(Time(10s));
  EXPECT_EQ(clock.drawn(), 100);
  clock.pause(false);
  for (Tick tick = 1; tick <= 20; ++tick) clock.observe(Time(10s + tick * 50ms), 100 + tick);
  EXPECT_NEAR(clock.drawn(), 118.5, 1);
}

TEST(Drawing, TheClockWaitsWhileTheLinkIsDown) {
  Rig rig;
  Guest& player = rig.seated();
  player.port.conditions.loss = 1;
  rig.run_for(3s);
  EXPECT_LE(player.client->render_tick(), player.client->tick() + 10);
  player.port.conditions.loss = 0;
  rig.run_for(1s);
  EXPECT_NEAR(player.client->render_tick(), rig.game.tick - 1, 2);
}

}  // namespace
}  // namespace tickmarch::net
