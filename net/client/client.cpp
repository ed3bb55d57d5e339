#include "tickmarch/net/client.h"

#include <utility>

#include "tickmarch/net/client/client_session.h"
#include "tickmarch/net/common/text.h"

namespace tickmarch::net {

// The installed header names this class, so as to hide ClientSession.
class Client::Parts : public ClientSession {
 public:
  using ClientSession::ClientSession;
};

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
    const auto bytes = from_base64(options.ticket);
    if (!bytes || bytes->size() != sizeof(Ticket) + sizeof(Key)) {
      return failure("the ticket is not one that a client gave");
    }
    ByteReader in(*bytes);
    target.ticket = in.array<Ticket>();
    target.server_key = in.array<Key>();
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

bool Client::next_event(Event& event) { return parts_->next_event(event); }
Result<std::uint64_t> Client::order(Order order) { return parts_->order(std::move(order)); }
std::size_t Client::waiting_orders() const { return parts_->waiting_orders(); }
Result<void> Client::request(Request request) { return parts_->request(std::move(request)); }
void Client::set_camera(Area area) { parts_->set_camera(area); }
void Client::leave() { parts_->leave(); }

ClientState Client::state() const { return parts_->state(); }
Seat Client::seat() const { return parts_->seat(); }
std::string Client::ticket() const { return parts_->ticket(); }
LinkStats Client::link() const { return parts_->stats(); }

const Lobby& Client::lobby() const { return parts_->match().lobby; }
const Inspection& Client::inspection() const { return parts_->match().inspection; }

bool Client::synced() const { return parts_->match().synced; }
const MatchInfo& Client::match() const { return parts_->match().info; }
Bytes Client::terrain() const { return parts_->match().terrain; }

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

}  // namespace tickmarch::net
