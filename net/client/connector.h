// Gets a netcode connection, with a given token or by the handshake, and gets it back with the
// seat's ticket when it is lost. When to give up is left to the Client.
#pragma once

#include <optional>

#include "tickmarch/net/transport/handshake_client.h"
#include "tickmarch/net/transport/netcode_client.h"

namespace tickmarch::net {

// Sets the ticket and the server's key from what Client::ticket() gave.
Result<void> take_ticket(std::string_view text, HandshakeClient::Target& target);

class Connector {
 public:
  enum class State : std::uint8_t { Connecting, Up, Lost, Failed };

  Connector(HandshakeClient::Target target, std::optional<ConnectToken> token, DatagramSink& sink,
            Time now);

  std::optional<Bytes> receive(Time now, const Address& from, Bytes datagram);
  void update(Time now);
  void send(Time now, Bytes payload) { connection_->send(now, payload); }

  // Makes later reconnects go to this server alone, and present this ticket.
  void keep_seat(const Ticket& ticket, const Key& server_key);
  // Call after Lost.
  void reconnect(Time now);
  void disconnect(Time now);

  State state() const { return state_; }
  Cause cause() const { return cause_; }  // after Failed
  const HandshakeClient::Target& target() const { return target_; }

 private:
  void follow_connection(Time now);
  void fail(Cause cause);

  HandshakeClient::Target target_;
  DatagramSink& sink_;
  bool needs_token_;
  State state_ = State::Connecting;
  Cause cause_ = Cause::Other;
  std::optional<HandshakeClient> handshake_;
  std::optional<NetcodeClient> connection_;
};

}  // namespace tickmarch::net
