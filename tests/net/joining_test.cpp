#include <gmock/gmock.h>

#include <set>
#include <utility>

#include "raw_peers.h"
#include "rig.h"

namespace tickmarch::net {
namespace {

using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::SizeIs;

constexpr Key kKey = {1, 2, 3};

HostSettings token_settings() {
  return {.private_key = kKey, .require_token = true, .public_addresses = {kServerAddress}};
}

TokenRequest request_for(const Rig& rig, std::uint64_t client_id = 7) {
  return {{kServerAddress}, client_id, kDefaultProtocolId, rig.network.host_time().unix_s};
}

ClientOptions with_token(const TokenRequest& request, const Key& key = kKey) {
  return {.token = make_token(request, key).value()};
}

// Nothing if it gets in.
std::optional<Cause> refusal_of(Rig& rig, const Guest& player) {
  EXPECT_TRUE(rig.run_until([&] { return !player.events.empty(); }));
  return player.cause();
}

std::optional<Cause> refusal_of(Rig& rig, ClientOptions options) {
  return refusal_of(rig, rig.join(std::move(options)));
}

TEST(Joining, NeedsOnlyTheAddress) {
  Rig rig;
  const Guest& player = rig.seated({.name = "Zoë", .match = "second"});
  EXPECT_EQ(player.client->seat(), (Seat{1, 0}));
  EXPECT_EQ(player.events.front().kind, EventKind::Joined);
  EXPECT_EQ(rig.events.at(0).claims.name, "Zoë");
  EXPECT_EQ(rig.events.at(0).match, "second");
  EXPECT_EQ(rig.events.at(0).address, player.port.address);
  EXPECT_EQ(rig.host.counters().datagrams_malformed, 0);
}

TEST(Joining, TakesWhicheverAddressAnswers) {
  Rig rig;
  Guest& player = rig.join();
  rig.start(player, {}, {rig.network.fresh_address(), kServerAddress});
  EXPECT_EQ(refusal_of(rig, player), std::nullopt);
}

TEST(Joining, SaysWhoDidNotAnswer) {
  Rig rig;
  const Guest& player = rig.join({}, {.loss = 1});
  EXPECT_EQ(refusal_of(rig, player), Cause::TimedOut);
  EXPECT_EQ(player.events.back().text, "no answer from 192.0.2.1:4000");
}

TEST(Joining, NeitherPasswordNorNameCrossesTheWireInTheClear) {
  Rig rig({.password = "correct horse"});
  std::string wire;
  rig.network.tap = [&](const Datagram& sent) {
    wire.append(sent.bytes.begin(), sent.bytes.end());
  };
  rig.seated({.name = "Commander", .password = "correct horse"});
  EXPECT_THAT(wire, HasSubstr("NETCODE 1.02"));
  EXPECT_THAT(wire, Not(HasSubstr("horse")));
  EXPECT_THAT(wire, Not(HasSubstr("Commander")));
}

TEST(Joining, GuessesAreLimitedForEachAddress) {
  Rig rig({.password = "right"});
  Guest& guesser =
      rig.join({}, {.delay = 200ms});  // so that each AuthRequest is sent several times
  for (int guess = 0; guess < 4; ++guess) {
    rig.start(guesser, {.password = std::to_string(guess)});
    EXPECT_EQ(refusal_of(rig, guesser), Cause::WrongPassword);
  }
  guesser.port.conditions = {};
  std::optional<Cause> cause;
  for (int guess = 0; guess < 3; ++guess) {
    ++guesser.port.address.port;
    rig.start(guesser, {.password = guess < 2 ? "wrong" : "right"});
    cause = refusal_of(rig, guesser);
  }
  EXPECT_EQ(cause, Cause::TooManyTries);
  EXPECT_EQ(refusal_of(rig, {.password = "right"}), std::nullopt);

  rig.run_for(5s);
  rig.start(guesser, {.password = "right"});
  EXPECT_EQ(refusal_of(rig, guesser), std::nullopt);
}

TEST(Joining, APinnedKeyMustMatch) {
  Rig rig({.private_key = kKey});
  EXPECT_EQ(refusal_of(rig, {.server_key = public_key_of(random_key())}), Cause::WrongServerKey);
  EXPECT_EQ(refusal_of(rig, {.server_key = public_key_of(kKey)}), std::nullopt);
}

TEST(Joining, AFullServerSaysSoUntilSomeoneLeaves) {
  Rig rig({.max_clients = 2});
  Guest& first = rig.seated();
  rig.seated();
  EXPECT_EQ(refusal_of(rig, ClientOptions{}), Cause::Full);
  first.client->leave();
  EXPECT_EQ(refusal_of(rig, ClientOptions{}), std::nullopt);
  EXPECT_EQ(rig.events_of(HostEventKind::Left).at(0).cause, Cause::Quit);
}

TEST(Joining, OneAddressGetsOnlyItsShare) {
  Rig rig({.max_clients_per_address = 1});
  const Address taken = rig.seated().port.address;
  Guest& neighbour = rig.join();
  neighbour.port.address = {taken.ip, 1};
  EXPECT_EQ(refusal_of(rig, neighbour), Cause::Full);
  EXPECT_EQ(refusal_of(rig, ClientOptions{}), std::nullopt);
}

TEST(Joining, TheGamesReasonGetsThroughLoss) {
  Rig rig;
  rig.on_joining = [&](const HostEvent& event) {
    rig.host.dismiss(event.peer, Cause::Banned, "until\nMonday");
  };
  const Guest& player = rig.join({}, {.loss = 0.3});
  EXPECT_EQ(refusal_of(rig, player), Cause::Banned);
  EXPECT_EQ(player.events.back().text, "until?Monday");
  EXPECT_TRUE(rig.run_until([&] { return !rig.host.has_connections(); }, 3s));
}

TEST(Joining, AnotherVersionIsRefusedByBothEnds) {
  Rig rig;
  RawClient later(rig.network);
  later.send_message(message::Hello{kProtocolVersion + 1});
  rig.run_for(200ms);
  EXPECT_EQ(std::get<message::Goodbye>(later.messages.at(0)).cause, Cause::WrongVersion);

  rig.port.receive = [&](const Address& from, Bytes datagram) {
    if (const auto request = read_cookie_request(datagram)) {
      rig.port.send(from, write_cookie_reply({{kProtocolVersion + 1, request->nonce}}));
    }
  };
  EXPECT_EQ(refusal_of(rig, ClientOptions{}), Cause::WrongVersion);
}

TEST(Joining, SixtyFourFromOneAddressInTheSameInstant) {
  Rig rig;
  for (std::uint16_t i = 0; i < 64; ++i) {
    Guest& player = rig.join();
    player.port.address = Address::v4({198, 51, 100, 1}, 1000 + i);
    rig.start(player, {});
  }
  rig.run_for(400ms);
  for (const Guest& player : rig.players) EXPECT_TRUE(player.client->synced());
}

TEST(Joining, ACrowdSharesABoundedPartOfEachTick) {
  Rig rig;
  rig.game.add_units(5000, rig.network);
  std::uint64_t sent = 0;
  std::uint64_t most_in_a_tick = 0;
  rig.on_tick = [&] {
    const std::uint64_t before = std::exchange(sent, rig.host.counters().bytes_sent);
    most_in_a_tick = std::max(most_in_a_tick, sent - before);
  };
  for (int i = 0; i < 64; ++i) rig.join({.spectate = true});
  rig.run_for(1500ms);
  for (const Guest& player : rig.players) EXPECT_TRUE(player.client->synced());
  EXPECT_LT(most_in_a_tick, 300'000);
}

TEST(Tokens, CarrySeatTeamAndName) {
  Rig rig(token_settings());
  TokenRequest request = request_for(rig);
  request.servers.insert(request.servers.begin(), rig.network.fresh_address());  // a dead one
  request.claims = {{3, 2}, false, "Grace"};
  ClientOptions options = with_token(request);
  options.name = "Impostor";
  options.spectate = true;
  rig.seated(options);
  EXPECT_EQ(rig.events.at(0).claims, request.claims);
  EXPECT_EQ(rig.events.at(0).client_id, 7);
}

TEST(Tokens, EachFaultIsNamed) {
  Rig rig(token_settings());
  EXPECT_EQ(refusal_of(rig, ClientOptions{}), Cause::TokenRequired);
  EXPECT_EQ(refusal_of(rig, with_token(request_for(rig), random_key())), Cause::TimedOut);

  TokenRequest old = request_for(rig);
  old.created_unix_s -= old.valid_s;
  EXPECT_EQ(refusal_of(rig, with_token(old)), Cause::TokenExpired);

  TokenRequest foreign = request_for(rig);
  ++foreign.protocol_id;
  EXPECT_EQ(refusal_of(rig, with_token(foreign)), Cause::WrongVersion);
  EXPECT_THAT(rig.events, IsEmpty());
}

TEST(Tokens, NameThePublicAddressRatherThanTheBoundOne) {
  HostSettings settings = token_settings();
  settings.public_addresses = {Address::v4({203, 0, 113, 9}, 9)};
  Rig rig(settings);
  EXPECT_EQ(refusal_of(rig, with_token(request_for(rig))), Cause::TokenInvalid);

  rig.port.address = settings.public_addresses[0];
  TokenRequest request = request_for(rig);
  request.servers = settings.public_addresses;
  EXPECT_EQ(refusal_of(rig, with_token(request)), std::nullopt);
}

TEST(Tokens, AreGoodForOneConnection) {
  Rig rig(token_settings());
  const ClientOptions options = with_token(request_for(rig));
  Guest& player = rig.seated(options);
  player.client->leave();
  rig.run_for(100ms);
  EXPECT_EQ(refusal_of(rig, options), Cause::TokenInvalid);
  rig.start(player, options);
  EXPECT_EQ(refusal_of(rig, player), Cause::TokenInvalid);
}

TEST(Tokens, ANewOneWithTheSameIdTakesTheSeatBack) {
  Rig rig(token_settings());
  rig.seated(with_token(request_for(rig, 1)));
  rig.seated(with_token(request_for(rig, 2))).client.reset();
  rig.run_for(2s);
  EXPECT_EQ(rig.seated(with_token(request_for(rig, 2))).client->seat().player, 2);
  EXPECT_THAT(rig.events_of(HostEventKind::Joining), SizeIs(2));
}

TEST(Tokens, AreTriedForTheWholeConnectTimeout) {
  Rig rig(token_settings());
  TokenRequest patient = request_for(rig);
  patient.timeout_s = 8;
  rig.seated(with_token(patient)).client.reset();
  EXPECT_EQ(refusal_of(rig, with_token(request_for(rig))), std::nullopt);
  EXPECT_THAT(rig.events_of(HostEventKind::Resumed), SizeIs(1));
}

TEST(Tokens, RepeatNoNonceOnARestartedServer) {
  ClientOptions options;
  std::set<std::pair<bool, std::uint64_t>> nonces;  // each direction has a key
  int repeats = 0;
  for (int run = 0; run < 2; ++run) {
    Rig rig(token_settings());
    if (run == 0) options = with_token(request_for(rig));
    rig.network.tap = [&](const Datagram& sent) {
      const auto outer = read_netcode_packet(sent.bytes);
      if (outer && !nonces.emplace(sent.to == kServerAddress, outer->sequence).second) {
        ++repeats;
      }
    };
    Guest& player = rig.seated(options);
    player.port.address = rig.network.fresh_address();
    rig.run_for(1s);
    EXPECT_EQ(rig.host.stats(rig.events.at(0).peer)->address, player.port.address);
  }
  EXPECT_GT(nonces.size(), 40);
  EXPECT_EQ(repeats, 0);
}

TEST(Tokens, AHolderReconnectsAfterItsTokenHasExpired) {
  Rig rig(token_settings());
  TokenRequest request = request_for(rig);
  request.valid_s = 2;
  Guest& player = rig.seated(with_token(request));
  player.port.conditions.loss = 1;
  rig.run_for(8s);
  player.port.conditions.loss = 0;
  EXPECT_TRUE(rig.run_until([&] { return player.has(EventKind::Resumed); }));
}

// Every datagram of a real join, whole and cut short, is sent again from addresses that never
// answer.
TEST(Strangers, GetNoMoreThanTheySentAndNoSeat) {
  Rig rig({.private_key = kKey, .public_addresses = {kServerAddress}});
  std::vector<Datagram> recorded;
  rig.network.tap = [&](const Datagram& sent) {
    if (sent.to == kServerAddress) recorded.push_back(sent);
  };
  rig.seated().client->leave();
  rig.seated(with_token(request_for(rig))).client->leave();
  const auto unused = read_connect_token(with_token(request_for(rig, 9)).token).value();
  const auto request = write_request(unused.sealed);
  recorded.push_back({rig.network.fresh_address(), {}, {request.begin(), request.end()}});
  rig.run_for(100ms);

  std::size_t replied = 0;
  std::size_t replies = 0;
  rig.network.tap = [&](const Datagram& sent) { replied += sent.bytes.size(), ++replies; };
  for (const Datagram& datagram : recorded) {
    for (const Address& from : {datagram.from, rig.network.fresh_address()}) {
      for (const std::size_t size : {datagram.bytes.size(), datagram.bytes.size() / 2}) {
        replied = 0;
        rig.host.receive(rig.network.host_time(), from, Bytes(datagram.bytes).first(size));
        EXPECT_LE(replied, size);
      }
    }
  }
  EXPECT_GT(replies, 4);
  replied = 0;
  rig.run_for(1s);
  EXPECT_EQ(replied, 0);
  EXPECT_THAT(rig.events_of(HostEventKind::Joining), SizeIs(2));
}

TEST(Strangers, JunkIsCountedAndDisturbsNobody) {
  Rig rig;
  Guest& player = rig.seated();
  for (int i = 0; i < 5000; ++i) {
    std::vector<std::uint8_t> junk(rig.network.below(1400));
    for (std::uint8_t& byte : junk) byte = static_cast<std::uint8_t>(rig.network.below(256));
    rig.host.receive(rig.network.host_time(),
                     i % 2 == 0 ? player.port.address : rig.network.fresh_address(), junk);
    player.client->receive(rig.network.now(), kServerAddress, junk);
  }
  EXPECT_GT(rig.host.counters().datagrams_malformed, 4980);  // a few pass for stale copies
  player.client->order({}).value();
  EXPECT_TRUE(rig.run_until([&] { return player.has(EventKind::Accepted); }, 100ms));
}

TEST(Strangers, AFloodOfJoinsIsThrottledWhileOthersGetIn) {
  Rig rig({.password = "secret"});
  Datagram ask;
  rig.network.tap = [&](const Datagram& sent) {
    if (read_auth_request(sent.bytes)) ask = sent;
  };
  ASSERT_EQ(refusal_of(rig, ClientOptions{}), Cause::WrongPassword);
  rig.on_tick = [&, ask] {
    for (int i = 0; i < 1000; ++i) rig.host.receive(rig.network.host_time(), ask.from, ask.bytes);
  };
  const Guest& honest = rig.join({.password = "secret"});
  rig.run_for(250ms);
  EXPECT_TRUE(honest.has(EventKind::Joined));
  EXPECT_GT(rig.host.counters().datagrams_throttled, 4700);
}

TEST(Strangers, OneWhoNeverSaysHelloIsDropped) {
  Rig rig;
  RawClient mute(rig.network);
  rig.on_tick = [&] { mute.send_units(0, {}); };
  rig.run_for(4s);
  EXPECT_TRUE(mute.is_connected());
  rig.run_for(2s);
  EXPECT_FALSE(mute.is_connected());
  EXPECT_THAT(rig.events, IsEmpty());
}

}  // namespace
}  // namespace tickmarch::net
