#include "tickmarch/net/transport/netcode_client.h"

#include "tickmarch/net/common/token_bucket.h"

namespace tickmarch::net {

Connection::Connection(ConnectToken token, DatagramSink& sink, Time now,
                       std::uint64_t first_sequence)
    : token_(std::move(token)), sink_(&sink), started_(now), next_sequence_(first_sequence) {
  enter(now, State::Requesting);
}

std::optional<Bytes> Connection::receive(Time now, const Address& from, Bytes datagram) {
  const auto envelope = read_envelope(datagram);
  if (!envelope || state_ == State::Closed || from != server()) return {};
  const EnvelopeType type = envelope->type;
  const bool is_refusal = type == EnvelopeType::Denied || type == EnvelopeType::Refusal;
  const bool is_sequenced = !is_refusal && type != EnvelopeType::Challenge;
  if (is_sequenced && window_.has_seen(envelope->sequence)) return {};
  const auto body =
      open_envelope(*envelope, token_.sealed.protocol_id, token_.terms.keys.to_client, buffer_);
  if (!body) return {};
  if (is_sequenced) window_.record(envelope->sequence);

  if (state_ != State::Connected) {
    if (is_refusal) {
      fail(now, body->empty() ? Cause::Full : static_cast<Cause>(body->front()));
    } else if (type == EnvelopeType::Challenge && state_ == State::Requesting) {
      Reader(*body).fill(challenge_);
      enter(now, State::Responding);
    } else if (type == EnvelopeType::KeepAlive && state_ == State::Responding) {
      enter(now, State::Connected);
    }
    return {};
  }
  if (type == EnvelopeType::KeepAlive || type == EnvelopeType::Payload) last_heard_ = now;
  if (type == EnvelopeType::Probe) send(now, EnvelopeType::ProbeReply, *body);
  if (type == EnvelopeType::Disconnect) fail(now, Cause::ServerClosed);
  return type == EnvelopeType::Payload ? body : std::nullopt;
}

void Connection::update(Time now) {
  if (state_ == State::Closed) return;
  const auto life_s = static_cast<double>(token_.sealed.expires_unix_s - token_.created_unix_s);
  if (state_ != State::Connected && seconds(now - started_) >= life_s) {
    state_ = State::Closed;
    cause_ = Cause::TokenExpired;
  } else if (now - last_heard_ >= token_.terms.timeout()) {
    fail(now, Cause::TimedOut);
  } else if (now - last_sent_ >= kResendInterval) {
    send_for_state(now);
  }
}

void Connection::send(Time now, Bytes payload) {
  if (state_ == State::Connected) send(now, EnvelopeType::Payload, payload);
}

void Connection::disconnect(Time now) {
  // The server may already count a client that is still responding as connected.
  if (state_ == State::Connected || state_ == State::Responding) {
    for (int copy = 0; copy < kDisconnectCopies; ++copy) send(now, EnvelopeType::Disconnect, {});
  }
  state_ = State::Closed;
  cause_ = Cause::Quit;
}

void Connection::start_over(Time now) {
  server_ = 0;
  window_ = {};
  enter(now, State::Requesting);
}

void Connection::enter(Time now, State state) {
  state_ = state;
  last_heard_ = now;
  send_for_state(now);
}

// Until it is connected, a failure moves on to the token's next server.
void Connection::fail(Time now, Cause cause) {
  if (cause_ == Cause::Other || cause != Cause::TimedOut || state_ == State::Connected) {
    cause_ = cause;  // a refusal says more than a later silence
  }
  if (state_ == State::Connected || server_ + 1 == token_.terms.servers.size()) {
    state_ = State::Closed;
    return;
  }
  ++server_;
  window_ = {};
  enter(now, State::Requesting);
}

void Connection::send(Time now, EnvelopeType type, Bytes body) {
  last_sent_ = now;
  sink_->send(server(), SealedEnvelope(type, next_sequence_++, body, token_.sealed.protocol_id,
                                       token_.terms.keys.to_server)
                            .bytes());
}

void Connection::send_for_state(Time now) {
  if (state_ == State::Requesting) {
    last_sent_ = now;
    sink_->send(server(), write_request(token_.sealed));
  } else if (state_ == State::Responding) {
    send(now, EnvelopeType::Response, challenge_);
  } else {
    send(now, EnvelopeType::KeepAlive, ByteArray<8>{});
  }
}

}  // namespace tickmarch::net
