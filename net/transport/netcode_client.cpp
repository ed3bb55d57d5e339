#include "tickmarch/net/transport/netcode_client.h"

#include "tickmarch/net/common/token_bucket.h"

namespace tickmarch::net {

NetcodeClient::NetcodeClient(ConnectToken token, DatagramSink& sink, Time now,
                             std::uint64_t first_sequence)
    : token_(std::move(token)), sink_(sink), started_(now), next_sequence_(first_sequence) {
  enter(now, State::Requesting);
}

std::optional<Bytes> NetcodeClient::receive(Time now, const Address& from, Bytes datagram) {
  const auto packet = read_netcode_packet(datagram);
  if (!packet || state_ == State::Closed || from != server()) return {};
  const NetcodeType type = packet->type;
  const bool is_refusal = type == NetcodeType::Denied || type == NetcodeType::Refusal;
  const bool is_sequenced = !is_refusal && type != NetcodeType::Challenge;
  if (is_sequenced && window_.has_seen(packet->sequence)) return {};
  const auto body =
      unseal_packet(*packet, token_.sealed.protocol_id, token_.params.keys.to_client, buffer_);
  if (!body) return {};
  if (is_sequenced) window_.record(packet->sequence);

  if (state_ != State::Connected) {
    if (is_refusal) {
      fail(now, body->empty() ? Cause::Full : static_cast<Cause>(body->front()));
    } else if (type == NetcodeType::Challenge && state_ == State::Requesting) {
      std::ranges::copy(*body, challenge_.begin());
      enter(now, State::Responding);
    } else if (type == NetcodeType::KeepAlive && state_ == State::Responding) {
      enter(now, State::Connected);
    }
    return {};
  }
  if (type == NetcodeType::KeepAlive || type == NetcodeType::Payload) last_heard_ = now;
  if (type == NetcodeType::PathChallenge) send(now, NetcodeType::PathResponse, *body);
  if (type == NetcodeType::Disconnect) fail(now, Cause::ServerClosed);
  return type == NetcodeType::Payload ? body : std::nullopt;
}

void NetcodeClient::update(Time now) {
  if (state_ == State::Closed) return;
  const auto life_s = static_cast<double>(token_.sealed.expires_unix_s - token_.created_unix_s);
  if (state_ != State::Connected && seconds(now - started_) >= life_s) {
    state_ = State::Closed;
    cause_ = Cause::TokenExpired;
  } else if (now - last_heard_ >= token_.params.timeout()) {
    fail(now, Cause::TimedOut);
  } else if (now - last_sent_ >= kResendInterval) {
    send_for_state(now);
  }
}

void NetcodeClient::send(Time now, Bytes payload) {
  if (state_ == State::Connected) send(now, NetcodeType::Payload, payload);
}

void NetcodeClient::disconnect(Time now) {
  // The server may already count a client that is still responding as connected.
  if (state_ == State::Connected || state_ == State::Responding) {
    for (int copy = 0; copy < kDisconnectCopies; ++copy) send(now, NetcodeType::Disconnect, {});
  }
  state_ = State::Closed;
  cause_ = Cause::Quit;
}

void NetcodeClient::try_server(Time now, std::size_t index) {
  server_ = index;
  window_ = {};
  enter(now, State::Requesting);
}

void NetcodeClient::enter(Time now, State state) {
  state_ = state;
  last_heard_ = now;
  send_for_state(now);
}

// Until the client is connected, a failure moves on to the token's next server.
void NetcodeClient::fail(Time now, Cause cause) {
  if (cause_ == Cause::Other || cause != Cause::TimedOut || state_ == State::Connected) {
    cause_ = cause;  // a refusal says more than a later silence
  }
  if (state_ == State::Connected || server_ + 1 == token_.params.servers.size()) {
    state_ = State::Closed;
  } else {
    try_server(now, server_ + 1);
  }
}

void NetcodeClient::send(Time now, NetcodeType type, Bytes body) {
  last_sent_ = now;
  sink_.send(server(), SealedPacket(type, next_sequence_++, body, token_.sealed.protocol_id,
                                    token_.params.keys.to_server)
                           .bytes());
}

void NetcodeClient::send_for_state(Time now) {
  if (state_ == State::Requesting) {
    last_sent_ = now;
    sink_.send(server(), write_request(token_.sealed));
  } else if (state_ == State::Responding) {
    send(now, NetcodeType::Response, challenge_);
  } else {
    send(now, NetcodeType::KeepAlive, ByteArray<8>{});
  }
}

}  // namespace tickmarch::net
