// The host's side of a WebSocket, in virtual time. tests/tools/web has the real port.
#include <gtest/gtest.h>

#include "rig.h"
#include "tickmarch/net/client/match_replica.h"
#include "tickmarch/net/session/reliable_endpoint.h"
#include "tickmarch/net/transport/socket_opening.h"

namespace tickmarch::net {
namespace {

// One socket whose network keeps all that it does not read, as TCP does.
struct Browser : ::testing::Test, SocketSink {
  void send(SocketId /*socket*/, Bytes message) override {
    unread.emplace_back(message.begin(), message.end());
  }
  void close(SocketId /*socket*/, Cause cause, std::string_view /*reason*/) override {
    closed = cause;
  }

  void say(SocketEvent::Kind kind, Bytes bytes = {}) {
    rig.host.receive(rig.network.host_time(), {kind,
                                               socket,
                                               Address::v4({192, 0, 2, 9}, 1),
                                               rig.network.now(),
                                               {bytes.begin(), bytes.end()}});
  }
  // The cause, if it is refused.
  std::optional<Cause> open(const SocketRequest& request = {}) {
    ++socket;
    closed.reset();
    say(SocketEvent::Kind::Opened, write_socket_request(request));
    unread.clear();
    return closed;
  }
  void join() {
    ASSERT_EQ(open(), std::nullopt);
    endpoint.outgoing().post(encode(message::Hello{}));
    read_for(3s);
    ASSERT_TRUE(match.state().synced);
  }
  void read_for(Duration time) {
    for (Duration spent{}; spent < time; spent += 10ms) {
      rig.run_for(10ms);
      const Time now = rig.network.now();
      for (const auto& payload : std::exchange(unread, {})) {
        read(now, payload);
        if (endpoint.unacknowledged_packets() == 8) answer(now);
      }
      answer(now);
    }
  }
  void answer(Time now) {
    endpoint.begin_packet(now, true, packet);
    const Bytes payload = writer.write(packet);
    endpoint.end_packet(now, packet, payload.size());
    say(SocketEvent::Kind::Message, payload);
  }
  void read(Time now, Bytes payload) {
    ASSERT_TRUE(read_packet(payload, packet) && endpoint.receive(now, packet));
    while (const auto message = endpoint.incoming().next(kMaxMessageBytes).value()) {
      (void)match.apply(now, *message, endpoint.newest_received());
    }
    ASSERT_TRUE(match.apply_units(now, packet, endpoint.last_received()));
  }
  std::size_t unread_bytes() const {
    std::size_t bytes = 0;
    for (const auto& payload : unread) bytes += payload.size();
    return bytes;
  }
  std::vector<std::uint8_t> token(std::uint64_t valid_s = 60) const {
    return make_token({.servers = {kServerAddress},
                       .client_id = 7,
                       .created_unix_s = rig.network.host_time().unix_s,
                       .valid_s = valid_s},
                      key)
        .value();
  }

  Key key = random_key();
  Rig rig{{.private_key = key, .public_addresses = {kServerAddress}, .sockets = this}};
  SocketId socket = 0;
  std::vector<std::vector<std::uint8_t>> unread;
  std::optional<Cause> closed;
  ReliableEndpoint endpoint{CongestionControl(1, 1)};
  Packet packet;
  PacketWriter writer;
  EventQueue events;
  MatchReplica match{events};
};

TEST_F(Browser, AStallBuildsNoBacklogAndIsFollowedByThePresentState) {
  rig.game.add_units(2000, rig.network);
  rig.turning = 0.2;
  const Guest& native = rig.seated();
  join();
  rig.run_for(1s);
  const std::size_t after_one_second = unread_bytes();
  rig.run_for(3s);
  EXPECT_GT(after_one_second, 10'000);
  EXPECT_LT(unread_bytes() - after_one_second, 2000);  // heartbeats
  EXPECT_LT(rig.worst_error(native), 0.5);

  read_for(1s);
  std::vector<Unit> seen;
  match.state().units.units_at(rig.game.tick, seen);
  ASSERT_EQ(seen.size(), 2000);
  for (std::size_t i = 0; i < seen.size(); ++i) {
    ASSERT_NEAR(seen[i].x, rig.game.x[i] / 1024.0, 0.3) << i;
    ASSERT_NEAR(seen[i].y, rig.game.y[i] / 1024.0, 0.3) << i;
  }
  EXPECT_TRUE(rig.events_of(HostEventKind::Dropped).empty());
}

TEST_F(Browser, SilenceDropsItAndKeepsItsSeat) {
  join();
  rig.run_for(6s);
  EXPECT_EQ(closed, Cause::TimedOut);
  EXPECT_EQ(rig.events_of(HostEventKind::Dropped).size(), 1);
  EXPECT_TRUE(rig.events_of(HostEventKind::Left).empty());
}

TEST_F(Browser, OneThatSaysNoHelloIsClosed) {
  ASSERT_EQ(open(), std::nullopt);
  read_for(6s);
  EXPECT_EQ(closed, Cause::TimedOut);
}

TEST_F(Browser, ATokenIsSpentForBothTransports) {
  const auto first = token(), second = token();
  rig.seated({.token = first});
  EXPECT_EQ(open({.token = first}), Cause::TokenInvalid);
  rig.players.front().client->leave();
  ASSERT_EQ(open({.token = second}), std::nullopt);
  const Guest& late = rig.join({.token = second});
  rig.run_for(2s);
  EXPECT_EQ(late.cause(), Cause::TokenInvalid);
}

TEST_F(Browser, TheSealedPartOfATokenIsNotEnoughAndATokenExpires) {
  ConnectToken overheard = read_connect_token(token()).value();
  overheard.params.keys = {};
  EXPECT_EQ(open({.token = write_connect_token(overheard)}), Cause::TokenInvalid);
  const auto brief = token(1);
  rig.run_for(3s);
  EXPECT_EQ(open({.token = brief}), Cause::TokenExpired);
}

}  // namespace
}  // namespace tickmarch::net
