#include "tickmarch/net/client/client_session.h"

#include <utility>

namespace tickmarch::net {
namespace {

using std::chrono::milliseconds;

constexpr int kMinBytesPerSecond = 16'000;
constexpr int kMaxBytesPerSecond = 512'000;
// An ack covers 32 packets, so each packet is acknowledged four times over.
constexpr int kPacketsPerAck = 8;
constexpr Duration kAckInterval = milliseconds(20);
constexpr Duration kCameraInterval = milliseconds(100);

}  // namespace

ClientSession::ClientSession(HandshakeClient::Target target, std::optional<ConnectToken> token,
                             const ClientOptions& options, DatagramSink& sink, Time now)
    : hello_{kProtocolVersion, options.name, options.spectate, options.match},
      reconnect_timeout_(options.reconnect_timeout),
      now_(now),
      give_up_at_(now + options.connect_timeout),
      connector_(std::move(target), std::move(token), sink, now) {}

void ClientSession::receive(Time now, const Address& from, Bytes datagram) {
  if (state_ == ClientState::Closed || datagram.size() > kMaxDatagramBytes) return;
  now_ = now;
  const auto payload = connector_.receive(now, from, datagram);
  follow_connector();
  if (!payload || !read_packet(*payload, received_)) return;
  endpoint_->count_received(payload->size());
  if (!on_packet()) close(Cause::ProtocolError);
  if (endpoint_ && endpoint_->unacknowledged_packets() >= kPacketsPerAck) send_packet(false);
}

void ClientSession::update(Time now) {
  now_ = now;
  match_.advance(now);
  if (state_ == ClientState::Closed) return;
  if (endpoint_) send_due();
  connector_.update(now);
  follow_connector();
  if (state_ == ClientState::Connecting && now >= give_up_at_) {
    close(Cause::TimedOut, "no answer from " + to_string(connector_.target().addresses.front()));
  } else if (state_ == ClientState::Reconnecting && now >= give_up_at_) {
    close(Cause::TimedOut);
  }
}

Result<std::uint64_t> ClientSession::order(Order order) {
  if (state_ == ClientState::Closed) return failure("the client has left");
  StreamSender* stream = state_ == ClientState::Joined ? &endpoint_->outgoing() : nullptr;
  return orders_.add(std::move(order), stream);
}

Result<void> ClientSession::request(Request request) {
  if (state_ == ClientState::Closed) return failure("the client has left");
  if (request.text.size() > kMaxChatBytes) {
    return failure("a line of chat has at most " + std::to_string(kMaxChatBytes) + " bytes");
  }
  if (requests_.size() == kMaxWaitingRequests) {
    return failure(std::to_string(kMaxWaitingRequests) + " requests are already waiting");
  }
  requests_.push_back(std::move(request));
  if (state_ == ClientState::Joined) post_requests();
  return {};
}

void ClientSession::leave() {
  if (endpoint_) send_due();
  close(Cause::Quit);
}

void ClientSession::follow_connector() {
  switch (connector_.state()) {
    case Connector::State::Connecting:
      break;
    case Connector::State::Up:
      if (endpoint_) break;
      endpoint_.emplace(CongestionControl(kMinBytesPerSecond, kMaxBytesPerSecond));
      hello_.first_unanswered = orders_.first_unanswered();
      endpoint_->outgoing().post(encode(hello_));
      send_packet(true);
      break;
    case Connector::State::Lost:
      endpoint_.reset();
      match_.on_disconnected();
      camera_sent_ = {};
      if (state_ == ClientState::Joined) {
        state_ = ClientState::Reconnecting;
        give_up_at_ = now_ + reconnect_timeout_;
        events_.push({EventKind::Interrupted, match().clock.newest()});
      }
      connector_.reconnect(now_);
      break;
    case Connector::State::Failed:
      const Cause cause = connector_.cause();
      const bool gave_none = cause == Cause::WrongPassword && connector_.target().password.empty();
      close(cause, gave_none ? "the server needs a password" : "");
      break;
  }
}

// Handling a message may close the session, which destroys the endpoint.
bool ClientSession::on_packet() {
  if (!endpoint_->receive(now_, received_)) return false;
  while (endpoint_) {
    const auto message = endpoint_->incoming().next(kMaxMessageBytes);
    if (!message) return false;
    if (!*message) return match_.apply_units(now_, received_, endpoint_->last_received());
    if (events_.is_full()) {
      close(Cause::Other, "too many events were left untaken");
    } else if (!on_message(**message)) {
      return false;
    }
  }
  return true;
}

bool ClientSession::on_message(const Message& message) {
  if (std::holds_alternative<message::Unknown>(message)) return true;
  if (const auto* goodbye = std::get_if<message::Goodbye>(&message)) {
    close(goodbye->cause, goodbye->reason);
    return true;
  }
  if (state_ != ClientState::Joined) {
    const auto* welcome = std::get_if<message::Welcome>(&message);
    if (welcome != nullptr) on_welcome(*welcome);
    return welcome != nullptr;
  }
  if (const auto* verdict = std::get_if<message::Verdict>(&message)) {
    const auto number = orders_.on_verdict(*verdict);
    if (!number) return false;
    const EventKind kind = verdict->accepted ? EventKind::Accepted : EventKind::Rejected;
    events_.push({.kind = kind, .tick = verdict->tick, .order = *number, .text = verdict->reason});
    return true;
  }
  if (const auto* lobby = std::get_if<message::Lobby>(&message)) seat_ = lobby->seat;
  return match_.apply(now_, message, endpoint_->newest_received());
}

void ClientSession::on_welcome(const message::Welcome& welcome) {
  const bool is_first = std::exchange(state_, ClientState::Joined) == ClientState::Connecting;
  if (!orders_.on_welcome(welcome.next_order, endpoint_->outgoing())) return close(Cause::Replaced);
  post_requests();

  seat_ = welcome.seat;
  reconnect_timeout_ = std::min<Duration>(reconnect_timeout_, milliseconds(welcome.grace_ms));
  connector_.keep_seat(welcome.ticket, welcome.server_key);
  ByteArray<sizeof(Ticket) + sizeof(Key)> ticket{};
  ticket_ = to_base64(ByteWriter(ticket).bytes(welcome.ticket).bytes(welcome.server_key).written());
  events_.push({is_first ? EventKind::Joined : EventKind::Resumed, welcome.tick});
}

void ClientSession::send_due() {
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

  const Duration interval = endpoint_->unacknowledged_packets() > 0 ? kAckInterval : kHeartbeat;
  if (endpoint_->owes_ack_of_fragments() || now_ - endpoint_->last_sent() >= interval)
    send_packet(false);
}

void ClientSession::send_packet(bool with_fragments) {
  endpoint_->begin_packet(now_, with_fragments, sending_);
  const Bytes payload = writer_.write(sending_);
  endpoint_->end_packet(now_, sending_, payload.size());
  connector_.send(now_, payload);
}

void ClientSession::post_requests() {
  for (const Request& request : std::exchange(requests_, {}))
    endpoint_->outgoing().post(encode(request));
}

void ClientSession::close(Cause cause, std::string text) {
  if (std::exchange(state_, ClientState::Closed) == ClientState::Closed) return;
  connector_.disconnect(now_);
  endpoint_.reset();
  events_.push({.kind = EventKind::Left,
                .tick = match().clock.newest(),
                .cause = cause,
                .text = text.empty() ? std::string(describe(cause)) : std::move(text)});
}

}  // namespace tickmarch::net
