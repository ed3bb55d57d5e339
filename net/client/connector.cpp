#include "tickmarch/net/client/connector.h"

namespace tickmarch::net {

Result<void> take_ticket(std::string_view text, HandshakeClient::Target& target) {
  const auto bytes = from_base64(text);
  if (!bytes || bytes->size() != sizeof(Ticket) + sizeof(Key)) {
    return failure("the ticket is not one that a client gave");
  }
  ByteReader in(*bytes);
  target.ticket = in.array<Ticket>();
  target.server_key = in.array<Key>();
  return {};
}

Connector::Connector(HandshakeClient::Target target, std::optional<ConnectToken> token,
                     DatagramSink& sink, Time now)
    : target_(std::move(target)), sink_(sink), needs_token_(token.has_value()) {
  if (token) {
    token->params.servers = target_.addresses;
    connection_.emplace(std::move(*token), sink, now, random_first_sequence());
  } else {
    reconnect(now);
  }
}

std::optional<Bytes> Connector::receive(Time now, const Address& from, Bytes datagram) {
  if (connection_) {
    const auto payload = connection_->receive(now, from, datagram);
    follow_connection(now);
    return payload;
  }
  auto answer = handshake_ ? handshake_->receive(now, from, datagram) : std::nullopt;
  if (!answer) return {};
  handshake_.reset();
  if (*answer) {
    connection_.emplace(std::move(**answer), sink_, now);
  } else if (answer->error() == Cause::WrongServerKey && target_.ticket != Ticket{}) {
    fail(Cause::SeatLost);  // the server has restarted with a new key
  } else {
    fail(answer->error());
  }
  return {};
}

void Connector::update(Time now) {
  if (handshake_) handshake_->update(now);
  if (!connection_) return;
  connection_->update(now);
  follow_connection(now);
}

void Connector::follow_connection(Time now) {
  if (connection_->state() == NetcodeClient::State::Connected) state_ = State::Up;
  if (connection_->state() != NetcodeClient::State::Closed) return;
  const Cause cause = connection_->cause();
  // The server may be starting, or may still count this client's last run as connected.
  if (needs_token_ && state_ == State::Connecting && cause == Cause::TimedOut) {
    connection_->try_server(now, 0);
    return;
  }
  connection_.reset();
  if (state_ == State::Up && !needs_token_) {
    state_ = State::Lost;
  } else if (needs_token_ || (cause == Cause::Full && target_.ticket == Ticket{})) {
    fail(cause);
  } else {
    reconnect(now);  // the token expired, or the client's address changed
  }
}

void Connector::keep_seat(const Ticket& ticket, const Key& server_key) {
  target_ = {{connection_->server()}, server_key, {}, ticket};
  needs_token_ = false;
}

void Connector::reconnect(Time now) {
  state_ = State::Connecting;
  handshake_.emplace(target_, sink_).update(now);
}

void Connector::disconnect(Time now) {
  if (connection_) connection_->disconnect(now);
  fail(Cause::Quit);
}

void Connector::fail(Cause cause) {
  connection_.reset();
  handshake_.reset();
  state_ = State::Failed;
  cause_ = cause;
}

}  // namespace tickmarch::net
