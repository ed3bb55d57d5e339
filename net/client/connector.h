// Gets a connection to the server, by token or by handshake, and gets it back when it is lost.
#pragma once

#include <optional>
#include <string>

#include "tickmarch/net/transport/handshake_client.h"
#include "tickmarch/net/transport/netcode_client.h"

namespace tickmarch::net {

class Line {
 public:
  enum class State : std::uint8_t { Dialling, Up, Lost, Failed };

  Line(Dialer::Target target, std::optional<ConnectToken> token, DatagramSink& sink, Time now);

  std::optional<Bytes> receive(Time now, const Address& from, Bytes datagram);
  void update(Time now);
  void send(Time now, Bytes payload) { connection_->send(now, payload); }

  // From now on, a redial goes to this server alone, and asks for this seat.
  void keep_seat(const Ticket& ticket, const Key& server_key);
  // After Lost.
  void redial(Time now);
  void hang_up(Time now);

  State state() const { return state_; }
  Cause cause() const { return cause_; }  // after Failed
  const Dialer::Target& target() const { return target_; }

 private:
  void follow_connection(Time now);
  void fail(Cause cause);

  Dialer::Target target_;
  DatagramSink& sink_;
  bool needs_token_;
  State state_ = State::Dialling;
  Cause cause_ = Cause::Other;
  std::optional<Dialer> dialer_;
  std::optional<Connection> connection_;
};

}  // namespace tickmarch::net
