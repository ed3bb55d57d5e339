// The classes inside the host and the client, each alone and without a network.
#include <gmock/gmock.h>

#include "network.h"
#include "tickmarch/net/client/match_replica.h"
#include "tickmarch/net/client/order_sender.h"
#include "tickmarch/net/host/peer_table.h"
#include "tickmarch/net/session/id_list.h"

namespace tickmarch::net {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using Outcome = OrderReceiver::Outcome;

constexpr Time kStart = Time() + 1h;

// Takes the messages of one kind that have been posted to a stream, which must be new.
template <class Kind>
std::vector<Kind> posted_to(StreamSender& stream) {
  StreamReceiver receiver;
  while (stream.has_due(kStart)) {
    std::vector<Fragment> fragments;
    stream.fill(kStart, 1h, kPacketRoomBytes, fragments);
    for (const Fragment& fragment : fragments) receiver.add(fragment);
  }
  std::vector<Kind> found;
  while (const auto message = receiver.next(kMaxMessageBytes).value()) {
    if (const auto* wanted = std::get_if<Kind>(&*message)) found.push_back(*wanted);
  }
  return found;
}

message::Order order_of(std::uint64_t number, std::size_t units = 0) {
  return {number, {}, pack_ids(std::vector<UnitId>(units))};
}

TEST(TokenBuckets, StartFullRefillAtTheRateAndHoldNoMoreThanTheBurst) {
  constexpr Rate kRate{10, 4};
  TokenBucket bucket;
  EXPECT_FALSE(bucket.try_spend(kStart, kRate, 5));
  EXPECT_TRUE(bucket.try_spend(kStart, kRate, 4));
  bucket.spend(3);
  EXPECT_DOUBLE_EQ(bucket.available(kStart, kRate), -3);
  EXPECT_DOUBLE_EQ(bucket.available(kStart + 500ms, kRate), 2);
  EXPECT_DOUBLE_EQ(bucket.available(kStart, kRate), 2);
  EXPECT_DOUBLE_EQ(bucket.available(kStart + 1h, kRate), 4);
}

TEST(CongestionControl, BacksOffForHeavyLossOrAQueueButNotForLightLoss) {
  const auto rate_after = [](int lost_percent, Duration queueing) {
    CongestionControl control(10'000, 200'000);
    control.adapt(kStart, 50ms, {});
    for (int packet = 0; packet < 100; ++packet) {
      control.spend(952);  // 1,000 bytes with the headers, which uses all of the first rate
      control.record(packet >= lost_percent);
    }
    control.adapt(kStart + 1s, 50ms, queueing);
    return control.bytes_per_second();
  };
  EXPECT_EQ(rate_after(0, 100ms), 125'000);
  EXPECT_NEAR(rate_after(15, 0ms), 110'000, 1);
  EXPECT_NEAR(rate_after(15, 100ms), 85'000, 1);
  EXPECT_NEAR(rate_after(0, 300ms), 85'000, 1);
  EXPECT_EQ(rate_after(90, 0ms), 50'000);
}

TEST(OrderReceiver, SendsVerdictsInSequenceAndAgainOnRequest) {
  OrderReceiver orders(HostSettings{});
  EXPECT_EQ(orders.receive(kStart, order_of(1)), Outcome::Invalid);
  ASSERT_EQ(orders.receive(kStart, order_of(0)), Outcome::Queued);
  ASSERT_EQ(orders.receive(kStart, order_of(1)), Outcome::Queued);
  EXPECT_EQ(orders.receive(kStart, order_of(1)), Outcome::Invalid);

  orders.answer({1, true, 7});
  EXPECT_EQ(orders.next_verdict(), nullptr);
  orders.answer({0, true, 6});
  orders.answer({1, false});
  EXPECT_EQ(orders.next_verdict()->tick, 6);
  EXPECT_EQ(orders.next_verdict()->tick, 7);
  EXPECT_EQ(orders.next_verdict(), nullptr);
  orders.resend_from(1);
  EXPECT_TRUE(orders.next_verdict()->accepted);
  EXPECT_EQ(orders.next_verdict(), nullptr);
}

TEST(OrderReceiver, PacesABurstAndRejectsWhatIsPastIt) {
  OrderReceiver orders({.ordered_units_per_second = 100});
  for (const int number : {0, 1}) {
    ASSERT_EQ(orders.receive(kStart, order_of(number, 250)), Outcome::Queued);
  }
  EXPECT_EQ(orders.receive(kStart, order_of(2, 1)), Outcome::Throttled);
  EXPECT_EQ(orders.release(kStart).value().order.units.size(), 250);
  EXPECT_FALSE(orders.release(kStart + 2300ms));
  EXPECT_EQ(orders.release(kStart + 2500ms).value().number, 1);
  EXPECT_FALSE(orders.release(kStart + 1h));
}

TEST(OrderReceiver, ForgetsOnlyVerdictsThatWereSent) {
  OrderReceiver orders({.orders_per_second = 10'000});
  for (std::size_t number = 0; number < kMaxWaitingOrders; ++number) {
    ASSERT_EQ(orders.receive(kStart, order_of(number)), Outcome::Queued);
  }
  orders.answer({0, true});
  EXPECT_EQ(orders.receive(kStart, order_of(kMaxWaitingOrders)), Outcome::Invalid);
  ASSERT_NE(orders.next_verdict(), nullptr);
  EXPECT_EQ(orders.receive(kStart, order_of(kMaxWaitingOrders)), Outcome::Queued);
}

TEST(OrderSender, GoesOnFromTheSeatsNumbersAndResendsOnlyWhatTheServerLacks) {
  OrderSender orders;
  StreamSender first;
  EXPECT_EQ(orders.add({.target = 10}, nullptr), 0);
  EXPECT_EQ(orders.first_unanswered(), std::nullopt);
  ASSERT_TRUE(orders.on_welcome(40, first));
  EXPECT_EQ(orders.add({.target = 11}, &first), 1);
  EXPECT_EQ(orders.add({.target = 12}, &first), 2);
  EXPECT_EQ(posted_to<message::Order>(first).size(), 3);
  EXPECT_EQ(orders.on_verdict({41}), std::nullopt);
  EXPECT_EQ(orders.on_verdict({40}), 0);
  EXPECT_EQ(orders.first_unanswered(), 41);

  StreamSender second;
  ASSERT_TRUE(orders.on_welcome(42, second));
  const auto resent = posted_to<message::Order>(second);
  ASSERT_EQ(resent.size(), 1);
  EXPECT_EQ(resent[0].number, 42);
  EXPECT_EQ(resent[0].order.target, 12);
  EXPECT_TRUE(orders.on_welcome(43, second));
  EXPECT_FALSE(orders.on_welcome(44, second));
  EXPECT_FALSE(orders.on_welcome(40, second));
}

TEST(EventQueue, IsFullByBytesUntilEventsAreTaken) {
  EventQueue events;
  for (int i = 0; i < 64; ++i) events.push({.units = std::vector<UnitId>(kMaxUnits)});
  EXPECT_FALSE(events.is_full());
  events.push({.kind = EventKind::MatchEnded, .text = "draw"});
  EXPECT_TRUE(events.is_full());
  Event event;
  ASSERT_TRUE(events.pop(event));
  EXPECT_FALSE(events.is_full());
}

TEST(MatchReplica, TakesTicksOnlyFromPacketsAfterTheMatchStart) {
  EventQueue events;
  MatchReplica match(events);
  const auto tick_after = [&](Tick tick, std::int64_t number, bool more = false) {
    EXPECT_TRUE(match.apply_units(kStart, {.tick = tick, .more = more}, number));
    return match.state().clock.newest();
  };
  EXPECT_EQ(tick_after(90, 1), 0);
  ASSERT_TRUE(match.apply(kStart, message::MatchStart{5, {"", 9, 9}}, 10));
  EXPECT_EQ(tick_after(91, 10), 5);
  EXPECT_EQ(tick_after(6, 11, true), 5);
  EXPECT_EQ(tick_after(6, 12), 6);
  ASSERT_TRUE(match.apply(kStart, message::Synced{}, 12));
  match.on_disconnected();
  EXPECT_FALSE(match.state().synced);
  EXPECT_EQ(tick_after(7, 13), 6);
  EXPECT_FALSE(match.apply(kStart, message::Synced{}, 13));
}

struct Peers : ::testing::Test {
  // A new connection that says hello, with a ticket or with none.
  Session& connect(const Ticket& ticket = {}, const message::Hello& hello = {}) {
    VerifiedToken verified{.self_issued = true};
    ByteWriter(verified.token.user_data).bytes(ticket);
    Session& session = sessions.emplace_back(Session{PacketScheduler(host.settings), verified});
    Message message = hello;
    EXPECT_TRUE(peers.receive(kStart, session, kServerAddress, message));
    return session;
  }
  Peer& welcomed() {
    Peer& peer = *connect().peer;
    peer.seat = Seat{1, 1};
    peer.send_welcome();
    events();
    return peer;
  }
  template <class Kind>
  static std::vector<Kind> sent_to(Session& session) {
    return posted_to<Kind>(session.scheduler.endpoint().outgoing());
  }
  std::vector<HostEventKind> events() {
    std::vector<HostEventKind> kinds;
    for (HostEvent event; peers.next_event(event);) kinds.push_back(event.kind);
    return kinds;
  }

  Network network{1};
  HostContext host{{.max_clients = 1}, network.open()};
  std::deque<Session> sessions;
  PeerTable peers{host};
};

TEST_F(Peers, ADroppedOneHoldsItsSeatForTheGraceTime) {
  peers.drop(kStart, welcomed(), Cause::TimedOut);
  peers.update(kStart + host.settings.grace - 1ms);
  EXPECT_THAT(events(), ElementsAre(HostEventKind::Dropped));
  EXPECT_EQ(sent_to<message::Goodbye>(connect()).at(0).cause, Cause::Full);
  peers.update(kStart + host.settings.grace);
  connect();
  EXPECT_THAT(events(), ElementsAre(HostEventKind::Left, HostEventKind::Joining));
}

TEST_F(Peers, AReplacedConnectionIsReportedOnlyAfterTheTimeout) {
  peers.drop(kStart, welcomed(), Cause::Replaced);
  peers.update(kStart + host.settings.timeout - 1ms);
  EXPECT_THAT(events(), IsEmpty());
  peers.update(kStart + host.settings.timeout);
  EXPECT_THAT(events(), ElementsAre(HostEventKind::Dropped));
}

TEST_F(Peers, ARestartedProgramTakesTheSeatAndShutsOutTheOneBefore) {
  const Peer& peer = welcomed();
  const Ticket old_ticket = peer.welcome.ticket;
  Session& restarted = connect(old_ticket);
  EXPECT_THAT(events(), ElementsAre(HostEventKind::Dropped, HostEventKind::Resumed));
  EXPECT_EQ(sessions.front().peer, nullptr);
  EXPECT_EQ(sent_to<message::Goodbye>(sessions.front()).at(0).cause, Cause::Replaced);
  const message::Welcome welcome = sent_to<message::Welcome>(restarted).at(0);
  EXPECT_NE(welcome.ticket, old_ticket);
  EXPECT_EQ(welcome.server_key, host.identity.public_key);
  EXPECT_EQ(welcome.grace_ms, 60'000);

  Session& earlier = connect(old_ticket, {.first_unanswered = 0});
  EXPECT_EQ(sent_to<message::Goodbye>(earlier).at(0).cause, Cause::Replaced);
  EXPECT_EQ(peer.session, &restarted);
}

TEST_F(Peers, OneThatResumesIsShownItsViewUnlessThatHasClosed) {
  Peer& peer = welcomed();
  const auto view = std::make_shared<ReplicatedView>(MatchInfo{"", 1, 1});
  peer.show(view);
  EXPECT_EQ(sent_to<message::MatchStart>(connect(peer.welcome.ticket)).size(), 1);
  peers.end_view(*view, encode(message::MatchEnd{}));
  EXPECT_THAT(sent_to<message::MatchStart>(connect(peer.welcome.ticket)), IsEmpty());
}

}  // namespace
}  // namespace tickmarch::net
