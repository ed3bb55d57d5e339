// Owns the two transports, and a Session for each of their connections. Inbound, it reassembles
// packets into messages for the PeerTable; outbound, it sends what each session has scheduled.
#pragma once

#include <memory>
#include <vector>

#include "tickmarch/net/host/peer_table.h"
#include "tickmarch/net/transport/netcode_server.h"
#include "tickmarch/net/transport/socket_server.h"

namespace tickmarch::net {

class SessionTable final : private Transport::Handler {
 public:
  SessionTable(HostContext& host, PeerTable& peers, HandshakeServer& handshake);

  void receive(HostTime now, const Address& from, Bytes datagram, Time arrived);
  void receive(HostTime now, const SocketEvent& event);
  void update(Time now);
  // Sends a round of packets to each session, and closes those that are finished or too slow.
  void flush(Time now);

  std::vector<PacketScheduler*> showing(const ReplicatedView& view);
  // Whether any session has a peer, or is still saying goodbye.
  bool has_clients() const;

 private:
  void on_connected(Time now, ConnectionIndex index, const VerifiedToken& verified) override;
  void on_payload(Time now, ConnectionIndex index, Bytes payload) override;
  void on_closed(Time now, ConnectionIndex index, Cause cause) override;
  void flush(Time now, ConnectionIndex index, double sync_share_bytes);
  Transport& transport_of(ConnectionIndex index);

  HostContext& host_;
  PeerTable& peers_;
  NetcodeServer netcode_{host_, *this};
  SocketServer sockets_;
  std::vector<std::unique_ptr<Session>> sessions_;  // by connection
  Time arrived_;                                    // of the payload that is being received
  Packet received_;
  PacketWriter writer_;
};

}  // namespace tickmarch::net
