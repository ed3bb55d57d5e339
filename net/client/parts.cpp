#include "tickmarch/net/client/parts.h"

#include <utility>

namespace tickmarch::net {
namespace {

using std::chrono::milliseconds;

constexpr int kMinBytesPerSecond = 16'000;
constexpr int kMaxBytesPerSecond = 512'000;
// Each ack covers 32 packets, so each packet is acknowledged four times over.
constexpr int kPacketsForAnAck = 8;
constexpr Duration kAckInterval = milliseconds(20);
constexpr Duration kCameraInterval = milliseconds(100);

}  // namespace

Client::Parts::Parts(HandshakeClient::Target target, std::optional<ConnectToken> token,
                     const ClientOptions& options, DatagramSink& sink, Time now)
    : hello_{kProtocolVersion, options.name, options.spectate, options.match},
      reconnect_timeout_(options.reconnect_timeout),
      now_(now),
      give_up_at_(now + options.connect_timeout),
      connector_(std::move(target), std::move(token), sink, now) {}

void Client::Parts::receive(Time now, const Address& from, Bytes datagram) {
  if (state_ == ClientState::Closed || datagram.size() > kMaxDatagramBytes) return;
  now_ = now;
  const auto payload = connector_.receive(now, from, datagram);
  follow_line();
  if (!payload || !read_packet(*payload, received_)) return;
  endpoint_->count_received(payload->size());
  if (!take_packet()) close(Cause::ProtocolError);
  if (endpoint_ && endpoint_->unacknowledged_packets() >= kPacketsForAnAck) send_packet(false);
}

void Client::Parts::update(Time now) {
  now_ = now;
  clock_.advance(now);
  if (state_ == ClientState::Closed) return;
  if (endpoint_) send_due();
  connector_.update(now);
  follow_line();
  if (state_ == ClientState::Connecting && now >= give_up_at_) {
    close(Cause::TimedOut, "no answer from " + to_string(connector_.target().addresses.front()));
  } else if (state_ == ClientState::Reconnecting && now >= give_up_at_) {
    close(Cause::TimedOut);
  }
}

void Client::Parts::follow_line() {
  switch (connector_.state()) {
    case Connector::State::Connecting:
      break;
    case Connector::State::Up:
      if (endpoint_) break;
      endpoint_.emplace(CongestionControl(kMinBytesPerSecond, kMaxBytesPerSecond));
      if (state_ == ClientState::Reconnecting) hello_.first_unanswered = first_number_ + answered_;
      endpoint_->outgoing().post(encode(hello_));
      send_packet(true);
      break;
    case Connector::State::Lost:
      endpoint_.reset();
      match_starts_after_.reset();
      camera_sent_ = {};
      if (state_ == ClientState::Joined) {
        state_ = ClientState::Reconnecting;
        synced_ = false;
        give_up_at_ = now_ + reconnect_timeout_;
        events_.push_back({EventKind::Interrupted, clock_.newest()});
      }
      connector_.reconnect(now_);
      break;
    case Connector::State::Failed:
      close(connector_.cause(),
            connector_.cause() == Cause::WrongPassword && connector_.target().password.empty()
                ? "the server needs a password"
                : "");
      break;
  }
}

void Client::Parts::send_due() {
  endpoint_->update(now_);
  endpoint_->deliveries().clear();
  stats_ = endpoint_->stats();
  if (state_ == ClientState::Joined && camera_ != camera_sent_ && now_ >= camera_due_) {
    endpoint_->outgoing().post(encode(message::Camera{camera_}));
    camera_sent_ = camera_;
    camera_due_ = now_ + kCameraInterval;
  }
  while (endpoint_->outgoing().has_due(now_) && endpoint_->congestion().available(now_) > 0)
    send_packet(true);

  const Duration patience = endpoint_->unacknowledged_packets() > 0 ? kAckInterval : kHeartbeat;
  if (endpoint_->owes_ack_of_fragments() || now_ - endpoint_->last_sent() >= patience)
    send_packet(false);
}

void Client::Parts::send_packet(bool with_fragments) {
  endpoint_->begin_packet(now_, with_fragments, sending_);
  const Bytes payload = writer_.write(sending_);
  endpoint_->end_packet(now_, sending_, payload.size());
  connector_.send(now_, payload);
}

void Client::Parts::post_requests() {
  for (const Request& request : std::exchange(requests_, {}))
    endpoint_->outgoing().post(encode(request));
}

void Client::Parts::post_order(std::size_t index) {
  unanswered_[index].number = first_number_ + answered_ + index;
  endpoint_->outgoing().post(encode(unanswered_[index]));
}

void Client::Parts::close(Cause cause, std::string text) {
  if (std::exchange(state_, ClientState::Closed) == ClientState::Closed) return;
  connector_.disconnect(now_);
  endpoint_.reset();
  events_.push_back({.kind = EventKind::Left,
                     .tick = clock_.newest(),
                     .cause = cause,
                     .text = text.empty() ? std::string(describe(cause)) : std::move(text)});
}

}  // namespace tickmarch::net
