// The inside of a Host. inbound.cpp takes what clients send, and host.cpp what the game asks.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "tickmarch/net/host.h"
#include "tickmarch/net/host/order_book.h"
#include "tickmarch/net/host/packet_scheduler.h"
#include "tickmarch/net/session/status_query.h"
#include "tickmarch/net/transport/handshake_server.h"
#include "tickmarch/net/transport/netcode_server.h"

namespace tickmarch::net {

class Host::Impl final : private NetcodeServer::Handler, private DatagramSink {
 public:
  Impl(HostSettings settings, DatagramSink& sink);

 private:
  friend class Host;

  // Lasts as long as a connection.
  struct Session {
    PacketScheduler scheduler;
    VerifiedToken verified;
    Time hello_by;
    std::optional<PeerId> peer;
  };
  // Lasts as long as a seat.
  struct Peer {
    Ticket ticket = random_bytes<16>();  // a secret, and then which program has the seat
    std::optional<std::uint64_t> client_id;
    std::optional<ConnectionIndex> connection;
    Address address;
    Time dropped_at;
    // A new connection has taken the place of its own, and is most likely itself. The game hears of
    // the drop only with the return, so that it neither pauses nor hands the army to a bot.
    bool is_reconnecting = false;
    std::optional<Seat> seat;  // once admitted
    bool is_welcomed = false;  // waits for show() or the next flush, so as to name the tick
    std::optional<ViewId> view;
    Area camera;
    OrderBook orders;
    TokenBucket order_allowance, unit_allowance;
    std::deque<message::Order> paced;  // within the limits, but too much for one tick
    TokenBucket pace, requests;
  };
  using Peers = std::map<PeerId, Peer>;

  void send(const Address& to, Bytes datagram) override;
  void on_connected(Time now, ConnectionIndex index, const VerifiedToken& verified) override;
  void on_payload(Time now, ConnectionIndex index, Bytes payload) override;
  void on_closed(Time now, ConnectionIndex index, Cause cause) override;

  // These two return false for what breaks the protocol.
  bool take(ConnectionIndex index, Message& message);
  bool take_order(PeerId id, message::Order& numbered);
  void take_request(PeerId id, Request& request);
  void answer_query(const Address& from, const StatusQuery& query);
  void release_orders(PeerId id, Peer& peer);
  void take_hello(ConnectionIndex index, const message::Hello& hello);
  void seat_newcomer(ConnectionIndex index, const message::Hello& hello);
  void resume(ConnectionIndex index, Peers::iterator found, const message::Hello& hello);
  Peers::iterator holder_of(const Ticket& ticket);

  void welcome(Peer& peer);
  void send_verdicts(Peer& peer);
  // Impl the connection from its peer, if it has one, and closes it once it has been told why.
  void turn_away(ConnectionIndex index, Cause cause, std::string_view reason = {});
  void remove(PeerId id, Cause cause);
  void flush(ConnectionIndex index, double sync_share_bytes);

  Peer* find(PeerId id);
  ReplicatedView* find_view(ViewId id);
  // Null unless the peer is admitted and connected.
  PacketScheduler* outbox_of(const Peer* peer);
  // The same, after the welcome, which nothing may overtake.
  PacketScheduler* welcomed_outbox_of(PeerId id);

  HostSettings settings_;
  DatagramSink& sink_;
  HostCounters counters_;
  HandshakeServer handshake_;
  NetcodeServer netcode_;
  Time now_;

  std::vector<std::unique_ptr<Session>> sessions_;  // by connection
  Peers peers_;
  std::map<ViewId, std::shared_ptr<ReplicatedView>> views_;
  PeerId next_peer_ = 1;
  ViewId next_view_ = 1;
  std::deque<HostEvent> events_;
  ServerSummary summary_;
  TokenBucket queries_;

  Packet received_;
  PacketWriter writer_;
};

}  // namespace tickmarch::net
