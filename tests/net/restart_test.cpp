// Clients that outlive their server, and come back to the next one.
#include <gmock/gmock.h>

#include "rig.h"

namespace tickmarch::net {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::SizeIs;

constexpr ReturnId kExpected = 7;

struct Restart : ::testing::Test {
  // What a game would have stored of its first client, had it saved now.
  ClientRecord saved() const {
    ClientRecord record = rig.events_of(HostEventKind::Joining).at(0).record.value();
    for (const HostEvent& event : rig.events) {
      if (event.kind == HostEventKind::Resumed) record.program = event.record.value().program;
      if (event.kind == HostEventKind::Ordered)
        record.orders.add(event.order_number, event.order.target == 0, 40);
    }
    return record;
  }
  void restart(const ClientRecord& record) {
    rig.restart(settings);
    ASSERT_TRUE(rig.host.expect(kExpected, record));
  }
  // The rig rejects an order with a target.
  static void give(Guest& player, int mark, UnitId target = 0) {
    ASSERT_TRUE(player.client->order({.to = {mark}, .target = target}));
  }
  std::vector<int> marks() const {
    std::vector<int> found;
    for (const HostEvent& event : rig.events_of(HostEventKind::Ordered))
      found.push_back(event.order.to.x);
    return found;
  }
  static std::vector<std::string> verdicts(const Guest& player) {
    std::vector<std::string> found;
    for (const Event& event : player.events) {
      if (event.kind == EventKind::Accepted) found.emplace_back("accepted");
      if (event.kind == EventKind::Rejected) found.push_back(event.text);
    }
    return found;
  }
  ClientOptions with_token(std::uint64_t client_id) const {
    return {.token = make_token({.servers = {kServerAddress},
                                 .client_id = client_id,
                                 .created_unix_s = rig.network.host_time().unix_s},
                                *settings.private_key)
                         .value()};
  }

