#include "tickmarch/net/client.h"

#include <algorithm>
#include <utility>

#include "tickmarch/net/client/connector.h"
#include "tickmarch/net/client/match_replica.h"
#include "tickmarch/net/client/order_sender.h"
#include "tickmarch/net/common/text.h"
#include "tickmarch/net/session/reliable_endpoint.h"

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

// The client's state machine: it joins, reconnects and leaves. Each connection that the Connector
// makes gets a new ReliableEndpoint and starts with a Hello. Messages about the seat and the orders
// are handled here, and those about the match are passed on to the MatchReplica.
class Client::Parts {
 public:
  Parts(HandshakeClient::Target target, std::optional<ConnectToken> token,
        const ClientOptions& options, DatagramSink& sink, Time now);

  // Client describes these.
  void receive(Time now, const Address& from, Bytes datagram);
  void update(Time now);
  Result<std::uint64_t> order(Order order);
  Result<void> request(Request request);
  void leave();

  const MatchReplica::State& match() const { return match_.state(); }

 private:
  friend Client;  // whose getters read the members

  void follow_connector();
  // These two return false for what breaks the protocol.
  bool on_packet();
  bool on_message(const Message& message);
  void on_welcome(const message::Welcome& welcome);
  void send_due();
  void send_packet(bool with_fragments);
  void post_requests();
  void close(Cause cause, std::string text = {});

  message::Hello hello_;
  Duration reconnect_timeout_;
  Time now_, give_up_at_;
  ClientState state_ = ClientState::Connecting;
  Connector connector_;
  std::optional<ReliableEndpoint> endpoint_;  // while there is a connection
  LinkStats stats_;
  Packet received_, sending_;
  PacketWriter writer_;

  Seat seat_;
  std::string ticket_;  // the seat's ticket and the server's key, in base64
  OrderSender orders_;
  std::vector<Request> requests_;  // made while not joined
  Area camera_, camera_sent_;
  Time camera_due_;
  EventQueue events_;
  MatchReplica match_{events_};
};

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
  follow_connector();
  if (!payload || !read_packet(*payload, received_)) return;
  endpoint_->count_received(payload->size());
  if (!on_packet()) close(Cause::ProtocolError);
  if (endpoint_ && endpoint_->unacknowledged_packets() >= kPacketsPerAck) send_packet(false);
}

void Client::Parts::update(Time now) {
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

Result<std::uint64_t> Client::Parts::order(Order order) {
  if (state_ == ClientState::Closed) return failure("the client has left");
  StreamSender* stream = state_ == ClientState::Joined ? &endpoint_->outgoing() : nullptr;
  return orders_.add(std::move(order), stream);
}

Result<void> Client::Parts::request(Request request) {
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

void Client::Parts::leave() {
  if (endpoint_) send_due();
  close(Cause::Quit);
}

void Client::Parts::follow_connector() {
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
bool Client::Parts::on_packet() {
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

bool Client::Parts::on_message(const Message& message) {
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

void Client::Parts::on_welcome(const message::Welcome& welcome) {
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

  const Duration interval = endpoint_->unacknowledged_packets() > 0 ? kAckInterval : kHeartbeat;
  if (endpoint_->owes_ack_of_fragments() || now_ - endpoint_->last_sent() >= interval)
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

void Client::Parts::close(Cause cause, std::string text) {
  if (std::exchange(state_, ClientState::Closed) == ClientState::Closed) return;
  connector_.disconnect(now_);
  endpoint_.reset();
  events_.push({.kind = EventKind::Left,
                .tick = match().clock.newest(),
                .cause = cause,
                .text = text.empty() ? std::string(describe(cause)) : std::move(text)});
}

Result<Client> Client::create(std::vector<Address> addresses, ClientOptions options,
                              DatagramSink& sink, Time now) {
  if (auto valid = check_names(options.name, options.match); !valid) return failure(valid.error());
  constexpr Duration kLongest = std::chrono::hours(24);
  options.connect_timeout = std::clamp(options.connect_timeout, Duration{}, kLongest);
  options.reconnect_timeout = std::clamp(options.reconnect_timeout, Duration{}, kLongest);
  HandshakeClient::Target target{std::move(addresses), options.server_key, options.password};

  std::optional<ConnectToken> token;
  if (!options.token.empty()) {
    auto read = read_connect_token(options.token);
    if (!read) return failure(read.error());
    if (target.addresses.empty()) target.addresses = read->params.servers;
    token = std::move(*read);
  }
  if (!options.ticket.empty()) {
    if (auto taken = take_ticket(options.ticket, target); !taken) return failure(taken.error());
    if (options.server_key && options.server_key != target.server_key) {
      return failure("the ticket is from a server other than the pinned one");
    }
    token.reset();
  }
  if (target.addresses.empty()) return failure("there is no address to connect to");
  return Client(std::make_unique<Parts>(std::move(target), std::move(token), options, sink, now));
}

Client::Client(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}
Client::Client(Client&&) noexcept = default;
Client& Client::operator=(Client&&) noexcept = default;
Client::~Client() = default;

void Client::receive(Time now, const Address& from, Bytes datagram) {
  parts_->receive(now, from, datagram);
}

void Client::update(Time now) { parts_->update(now); }

bool Client::next_event(Event& event) { return parts_->events_.pop(event); }
Result<std::uint64_t> Client::order(Order order) { return parts_->order(std::move(order)); }
std::size_t Client::waiting_orders() const { return parts_->orders_.size(); }
Result<void> Client::request(Request request) { return parts_->request(std::move(request)); }
void Client::set_camera(Area area) { parts_->camera_ = area; }
void Client::leave() { parts_->leave(); }

ClientState Client::state() const { return parts_->state_; }
Seat Client::seat() const { return parts_->seat_; }
std::string Client::ticket() const { return parts_->ticket_; }
LinkStats Client::link() const { return parts_->stats_; }

const Lobby& Client::lobby() const { return parts_->match().lobby; }
const Inspection& Client::inspection() const { return parts_->match().inspection; }

bool Client::synced() const { return parts_->match().synced; }
const MatchInfo& Client::match() const { return parts_->match().info; }
Bytes Client::terrain() const { return parts_->match().terrain; }
double Client::ground_height(double x, double y) const { return parts_->match().heights.at(x, y); }

Tick Client::tick() const { return parts_->match().clock.newest(); }

double Client::server_tick() const {
  return parts_->match().clock.arriving() +
         link().round_trip_ms / 2000 * match().ticks_per_second * match().speed;
}

double Client::render_tick() const { return parts_->match().clock.drawn(); }

void Client::units_at(Tick tick, std::vector<Unit>& units) const {
  parts_->match().units.units_at(tick, units);
}

void Client::smooth_units_at(double tick, std::vector<Unit>& units) const {
  parts_->match().units.smooth_units_at(tick, units);
}

std::span<const std::int32_t> Client::fields(UnitId unit) const {
  return parts_->match().units.fields(unit);
}

std::span<const std::int32_t> Client::player_fields(PlayerId player) const {
  if (player < 1 || player > kMaxPlayers) return {};
  return parts_->match().player_fields[player - 1];
}

std::optional<UnitStatus> Client::unit_status(UnitId unit) const {
  return parts_->match().units.status(unit);
}

PlayerStatus Client::player_status(PlayerId player) const {
  if (player < 1 || player > kMaxPlayers) return {};
  return parts_->match().player_status[player - 1];
}

void Client::take_effects(std::vector<Effect>& effects) { parts_->match_.take_effects(effects); }

}  // namespace tickmarch::net
