// The client's state machine: it joins, reconnects and leaves. Each connection that the Connector
// makes gets a new ReliableEndpoint and starts with a Hello. Messages about the seat and the orders
// are handled here, and those about the match are passed on to the MatchReplica.
#pragma once

#include <optional>
#include <vector>

#include "tickmarch/net/client/connector.h"
#include "tickmarch/net/client/match_replica.h"
#include "tickmarch/net/client/order_sender.h"
#include "tickmarch/net/session/reliable_endpoint.h"

namespace tickmarch::net {

class ClientSession {
 public:
  ClientSession(HandshakeClient::Target target, std::optional<ConnectToken> token,
                const ClientOptions& options, DatagramSink& sink, Time now);

  // Client describes these.
  void receive(Time now, const Address& from, Bytes datagram);
  void update(Time now);
  bool next_event(Event& event) { return events_.pop(event); }
  Result<std::uint64_t> order(Order order);
  Result<void> request(Request request);
  void set_camera(Area area) { camera_ = area; }
  void leave();

  ClientState state() const { return state_; }
  Seat seat() const { return seat_; }
  const std::string& ticket() const { return ticket_; }
  const LinkStats& stats() const { return stats_; }
  std::size_t waiting_orders() const { return orders_.size(); }
  const MatchReplica::State& match() const { return match_.state(); }

 private:
  void follow_connector();
  // These two return false for what breaks the protocol.
  bool on_packet();
  bool on_message(const Message& message);
  void on_welcome(const message::Welcome& welcome);
  void send_due();
  void send_packet(bool with_fragments);
  void post_requests();
  void close(Cause cause, std::string text = {});

  message::Hello hello_;
  Duration reconnect_timeout_;
  Time now_, give_up_at_;
  ClientState state_ = ClientState::Connecting;
  Connector connector_;
  std::optional<ReliableEndpoint> endpoint_;  // while there is a connection
  LinkStats stats_;
  Packet received_, sending_;
  PacketWriter writer_;

  Seat seat_;
  std::string ticket_;  // the seat's ticket and the server's key, in base64
  OrderSender orders_;
  std::vector<Request> requests_;  // made while not joined
  Area camera_, camera_sent_;
  Time camera_due_;
  EventQueue events_;
  MatchReplica match_{events_};
};

}  // namespace tickmarch::net
