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

Client::Parts::Parts(Dialer::Target target, std::optional<ConnectToken> token,
                     const ClientOptions& options, DatagramSink& sink, Time now)
    : hello_{kProtocolVersion, options.name, options.spectate, options.match},
      reconnect_timeout_(options.reconnect_timeout),
      now_(now),
      give_up_at_(now + options.connect_timeout),
      line_(std::move(target), std::move(token), sink, now) {}

void Client::Parts::receive(Time now, const Address& from, Bytes datagram) {
  if (state_ == ClientState::Closed || datagram.size() > kMaxDatagramBytes) return;
  now_ = now;
  const auto payload = line_.receive(now, from, datagram);
  follow_line();
  if (!payload || !read_packet(*payload, received_)) return;
  link_->count_received(payload->size());
  if (!take_packet()) close(Cause::ProtocolError);
  if (link_ && link_->unacknowledged_packets() >= kPacketsForAnAck) send_packet(false);
}

void Client::Parts::update(Time now) {
  now_ = now;
  clock_.advance(now);
  if (state_ == ClientState::Closed) return;
  if (link_) send_due();
  line_.update(now);
  follow_line();
  if (state_ == ClientState::Connecting && now >= give_up_at_) {
    close(Cause::TimedOut, "no answer from " + to_string(line_.target().addresses.front()));
  } else if (state_ == ClientState::Reconnecting && now >= give_up_at_) {
    close(Cause::TimedOut);
  }
}

void Client::Parts::follow_line() {
  switch (line_.state()) {
    case Line::State::Dialling:
      break;
    case Line::State::Up:
      if (link_) break;
      link_.emplace(Budget(kMinBytesPerSecond, kMaxBytesPerSecond));
      if (state_ == ClientState::Reconnecting) hello_.first_unanswered = first_number_ + answered_;
      link_->outgoing().post(encode(hello_));
      send_packet(true);
      break;
    case Line::State::Lost:
      link_.reset();
      match_starts_after_.reset();
      camera_sent_ = {};
      if (state_ == ClientState::Joined) {
        state_ = ClientState::Reconnecting;
        synced_ = false;
        give_up_at_ = now_ + reconnect_timeout_;
        events_.push_back({EventKind::Interrupted, clock_.newest()});
      }
      line_.redial(now_);
      break;
    case Line::State::Failed:
      close(line_.cause(), line_.cause() == Cause::WrongPassword && line_.target().password.empty()
                               ? "the server needs a password"
                               : "");
      break;
  }
}

void Client::Parts::send_due() {
  link_->update(now_);
  link_->fates().clear();
  stats_ = link_->stats();
  if (state_ == ClientState::Joined && camera_ != camera_sent_ && now_ >= camera_due_) {
    link_->outgoing().post(encode(message::Camera{camera_}));
    camera_sent_ = camera_;
    camera_due_ = now_ + kCameraInterval;
  }
  while (link_->outgoing().has_due(now_) && link_->budget().available(now_) > 0) send_packet(true);

  const Duration patience = link_->unacknowledged_packets() > 0 ? kAckInterval : kHeartbeat;
  if (link_->owes_ack_of_fragments() || now_ - link_->last_sent() >= patience) send_packet(false);
}

void Client::Parts::send_packet(bool with_fragments) {
  link_->begin_packet(now_, with_fragments, sending_);
  const Bytes payload = writer_.write(sending_);
  link_->end_packet(now_, sending_, payload.size());
  line_.send(now_, payload);
}

void Client::Parts::post_requests() {
  for (const Request& request : std::exchange(requests_, {}))
    link_->outgoing().post(encode(request));
}

void Client::Parts::post_order(std::size_t index) {
  unanswered_[index].number = first_number_ + answered_ + index;
  link_->outgoing().post(encode(unanswered_[index]));
}

void Client::Parts::close(Cause cause, std::string text) {
  if (std::exchange(state_, ClientState::Closed) == ClientState::Closed) return;
  line_.hang_up(now_);
  link_.reset();
  events_.push_back({.kind = EventKind::Left,
                     .tick = clock_.newest(),
                     .cause = cause,
                     .text = text.empty() ? std::string(describe(cause)) : std::move(text)});
}

}  // namespace tickmarch::net
