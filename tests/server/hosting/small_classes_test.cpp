#include <gmock/gmock.h>

#include "tickmarch/server/game/text/escape.h"
#include "tickmarch/server/hosting/bans/ban_list.h"
#include "tickmarch/server/hosting/base/awake_clock.h"
#include "tickmarch/server/hosting/base/tick_clock.h"
#include "tickmarch/server/hosting/http/pages.h"
#include "tickmarch/server/hosting/log/log.h"
#include "tickmarch/server/hosting/room/seat_table.h"
#include "tickmarch/server/hosting/stats/durations.h"
#include "tickmarch/server/hosting/stats/load_monitor.h"

namespace tickmarch::server {
namespace {

using namespace std::chrono_literals;
using ::testing::HasSubstr;

constexpr net::Time kStart{1h};

int take_all_due(TickClock& clock, net::Time now) {
  int ticks = 0;
  for (; clock.due() <= now; ++ticks) clock.take(now);
  return ticks;
}

TEST(TickClock, DoesNotDriftThoughEveryTickStartsLate) {
  TickClock clock(30, kStart);
  for (int tick = 1; tick < 30 * 3600; ++tick) ASSERT_EQ(clock.take(clock.due() + 7ms).ticks, 0);
  EXPECT_EQ(clock.due(), kStart + 1h);
}

TEST(TickClock, CatchesUpAShortStallAndGivesUpALongOne) {
  TickClock clock(20, kStart);
  EXPECT_FALSE(clock.late(kStart + 99ms));
  EXPECT_TRUE(clock.late(kStart + 100ms));
  EXPECT_EQ(take_all_due(clock, kStart + 200ms), 4);
  EXPECT_EQ(take_all_due(clock, kStart + 10s), 1 + TickClock::kMaxBacklogTicks);
  EXPECT_EQ(clock.due(), kStart + 10s + 50ms);
}

TEST(TickClock, TellsTimeLostToItsOwnWorkFromTimeLostWaiting) {
  const auto share_of_own = [](std::chrono::milliseconds work, std::chrono::milliseconds wait) {
    TickClock clock(20, kStart);
    TickClock::GivenUp sum;
    for (net::Time now = clock.due(); now < kStart + 100s; now += work + wait) {
      const TickClock::GivenUp lost = clock.take(now);
      sum = {sum.ticks + lost.ticks, sum.by_own_work + lost.by_own_work};
      clock.add_work(work);
    }
    return static_cast<double>(sum.by_own_work) / static_cast<double>(sum.ticks);
  };
  EXPECT_NEAR(share_of_own(2500ms, 0ms), 1, 0.01);
  EXPECT_NEAR(share_of_own(70ms, 0ms), 1, 0.01);
  EXPECT_NEAR(share_of_own(100ms, 50ms), 0.5, 0.01);
  EXPECT_EQ(share_of_own(20ms, 80ms), 0);
}

TEST(AwakeClock, LeavesOutAllButTheStartOfALongGap) {
  AwakeClock clock;
  EXPECT_EQ(clock.at(kStart), kStart);
  EXPECT_EQ(clock.at(kStart + 400ms), kStart + 400ms);
  EXPECT_EQ(clock.at(kStart + 1min), kStart + 400ms + AwakeClock::kLongestGap);
  EXPECT_EQ(clock.at(kStart + 1min + 100ms), kStart + 500ms + AwakeClock::kLongestGap);
  EXPECT_EQ(clock.at_past(kStart + 450ms), kStart + 450ms);
  EXPECT_EQ(clock.at_past(kStart + 30s), kStart + 400ms + AwakeClock::kLongestGap);
  EXPECT_EQ(clock.at_past(kStart + 1min + 50ms), kStart + 450ms + AwakeClock::kLongestGap);
}

TEST(LoadMonitor, IsOverloadedAfterAWindowThatLostOverATenth) {
  LoadMonitor load;
  const auto overloaded = [&](net::Duration time, std::uint64_t ticks, std::uint64_t given_up) {
    load.update({.ticks = ticks, .ticks_given_up = given_up, .ticks_lost_to_load = given_up},
                kStart + time);
    return load.overloaded();
  };
  EXPECT_FALSE(overloaded(0s, 0, 0));
  EXPECT_FALSE(overloaded(5s, 91, 9));
  EXPECT_FALSE(overloaded(9s, 160, 20));
  EXPECT_TRUE(overloaded(10s, 180, 20));
  EXPECT_TRUE(overloaded(14s, 260, 20));
  EXPECT_FALSE(overloaded(15s, 280, 20));
  load.update({.ticks = 300, .ticks_given_up = 100, .ticks_lost_to_load = 20}, kStart + 20s);
  EXPECT_FALSE(load.overloaded());
}

TEST(SeatTable, GivesTheLowestFreeSeatUnlessOneIsNamedOrReserved) {
  SeatTable seats({.players = 3, .spectators = 1});
  seats.fit({}, {{1, "Ada"}});
  const auto join = [&](const net::Claims& claims) {
    const Result<net::Seat> seat = seats.seat_for(claims);
    if (!seat) return seat.error();
    seats.add(seats.members().size(), {*seat});
    return std::to_string(seat->player) + " in team " + std::to_string(seat->team);
  };
  EXPECT_EQ(join({.seat = {4}}), "the match has no seat 4");
  EXPECT_EQ(join({.seat = {3, 1}}), "3 in team 1");
  EXPECT_EQ(join({.seat = {3}}), "seat 3 is taken");
  EXPECT_EQ(join({.name = "Bo"}), "2 in team 2");
  EXPECT_EQ(join({}), "the match is full");
  EXPECT_EQ(join({.name = "Ada"}), "1 in team 1");
  EXPECT_EQ(join({.spectator = true}), "0 in team 0");
  EXPECT_EQ(join({.spectator = true}), "there is no room for another spectator");
}

TEST(BanList, CoversAddressesNetworksAndClients) {
  const BanList list =
      BanList::parse("# bad\n192.0.2.7\n\n198.51.100.9/23  # worse\n2001:db8::/32\nclient 42", "b")
          .value();
  const auto v4 = [&](std::array<std::uint8_t, 4> ip) {
    return list.bans(net::Address::v4(ip, 1), {});
  };
  EXPECT_TRUE(v4({192, 0, 2, 7}));
  EXPECT_FALSE(v4({192, 0, 2, 6}));
  EXPECT_TRUE(v4({198, 51, 101, 255}));
  EXPECT_FALSE(v4({198, 51, 102, 0}));
  EXPECT_TRUE(list.bans({{0x20, 0x01, 0x0D, 0xB8, 7}}, {}));
  EXPECT_FALSE(list.bans({{0x20, 0x01, 0x0D, 0xB9}}, 41));
  EXPECT_TRUE(list.bans({}, 42));
  for (const std::string line : {"192.0.2.1/33", "192.0.2", "client x", "192.0.2.1 192.0.2.2"}) {
    EXPECT_THAT(BanList::parse("\n" + line, "b").error(), HasSubstr("b:2: expected an IP address"));
  }
}

TEST(Escape, TextStaysText) {
  EXPECT_EQ(printable("Zo\xC3\xAB\n\x1B[2J\xE2\x80\xA8\xC0\x80"),
            "Zo\xC3\xAB\\x0a\\x1b[2J\\xe2\\x80\\xa8\\xc0\\x80");
  EXPECT_EQ(json_text("a\"\\\n"), R"("a\"\\\\x0a")");
  EXPECT_EQ(csv_text("plain"), "plain");
  EXPECT_EQ(csv_text(" =1+1"), "' =1+1");
  EXPECT_EQ(csv_text("@a,\"b\""), R"("'@a,""b""")");
}

TEST(LogLimiter, PassesABurstAndThenTwoLinesASecond) {
  LogLimiter limiter;
  const auto flood = [&](net::Time now) {
    int passed = 0;
    for (int i = 0; i < 1000; ++i) passed += limiter.log(LogLevel::Info, "spam", now) ? 1 : 0;
    return passed;
  };
  EXPECT_EQ(flood(kStart), LogLimiter::kBurst);
  EXPECT_EQ(flood(kStart + 3s), 6);
}

TEST(DurationHistogram, PercentilesAreWithinOnePercent) {
  DurationHistogram times;
  EXPECT_EQ(times.percentile_ms(0.5), 0);
  for (int ms = 1; ms <= 1000; ++ms) times.add(std::chrono::milliseconds(ms));
  EXPECT_NEAR(times.percentile_ms(0.5), 500, 5);
  EXPECT_NEAR(times.percentile_ms(0.99), 990, 9.9);
  EXPECT_DOUBLE_EQ(times.mean_ms(), 500.5);
  EXPECT_EQ(times.max_ms(), 1000);
  EXPECT_EQ(percentile(std::vector<std::uint64_t>{0, 98, 1, 0, 1, 0}, 0.99), 2);
  EXPECT_EQ(percentile(std::vector<std::uint64_t>{0, 98, 1, 0, 1, 0}, 1), 4);
}

TEST(Probes, ReadyOnlyBetweenStartAndStopAndHealthyUnlessTheLoopHangs) {
  EXPECT_TRUE(is_healthy({}, kStart));
  EXPECT_FALSE(is_ready({}, kStart));
  EXPECT_TRUE(is_ready({.taken = kStart}, kStart + 1s));
  EXPECT_FALSE(is_ready({kStart, ServerStatus::Phase::Stopping}, kStart));
  EXPECT_FALSE(is_healthy({.taken = kStart}, kStart + 1min));
}

}  // namespace
}  // namespace tickmarch::server
