// The inside of a Client. parts.cpp keeps the connection going, and inbound.cpp takes messages.
#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "tickmarch/net/client.h"
#include "tickmarch/net/client/connector.h"
#include "tickmarch/net/client/playout_clock.h"
#include "tickmarch/net/replication/replica.h"
#include "tickmarch/net/session/reliable_endpoint.h"

namespace tickmarch::net {

class Client::Parts {
 public:
  Parts(HandshakeClient::Target target, std::optional<ConnectToken> token,
        const ClientOptions& options, DatagramSink& sink, Time now);

 private:
  friend class Client;

  void receive(Time now, const Address& from, Bytes datagram);
  void update(Time now);
  void follow_line();
  void send_due();
  void send_packet(bool with_fragments);
  void post_requests();
  void post_order(std::size_t index);
  void close(Cause cause, std::string text = {});

  // These return false for what breaks the protocol.
  bool take_packet();
  bool take(const message::Welcome& welcome);
  bool take(const message::Verdict& verdict);
  bool take(const message::MatchStart& start);
  bool take(const message::Terrain& piece);
  bool take(const message::Synced& synced);
  bool take(const message::Notice& notice);
  bool take(const message::MatchEnd& end);
  bool take(const message::Lobby& told);
  bool take(const message::Chat& told);
  bool take(const message::Refusal& refusal);
  bool take(const message::PlayerFields& fields);
  bool take(const Inspection& inspection);
  bool take(const Message& message);

  // The bytes of the kinds of event that can be large.
  static std::size_t bulk_of(const Event& event);

  message::Hello hello_;
  Duration reconnect_timeout_;
  Time now_, give_up_at_;
  ClientState state_ = ClientState::Connecting;
  Connector connector_;
  std::optional<ReliableEndpoint> endpoint_;  // while the line is up
  LinkStats stats_;
  Packet received_, sending_;
  PacketWriter writer_;

  Seat seat_;
  std::string ticket_;
  std::deque<message::Order> unanswered_;
  std::uint64_t answered_ = 0;
  std::uint64_t first_number_ = 0;  // the server's number for this client's order 0
  std::vector<Request> requests_;   // still to be sent
  Area camera_, camera_sent_;
  Time camera_due_;

  Lobby lobby_;
  Inspection inspection_;
  MatchInfo match_;
  std::array<std::vector<std::int32_t>, kMaxPlayers> player_fields_;
  std::vector<std::uint8_t> terrain_;
  Replica replica_;
  PlayoutClock clock_;
  bool synced_ = false;
  TokenBucket match_starts_;
  // Packets up to this number may hold the units of another match.
  std::optional<std::int64_t> match_starts_after_;

  std::deque<Event> events_;
  std::size_t queued_bytes_ = 0;  // the sum of their bulk
};

}  // namespace tickmarch::net
