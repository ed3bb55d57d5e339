// The Transport for browsers. It answers the first message of each WebSocket, and then passes
// packets through. It checks passwords and tokens with the same objects as UDP, so a guess or a
// token that was spent on one is spent on both. Encryption is left to TLS.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "tickmarch/net/transport/acceptor.h"
#include "tickmarch/net/transport/handshake_server.h"
#include "tickmarch/net/web_socket.h"

namespace tickmarch::net {

class SocketServer final : public Transport {
 public:
  // Its connections take the indices from `first_index` on.
  SocketServer(HostContext& host, Handler& handler, HandshakeServer& handshake, Acceptor& acceptor,
               ConnectionIndex first_index);

  void receive(HostTime now, const SocketEvent& event);
  // Times out silent clients.
  void update(Time now);

  void send(Time now, ConnectionIndex index, Bytes payload) override;
  void disconnect(Time now, ConnectionIndex index, Cause cause) override;
  const Address& address_of(ConnectionIndex index) const override { return at(index).address; }
  bool queues() const override { return true; }
  ConnectionIndex capacity() const { return static_cast<ConnectionIndex>(clients_.size()); }

 private:
  struct Connection {
    SocketId socket = 0;
    Address address;
    Duration timeout{};
    Time last_heard;
  };

  const Connection& at(ConnectionIndex index) const { return *clients_[index - first_index_]; }
  void open(HostTime now, const SocketEvent& event);
  tl::expected<VerifiedToken, Cause> authenticate(HostTime now, const SocketEvent& event);
  void release(ConnectionIndex index);

  HostContext& host_;
  Handler& handler_;
  HandshakeServer& handshake_;
  Acceptor& acceptor_;
  ConnectionIndex first_index_;
  std::vector<std::optional<Connection>> clients_;
  std::map<SocketId, ConnectionIndex> by_socket_;
};

}  // namespace tickmarch::net