  HostSettings settings{
      .private_key = random_key(), .password = "sesame", .public_addresses = {kServerAddress}};
  Rig rig{settings};
};

TEST_F(Restart, AClientComesBackToAnEarlierTickAndGoesOnWithItsOrders) {
  rig.game.add_units(20, rig.network);
  Guest& player = rig.seated({.password = "sesame"});
  give(player, 0);
  rig.run_for(1s);
  const ClientRecord record = saved();
  const Game before = rig.game;
  give(player, 1);  // accepted, and lost with the rest of these ticks
  rig.turning = 0.1;
  rig.run_for(20s);
  const Tick reached = player.client->tick();

  rig.turning = 0;
  rig.game = before;
  restart(record);
  give(player, 2);
  rig.run_for(7s);
  EXPECT_THAT(player.events_of(EventKind::Resumed), SizeIs(1));
  EXPECT_EQ(rig.events_of(HostEventKind::Joining).at(0).returning, kExpected);
  EXPECT_THAT(marks(), ElementsAre(2));
  EXPECT_THAT(verdicts(player), ElementsAre("accepted", "accepted", "accepted"));
  EXPECT_LT(player.client->tick(), reached);
  EXPECT_NEAR(player.client->render_tick(), rig.game.tick, 5);
  EXPECT_LT(rig.worst_error(player), 0.1);
}

TEST_F(Restart, OrdersWhoseVerdictsWereLostGetThemAndAreNotAppliedAgain) {
  Guest& player = rig.seated({.password = "sesame"});
  rig.flushes = false;
  give(player, 0);
  give(player, 1, 5);
  give(player, 2);
  rig.run_for(200ms);
  const ClientRecord record = saved();
  give(player, 3);
  rig.run_for(200ms);
  ASSERT_THAT(marks(), ElementsAre(0, 1, 2, 3));
  ASSERT_THAT(verdicts(player), IsEmpty());

  restart(record);
  rig.flushes = true;
  rig.run_for(7s);
  EXPECT_THAT(marks(), ElementsAre(3));
  EXPECT_THAT(verdicts(player),
              ElementsAre("accepted", "it was rejected before the server restarted", "accepted",
                          "accepted"));
  EXPECT_EQ(player.events_of(EventKind::Accepted).at(1).tick, 40);
}

TEST_F(Restart, ASuspendedHostAnswersWhatItOwesAndItsClientsKeepTrying) {
  Guest& player = rig.seated({.password = "sesame"});
  give(player, 0);
  rig.flushes = false;
  rig.run_for(200ms);
  const ClientRecord record = saved();
  rig.host.suspend();
  rig.flushes = true;
  rig.run_for(10s);
  EXPECT_FALSE(rig.host.has_connections());
  EXPECT_THAT(verdicts(player), ElementsAre("accepted"));
  EXPECT_EQ(player.client->state(), ClientState::Reconnecting);

  restart(record);
  rig.run_for(1s);
  EXPECT_TRUE(player.client->synced());
}

TEST_F(Restart, ARecordIsNoTicketAndHoldsNoPartOfItsSecret) {
  Guest& player = rig.seated({.password = "sesame"});
  const std::vector<std::uint8_t> stored = saved().encode();
  std::vector<std::uint8_t> ticket = from_base64(player.client->ticket()).value();
  for (int at = 0; at + 4 <= 12; ++at)
    EXPECT_THAT(std::ranges::search(stored, std::span(ticket).subspan(at, 4)), IsEmpty());

  const ClientRecord record = saved();
  player.client.reset();
  restart(record);
  std::ranges::copy(record.ticket_mac, ticket.begin());
  const Guest& other = rig.join({.ticket = to_base64(ticket)});
  rig.run_for(1s);
  EXPECT_EQ(other.cause(), Cause::SeatLost);
}

TEST_F(Restart, NeedsTheSameKeyAndARecordThatIsNotForgotten) {
  const Guest& player = rig.seated({.password = "sesame"});
  const ClientRecord record = saved();
  rig.restart({.private_key = random_key()});
  EXPECT_FALSE(rig.host.expect(kExpected, record));
  rig.restart({});
  EXPECT_FALSE(rig.host.expect(kExpected, record));
  restart(record);
  rig.host.forget(kExpected);
  rig.run_for(7s);
  EXPECT_EQ(player.cause(), Cause::SeatLost);

  Rig keyless;
  keyless.seated();
  EXPECT_EQ(keyless.events.at(0).record, std::nullopt);
}

TEST_F(Restart, ATicketIsSpentOnceItsClientHasComeBackAndLeft) {
  Guest& player = rig.seated({.password = "sesame"});
  const std::string ticket = player.client->ticket();
  restart(saved());
  rig.run_for(7s);
  ASSERT_TRUE(player.has(EventKind::Resumed));
  player.client->leave();
  rig.run_for(1s);
  const Guest& again = rig.join({.ticket = ticket});
  rig.run_for(1s);
  EXPECT_EQ(again.cause(), Cause::SeatLost);
}

TEST_F(Restart, ATokenHolderComesBackByItsTicketOrByANewToken) {
  Guest& player = rig.seated(with_token(42));
  give(player, 0);
  rig.run_for(1s);
  const ClientRecord record = saved();
  settings.require_token = true;
  restart(record);
  rig.run_for(7s);
  EXPECT_TRUE(player.has(EventKind::Resumed));
  EXPECT_EQ(rig.events.at(0).client_id, 42);

  player.client.reset();
  restart(record);
  rig.seated(with_token(43));
  give(rig.seated(with_token(42)), 1);
  rig.run_for(1s);
  EXPECT_EQ(rig.events.at(0).returning, std::nullopt);
  EXPECT_EQ(rig.events.at(1).returning, kExpected);
  EXPECT_EQ(rig.events.at(2).order_number, 1);
}

TEST_F(Restart, OnlyTheLastProgramThatHeldTheSeatComesBack) {
  for (const bool is_saved_since : {false, true}) {
    rig.restart(settings);
    Guest& first = rig.seated({.password = "sesame"});
    give(first, 0);
    rig.run_for(1s);
    ClientRecord record = saved();
    first.port.conditions.loss = 1;
    Guest& second = rig.seated({.ticket = first.client->ticket()});
    if (is_saved_since) record = saved();

    restart(record);
    second.port.conditions.loss = is_saved_since ? 1 : 0;
    first.port.conditions.loss = is_saved_since ? 0 : 1;
    give(second, 1);
    rig.run_for(7s);
    first.port.conditions.loss = second.port.conditions.loss = 0;
    rig.run_for(7s);
    EXPECT_EQ(first.cause(), Cause::Replaced);
    EXPECT_THAT(marks(), ElementsAre(1));
    EXPECT_THAT(verdicts(second), ElementsAre("accepted"));
    second.client.reset();
  }
}

TEST(OrderLedger, NeverGivesAWrongVerdictAndForgetsOnlyUpToAnOldRejection) {
  Network dice(1);
  OrderLedger ledger;
  std::vector<bool> accepted;
  for (int step = 0; step < 300; ++step) {
    if (dice.chance(0.03)) accepted.resize(accepted.size() + 1 + dice.below(70), false);
    accepted.push_back(!dice.chance(0.02));
    ledger.add(accepted.size() - 1, accepted.back(), step);
    bool is_known = true;
    for (std::size_t age = 0; age < accepted.size(); ++age) {
      const std::size_t number = accepted.size() - 1 - age;
      is_known = is_known && (age < OrderLedger::kRemembered || accepted[number]);
      ASSERT_EQ(ledger.was_accepted(number),
                is_known ? std::optional<bool>(accepted[number]) : std::nullopt);
    }
  }
}

TEST(ClientRecord, KeepsItsLayoutAndSkipsWhatALaterVersionAdds) {
  const ClientRecord record{{1, 2, 3, 4}, {5}, 6, 7, {8, 9, 10, 11}};
  std::vector<std::uint8_t> stored = record.encode();
  EXPECT_EQ(to_base64(stored),
            "PQECAwQFAAAAAAAAAAAAAAAAAAAABgAAAAEHAAAAAAAAAAgAAAAAAAAACQAAAAAAAAAKAAAAAAAAAAsAAAA=");
  for (std::size_t size = 0; size < stored.size(); ++size) {
    Bytes cut = Bytes(stored).first(size);
    EXPECT_EQ(ClientRecord::decode(cut), std::nullopt);
  }
  ++stored[0];
  stored.insert(stored.end(), {98, 99});
  Bytes later = stored;
  EXPECT_EQ(ClientRecord::decode(later), record);
  EXPECT_THAT(later, ElementsAre(99));
}

}  // namespace
}  // namespace tickmarch::net
