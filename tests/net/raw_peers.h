// A client and a server that connect properly, and then send whatever they are told to.
#pragma once

#include "network.h"
#include "tickmarch/net/client/connector.h"
#include "tickmarch/net/session/reliable_endpoint.h"
#include "tickmarch/net/transport/handshake_server.h"
#include "tickmarch/net/transport/netcode_server.h"

namespace tickmarch::net {

class RawPeer {
 public:
  virtual ~RawPeer() = default;

  virtual void send_payload(Bytes payload) = 0;
  // Adds to the reliable stream. Nothing is resent unless this is called again.
  void send_bytes(Bytes bytes);
  void send_message(const Message& message) { send_bytes(*encode(message)); }
  void send_units(Tick tick, Bytes batches);

  std::vector<Message> messages;  // that came in

 protected:
  explicit RawPeer(Network& network) : network_(network) {}
  void take(Bytes payload);
  Network& network() { return network_; }

 private:
  void send_packet();

  Network& network_;
  ReliableEndpoint endpoint_{CongestionControl(1, 1)};
  Packet packet_;
  PacketWriter writer_;
};

class RawClient final : public RawPeer {
 public:
  // Returns once it is connected to kServerAddress.
  explicit RawClient(Network& network);

  void send_payload(Bytes payload) override;
  bool is_connected() const { return connector_.state() == Connector::State::Up; }

 private:
  Network::Port& port_;
  Connector connector_;
};

class RawServer final : public RawPeer, private NetcodeServer::Handler {
 public:
  explicit RawServer(Network& network);

  void send_payload(Bytes payload) override;
  // Also starts a match of 200 by 100 cells, with one unit type and one field.
  void welcome();

 private:
  void on_connected(Time now, ConnectionIndex index, const VerifiedToken& verified) override;
  void on_payload(Time now, ConnectionIndex index, Bytes payload) override;
  void on_closed(Time now, ConnectionIndex index, Cause cause) override;

  Network::Port& port_;
  HostContext host_{{.max_clients = 1}, port_};
  HandshakeServer handshake_;
  NetcodeServer netcode_;
  std::optional<ConnectionIndex> client_;
};

// One of each kind, with every field set.
std::vector<Message> sample_messages();

}  // namespace tickmarch::net
