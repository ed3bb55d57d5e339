#include "tickmarch/net/client/connector.h"

namespace tickmarch::net {

Line::Line(Dialer::Target target, std::optional<ConnectToken> token, DatagramSink& sink, Time now)
    : target_(std::move(target)), sink_(sink), needs_token_(token.has_value()) {
  if (token) {
    token->terms.servers = target_.addresses;
    connection_.emplace(std::move(*token), sink, now, unused_sequence());
  } else {
    redial(now);
  }
}

std::optional<Bytes> Line::receive(Time now, const Address& from, Bytes datagram) {
  if (connection_) {
    const auto payload = connection_->receive(now, from, datagram);
    follow_connection(now);
    return payload;
  }
  auto answer = dialer_ ? dialer_->receive(now, from, datagram) : std::nullopt;
  if (!answer) return {};
  dialer_.reset();
  if (*answer) {
    connection_.emplace(std::move(**answer), sink_, now);
  } else if (answer->error() == Cause::WrongServerKey && target_.ticket != Ticket{}) {
    fail(Cause::SeatLost);  // the server was started afresh
  } else {
    fail(answer->error());
  }
  return {};
}

void Line::update(Time now) {
  if (dialer_) dialer_->update(now);
  if (!connection_) return;
  connection_->update(now);
  follow_connection(now);
}

void Line::follow_connection(Time now) {
  if (connection_->state() == Connection::State::Connected) state_ = State::Up;
  if (connection_->state() != Connection::State::Closed) return;
  const Cause cause = connection_->cause();
  // The server may be starting, or may still count this client's last run as connected.
  if (needs_token_ && state_ == State::Dialling && cause == Cause::TimedOut) {
    connection_->start_over(now);
    return;
  }
  connection_.reset();
  if (state_ == State::Up && !needs_token_) {
    state_ = State::Lost;
  } else if (needs_token_ || (cause == Cause::Full && target_.ticket == Ticket{})) {
    fail(cause);
  } else {
    redial(now);  // the grant went stale, or the address changed under it
  }
}

void Line::keep_seat(const Ticket& ticket, const Key& server_key) {
  target_ = {{connection_->server()}, server_key, {}, ticket};
  needs_token_ = false;
}

void Line::redial(Time now) {
  state_ = State::Dialling;
  dialer_.emplace(target_, sink_).update(now);
}

void Line::hang_up(Time now) {
  if (connection_) connection_->disconnect(now);
  fail(Cause::Quit);
}

void Line::fail(Cause cause) {
  connection_.reset();
  dialer_.reset();
  state_ = State::Failed;
  cause_ = cause;
}

}  // namespace tickmarch::net
