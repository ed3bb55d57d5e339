// Orders, reconnects, and whole matches on a bad network.
#include <gmock/gmock.h>

#include <cstdlib>
#include <numeric>

#include "raw_peers.h"
#include "rig.h"

namespace tickmarch::net {
namespace {

using ::testing::IsEmpty;
using ::testing::SizeIs;

constexpr Conditions kBadLine{.loss = 0.2, .duplicates = 0.05, .delay = 70ms, .jitter = 60ms};

Order marked(int mark) { return {.to = {mark}}; }

std::vector<int> marks_from(const Rig& rig, PeerId peer) {
  std::vector<int> marks;
  for (const HostEvent& event : rig.events_of(HostEventKind::Ordered)) {
    if (event.peer == peer) marks.push_back(event.order.to.x);
  }
  return marks;
}

std::vector<int> counting(int count) {
  std::vector<int> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

std::vector<int> verdicts_of(const Guest& player) {
  std::vector<int> numbers;
  for (const Event& event : player.events) {
    if (event.kind != EventKind::Accepted && event.kind != EventKind::Rejected) continue;
    numbers.push_back(static_cast<int>(event.order));
  }
  return numbers;
}

bool all_answered(Rig& rig, const Guest& player) {
  return rig.run_until([&] { return player.client->waiting_orders() == 0; }, 60s);
}

TEST(Orders, ArriveWholeAndGetTheirVerdicts) {
  Rig rig;
  Guest& player = rig.join();
  const Order order{OrderKind::Formation, true, {9, 3, 4, 5, ~0U}, {1, -2, 3}, 0, -4, 5, {6, 7}};
  EXPECT_EQ(player.client->order(order), 0);
  EXPECT_EQ(player.client->order({.kind = OrderKind::Follow, .target = 8}), 1);
  ASSERT_TRUE(all_answered(rig, player));
  EXPECT_EQ(rig.events_of(HostEventKind::Ordered).at(0).order, order);
  EXPECT_EQ(player.events_of(EventKind::Accepted).at(0).order, 0);
  EXPECT_EQ(player.events_of(EventKind::Rejected).at(0).text, "no such target");
}

TEST(Orders, TheLargestIsStillOne) {
  Rig rig;
  std::size_t largest = 0;
  rig.network.tap = [&](const Datagram& sent) { largest = std::max(largest, sent.bytes.size()); };
  Guest& player = rig.seated({}, {.loss = 0.05, .jitter = 20ms});
  Order order;
  while (order.units.size() < kMaxUnits) order.units.push_back(rig.network.below(1 << 30) * 4U);
  player.client->order(order).value();
  ASSERT_TRUE(all_answered(rig, player));
  EXPECT_TRUE(rig.events_of(HostEventKind::Ordered).at(0).order == order);
  EXPECT_LE(largest, kMaxDatagramBytes);

  order.units.push_back(0);
  EXPECT_EQ(player.client->order(order).error(), "an order names at most 262144 units");
}

TEST(Orders, AFloodIsRejectedWithoutReachingTheGame) {
  Rig rig({.orders_per_second = 10, .ordered_units_per_second = 100});
  Guest& flooder = rig.seated();
  Guest& other = rig.seated();
  for (std::size_t i = 0; i < kMaxWaitingOrders; ++i) flooder.client->order({}).value();
  EXPECT_FALSE(flooder.client->order({}));
  other.client->order({.units = std::vector<UnitId>(501)}).value();
  other.client->order({.units = std::vector<UnitId>(500)}).value();
  rig.run_for(100ms);
  EXPECT_EQ(other.events_of(EventKind::Rejected).at(0).text,
            "more than 100 ordered units a second");
  EXPECT_TRUE(other.has(EventKind::Accepted));

  ASSERT_TRUE(all_answered(rig, flooder));
  EXPECT_EQ(verdicts_of(flooder), counting(kMaxWaitingOrders));
  EXPECT_EQ(flooder.events.back().text, "more than 10 orders a second");
  EXPECT_LT(rig.events_of(HostEventKind::Ordered).size(), 80);
}

TEST(Orders, ABurstIsSpreadOverTicksAndHoldsUpNobodyElse) {
  Rig rig;
  Guest& flooder = rig.seated();
  Guest& other = rig.seated();
  std::size_t seen = rig.events.size();
  std::size_t most_in_a_tick = 0;
  rig.on_tick = [&] {
    std::size_t units = 0;
    for (; seen < rig.events.size(); ++seen) units += rig.events[seen].order.units.size();
    most_in_a_tick = std::max(most_in_a_tick, units);
  };
  for (int i = 0; i < 200; ++i) {
    Order order = marked(i);
    order.units.resize(5000);
    std::iota(order.units.begin(), order.units.end(), 0);
    flooder.client->order(order).value();
  }
  rig.run_for(100ms);
  other.client->order({}).value();
  EXPECT_TRUE(rig.run_until([&] { return other.has(EventKind::Accepted); }, 100ms));

  flooder.port.conditions.loss = 1;  // what is waiting outlasts the connection
  rig.run_for(6s);
  flooder.port.conditions.loss = 0;
  ASSERT_TRUE(all_answered(rig, flooder));
  EXPECT_EQ(marks_from(rig, 1), counting(200));
  EXPECT_EQ(verdicts_of(flooder), counting(200));
  EXPECT_LE(most_in_a_tick, 35'000);
}

TEST(Orders, OneOutOfTurnEndsTheSeat) {
  Rig rig;
  RawClient raw(rig.network);
  raw.send_message(message::Hello{});
  rig.run_for(100ms);
  raw.send_message(message::Order{1});
  rig.run_for(100ms);
  EXPECT_EQ(rig.events.back().cause, Cause::ProtocolError);
  EXPECT_EQ(std::get<message::Goodbye>(raw.messages.back()).cause, Cause::ProtocolError);
}

TEST(Requests, WaitForTheSeatComeOutCleanAndAreLimited) {
  Rig rig;
  Guest& guest = rig.join();
  const Request chat{.kind = RequestKind::ChatToAll, .text = "a\nb"};
  for (std::size_t i = 0; i < kMaxWaitingRequests; ++i) ASSERT_TRUE(guest.client->request(chat));
  EXPECT_FALSE(guest.client->request(chat));
  ASSERT_TRUE(rig.run_until([&] { return guest.has(EventKind::Joined); }));
  EXPECT_FALSE(guest.client->request({.text = std::string(kMaxChatBytes + 1, 'a')}));
  for (int i = 0; i < 100; ++i) ASSERT_TRUE(guest.client->request(chat));
  rig.run_for(2s);
  const std::vector<Event> heard = guest.events_of(EventKind::Chat);
  EXPECT_EQ(heard.at(0).text, "a?b");
  EXPECT_NEAR(static_cast<int>(heard.size()), kMaxWaitingRequests + 4, 4);
  EXPECT_EQ(heard.size() + guest.events_of(EventKind::Refused).size(), kMaxWaitingRequests + 100);
}

TEST(Notices, ReachOnlyTheirPeer) {
  Rig rig;
  const Guest& owner = rig.seated();
  const Guest& other = rig.seated();
  const std::vector<UnitId> units = {4, 5, 1};
  rig.host.notify(rig.events.at(0).peer, NoticeKind::GaveUp, 12, units);
  rig.run_for(100ms);
  const Event notice = owner.events_of(EventKind::Notice).at(0);
  EXPECT_EQ(std::tie(notice.notice, notice.tick, notice.units),
            std::make_tuple(NoticeKind::GaveUp, 12, units));
  EXPECT_FALSE(other.has(EventKind::Notice));
}

TEST(Reconnecting, AChangeOfAddressGoesUnnoticed) {
  Rig rig;
  Guest& player = rig.seated();
  rig.seated();
  player.port.address = rig.network.fresh_address();
  player.client->order({}).value();
  EXPECT_TRUE(rig.run_until([&] { return player.has(EventKind::Accepted); }, 300ms));
  EXPECT_EQ(rig.host.stats(rig.events.at(0).peer)->address, player.port.address);
  EXPECT_FALSE(player.has(EventKind::Interrupted));
}

TEST(Reconnecting, ACopyFromAForgedAddressMovesNobody) {
  Rig rig;
  rig.game.add_units(500, rig.network);
  rig.turning = 0.2;
  const Guest& player = rig.seated();
  const Address victim = rig.network.fresh_address();
  std::size_t forged = 0;
  std::size_t reflected = 0;
  rig.network.tap = [&](const Datagram& sent) {
    if (sent.to == victim) reflected += sent.bytes.size();
    if (sent.from != player.port.address) return;
    forged += sent.bytes.size();
    rig.host.receive(rig.network.host_time(), victim, sent.bytes);  // ahead of the real one
  };
  rig.run_for(2s);
  EXPECT_GT(reflected, 0);
  EXPECT_LE(reflected, forged);
  EXPECT_LT(rig.worst_error(player), 0.25);
}

TEST(Reconnecting, NoOrderIsLostOrDoubled) {
  Rig rig({.max_clients = 1});
  Guest& player = rig.seated();
  player.client->order(marked(0)).value();
  ASSERT_TRUE(rig.run_until([&] { return rig.events.back().kind == HostEventKind::Ordered; }));
  player.port.receive = [](const Address&, Bytes) {};  // the link fails before the verdict comes
  player.client->order(marked(1)).value();
  rig.run_for(20ms);
  player.port.conditions.loss = 1;
  player.client->order(marked(2)).value();
  rig.run_for(10s);
  ASSERT_EQ(player.client->state(), ClientState::Reconnecting);
  ASSERT_EQ(marks_from(rig, 1), counting(2));
  player.client->order(marked(3)).value();

  player.port.conditions.loss = 0;
  player.port.receive = [&](const Address& from, Bytes datagram) {
    player.client->receive(rig.network.now(), from, datagram);
  };
  ASSERT_TRUE(all_answered(rig, player));
  EXPECT_EQ(marks_from(rig, 1), counting(4));
  EXPECT_EQ(verdicts_of(player), counting(4));
  EXPECT_THAT(rig.events_of(HostEventKind::Dropped), SizeIs(1));
  EXPECT_THAT(rig.events_of(HostEventKind::Resumed), SizeIs(1));
}

TEST(Reconnecting, ATicketOpensTheSeatOnlyWithinTheGraceTime) {
  Rig rig({.password = "secret", .grace = 10s});
  Guest& first = rig.seated({.password = "secret"});
  const std::string ticket = first.client->ticket();
  Guest& second = rig.seated({.ticket = ticket});
  EXPECT_EQ(second.client->seat().player, 1);
  EXPECT_EQ(first.cause(), Cause::Replaced);

  second.client.reset();
  rig.run_for(14s);
  EXPECT_THAT(rig.events_of(HostEventKind::Left), IsEmpty());
  rig.run_for(2s);
  EXPECT_EQ(rig.events_of(HostEventKind::Left).at(0).cause, Cause::TimedOut);
  const Guest& late = rig.join({.ticket = ticket});
  rig.run_for(1s);
  EXPECT_EQ(late.cause(), Cause::SeatLost);
}

TEST(Reconnecting, AClientThatWasReplacedWhileAwayStaysOut) {
  for (const int orders_of_the_second : {0, 1, 2}) {
    Rig rig;
    Guest& first = rig.seated();
    first.port.conditions.loss = 1;
    first.client->order(marked(9)).value();
    Guest& second = rig.seated({.ticket = first.client->ticket()});
    for (int i = 0; i < orders_of_the_second; ++i) second.client->order(marked(i)).value();
    rig.run_for(7s);
    first.port.conditions.loss = 0;
    rig.run_for(2s);
    EXPECT_EQ(first.cause(), Cause::Replaced);
    EXPECT_THAT(verdicts_of(first), IsEmpty());
    EXPECT_EQ(second.client->state(), ClientState::Joined);
    EXPECT_EQ(marks_from(rig, 1), counting(orders_of_the_second));
  }
}

TEST(Reconnecting, GivesUpOnAServerThatStaysAway) {
  Rig rig;
  const Guest& player = rig.seated({.reconnect_timeout = 3s});
  rig.port.conditions.loss = 1;
  rig.run_for(9s);
  EXPECT_EQ(player.cause(), Cause::TimedOut);
}

// Four players and a late spectator, through loss, partitions, new addresses and restarts.
class Storm {
 public:
  explicit Storm(std::uint64_t seed) : rig_({}, seed), dice_(rig_.network) {
    rig_.game.add_units(300, dice_);
    for (int i = 0; i < kPlayers; ++i) rig_.seated({}, kBadLine);
    rig_.turning = 0.05;
    rig_.on_tick = [this] { change_the_world(); };
  }

  void play() {
    for (int step = 0; step < 600; ++step) {
      for (int i = 0; i < kPlayers; ++i) act(rig_.players[i], sides_[i]);
      if (step == 300) rig_.join({.spectate = true, .connect_timeout = 60s}, kBadLine);
      rig_.run_for(100ms);
    }
    for (Guest& player : rig_.players) player.port.conditions = kBadLine;
    rig_.on_tick = {};
    rig_.turning = 0;
    rig_.game.halt();
    rig_.run_for(20s);
    rig_.host.close_view(rig_.view, "draw");
    rig_.run_for(5s);
  }

  void judge() {
    EXPECT_THAT(rig_.events_of(HostEventKind::Left), IsEmpty());
    for (const Guest& player : rig_.players) {
      ASSERT_TRUE(player.has(EventKind::MatchEnded));
      EXPECT_LT(rig_.worst_error(player), 0.1);
      EXPECT_TRUE(std::ranges::equal(player.client->terrain(), rig_.game.terrain));
    }
    for (int i = 0; i < kPlayers; ++i) {
      const Side& side = sides_[i];
      EXPECT_EQ(rig_.players[i].client->seat().player, i + 1);
      EXPECT_EQ(verdicts_of(rig_.players[i]), counting(side.next_mark - side.first_mark));
      // Only orders that a crash took before their verdict may be missing.
      const std::vector<int> marks = marks_from(rig_, i + 1);
      EXPECT_EQ(std::ranges::adjacent_find(marks, std::greater_equal()), marks.end());
      std::vector<int> missing;
      std::ranges::set_difference(counting(side.next_mark), marks, std::back_inserter(missing));
      EXPECT_TRUE(std::ranges::includes(side.excused, missing));
    }
  }

 private:
  static constexpr int kPlayers = 4;

  struct Side {
    int first_mark = 0, next_mark = 0;
    std::vector<int> excused;
    Time cut_until, calm_until;
  };

  void act(Guest& player, Side& side) {
    const Time now = dice_.now();
    player.port.conditions.loss = now < side.cut_until ? 1 : kBadLine.loss;
    if (dice_.chance(0.3)) player.client->order(marked(side.next_mark++)).value();
    if (now < side.calm_until || player.client->ticket().empty() || !dice_.chance(0.03)) return;
    const int mishap = dice_.below(3);
    if (mishap == 0) {
      side.cut_until = now + 1s * (1 + dice_.below(12));
      side.calm_until = side.cut_until + 5s;
    } else if (mishap == 1) {
      player.port.address = dice_.fresh_address();
    } else {
      const auto waiting = static_cast<int>(player.client->waiting_orders());
      for (int n = waiting; n > 0; --n) side.excused.push_back(side.next_mark - n);
      side.first_mark = side.next_mark;
      ++player.port.address.port;
      rig_.start(player, {.ticket = player.client->ticket(), .connect_timeout = 60s});
    }
  }

  void change_the_world() {
    Game& game = rig_.game;
    const int slot = dice_.below(static_cast<int>(game.x.size()));
    game.player[slot] = static_cast<PlayerId>(dice_.below(3));
    game.generation[slot] += static_cast<std::uint16_t>(dice_.below(2));
    game.x[slot] = dice_.below(Game::kWidth * kCellSize);
    game.height[slot] = dice_.below(3000);
    for (int i = 0; i < 5; ++i) game.health[dice_.below(300)] -= dice_.below(50);
    if (dice_.chance(0.1)) game.add_units(1, dice_);
    if (dice_.chance(0.05)) {
      rig_.edit({dice_.below(150), dice_.below(50), 1 + dice_.below(150), 1 + dice_.below(150)},
                static_cast<std::uint8_t>(dice_.below(256)));
    }
  }

  Rig rig_;
  Network& dice_;
  std::array<Side, kPlayers> sides_;
};

TEST(Storm, EveryMatchEndsInAgreement) {
  const auto setting = [](const char* name, std::uint64_t fallback) {
    const char* text = std::getenv(name);
    return text == nullptr ? fallback : std::stoull(text);
  };
  const std::uint64_t first = setting("STORM_SEED", 1);
  for (std::uint64_t seed = first; seed < first + setting("STORM_COUNT", 8); ++seed) {
    SCOPED_TRACE("again: STORM_SEED=" + std::to_string(seed) + " STORM_COUNT=1");
    ASSERT_NO_THROW({
      Storm storm(seed);
      storm.play();
      storm.judge();
    });
    if (HasFailure()) break;
  }
}

}  // namespace
}  // namespace tickmarch::net
