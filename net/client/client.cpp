#include "tickmarch/net/client.h"

#include <utility>

#include "tickmarch/net/client/parts.h"
#include "tickmarch/net/common/text.h"
#include "tickmarch/net/session/id_list.h"

namespace tickmarch::net {

Result<Client> Client::create(std::vector<Address> addresses, ClientOptions options,
                              DatagramSink& sink, Time now) {
  if (auto name = check_name(options.name, "the name"); !name) return failure(name.error());
  if (auto name = check_name(options.match, "the match's name"); !name) {
    return failure(name.error());
  }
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
    const auto bytes = from_base64(options.ticket);
    if (!bytes || bytes->size() != sizeof(Ticket) + sizeof(Key)) {
      return failure("the ticket is not one that a client gave");
    }
    ByteReader in(*bytes);
    in.fill(target.ticket);
    in.fill(target.server_key.emplace());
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

bool Client::next_event(Event& event) {
  if (parts_->events_.empty()) return false;
  event = std::move(parts_->events_.front());
  parts_->events_.pop_front();
  parts_->queued_bytes_ -= Parts::bulk_of(event);
  return true;
}

Result<std::uint64_t> Client::order(Order order) {
  if (state() == ClientState::Closed) return failure("the client has left");
  if (waiting_orders() == kMaxWaitingOrders) {
    return failure(std::to_string(kMaxWaitingOrders) + " orders are already waiting");
  }
  if (order.units.size() > kMaxUnits) {
    return failure("an order names at most " + std::to_string(kMaxUnits) + " units");
  }
  if (order.data.size() > kMaxOrderDataBytes) {
    return failure("an order carries at most " + std::to_string(kMaxOrderDataBytes) + " bytes");
  }
  auto packed_units = pack_ids(std::exchange(order.units, {}));
  const std::size_t index = waiting_orders();
  parts_->unanswered_.push_back({0, std::move(order), std::move(packed_units)});
  if (state() == ClientState::Joined) parts_->post_order(index);
  return parts_->answered_ + index;
}

std::size_t Client::waiting_orders() const { return parts_->unanswered_.size(); }

Result<void> Client::request(Request request) {
  if (state() == ClientState::Closed) return failure("the client has left");
  if (request.text.size() > kMaxChatBytes) {
    return failure("a line of chat has at most " + std::to_string(kMaxChatBytes) + " bytes");
  }
  if (parts_->requests_.size() == kMaxWaitingRequests) {
    return failure(std::to_string(kMaxWaitingRequests) + " requests are already waiting");
  }
  parts_->requests_.push_back(std::move(request));
  if (state() == ClientState::Joined) parts_->post_requests();
  return {};
}

void Client::set_camera(Area area) { parts_->camera_ = area; }

void Client::leave() {
  if (parts_->endpoint_) parts_->send_due();
  parts_->close(Cause::Quit);
}

ClientState Client::state() const { return parts_->state_; }
Seat Client::seat() const { return parts_->seat_; }
std::string Client::ticket() const { return parts_->ticket_; }
LinkStats Client::link() const { return parts_->stats_; }

const Lobby& Client::lobby() const { return parts_->lobby_; }
const Inspection& Client::inspection() const { return parts_->inspection_; }

bool Client::synced() const { return parts_->synced_; }
const MatchInfo& Client::match() const { return parts_->match_; }
Bytes Client::terrain() const { return parts_->terrain_; }

Tick Client::tick() const { return parts_->clock_.newest(); }

double Client::server_tick() const {
  return parts_->clock_.arriving() +
         link().round_trip_ms / 2000 * match().ticks_per_second * match().speed;
}

double Client::render_tick() const { return parts_->clock_.drawn(); }

void Client::units_at(Tick tick, std::vector<Unit>& units) const {
  parts_->replica_.units_at(tick, units);
}

void Client::smooth_units_at(double tick, std::vector<Unit>& units) const {
  parts_->replica_.smooth_units_at(tick, units);
}

std::span<const std::int32_t> Client::fields(UnitId unit) const {
  return parts_->replica_.fields(unit);
}

std::span<const std::int32_t> Client::player_fields(PlayerId player) const {
  if (player < 1 || player > kMaxPlayers) return {};
  return parts_->player_fields_[player - 1];
}

}  // namespace tickmarch::net
