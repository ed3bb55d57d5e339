#include <utility>

#include "tickmarch/net/host/parts.h"
#include "tickmarch/net/session/id_list.h"

namespace tickmarch::net {
namespace {

constexpr std::size_t kMaxHelloBytes = 4096;
constexpr double kBurstSeconds = 5;
// Of a burst, the game gets this much at once and the rest at the steady rate, so no tick is long.
constexpr double kPaceSeconds = 0.1;
constexpr std::size_t kTicketSecretBytes = 12;
constexpr Rate kRequests{20, kMaxWaitingRequests};
constexpr Rate kQueriesInAll{500, 500};

Claims claims_of(const VerifiedToken& verified, const message::Hello& hello) {
  Claims claims = verified.self_issued ? Claims{} : read_claims(verified.token.user_data);
  if (claims.name.empty()) claims.name = hello.name;
  // One who was given a seat may not watch everything instead.
  if (claims.seat.player == 0) claims.spectator = claims.spectator || hello.spectate;
  return claims;
}

}  // namespace

void Host::Impl::on_connected(Time now, ConnectionIndex index, const VerifiedToken& verified) {
  sessions_[index] = std::make_unique<Session>(
      Session{PacketScheduler(settings_), verified, now + settings_.timeout});
}

void Host::Impl::on_payload(Time now, ConnectionIndex index, Bytes payload) {
  Session& session = *sessions_[index];
  ReliableEndpoint& endpoint = session.scheduler.endpoint();
  if (!read_packet(payload, received_)) {
    ++counters_.datagrams_malformed;
    return;
  }
  endpoint.count_received(payload.size());
  if (session.scheduler.is_leaving()) received_.fragments.clear();
  bool is_sound = endpoint.receive(now, received_);
  while (is_sound && !session.scheduler.is_leaving()) {
    auto message = endpoint.incoming().next(session.peer ? kMaxMessageBytes : kMaxHelloBytes);
    if (message && !*message) break;
    is_sound = message && take(index, **message);
  }
  if (is_sound) return;
  ++counters_.datagrams_malformed;
  if (session.peer) remove(*session.peer, Cause::ProtocolError);
  turn_away(index, Cause::ProtocolError);
}

void Host::Impl::on_closed(Time now, ConnectionIndex index, Cause cause) {
  const auto session = std::move(sessions_[index]);
  if (!session->peer) return;
  Peer& peer = *find(*session->peer);
  peer.connection.reset();
  peer.dropped_at = now;
  if (cause == Cause::Quit) return remove(*session->peer, cause);
  if (!peer.is_welcomed || settings_.grace == Duration{}) {
    return remove(*session->peer, Cause::TimedOut);
  }
  peer.is_reconnecting = cause == Cause::Replaced;
  if (!peer.is_reconnecting) events_.push_back({HostEventKind::Dropped, *session->peer});
}

bool Host::Impl::take(ConnectionIndex index, Message& message) {
  const std::optional<PeerId> peer = sessions_[index]->peer;
  if (const auto* hello = std::get_if<message::Hello>(&message); hello != nullptr && !peer) {
    take_hello(index, *hello);
    return true;
  }
  if (auto* order = std::get_if<message::Order>(&message); order != nullptr && peer) {
    return take_order(*peer, *order);
  }
  if (auto* request = std::get_if<Request>(&message); request != nullptr && peer) {
    if (!find(*peer)->is_welcomed) return false;
    take_request(*peer, *request);
    return true;
  }
  if (const auto* camera = std::get_if<message::Camera>(&message); camera != nullptr && peer) {
    find(*peer)->camera = camera->area;
    return true;
  }
  return std::holds_alternative<message::Unknown>(message);
}

bool Host::Impl::take_order(PeerId id, message::Order& numbered) {
  Peer& peer = *find(id);
  if (!peer.is_welcomed || !peer.orders.open(numbered.number)) return false;

  const double orders_rate = settings_.orders_per_second;
  const double units_rate = settings_.ordered_units_per_second;
  std::string excess;
  if (!peer.order_allowance.try_spend(now_, {orders_rate, orders_rate * kBurstSeconds})) {
    excess = std::to_string(settings_.orders_per_second) + " orders";
  } else if (!peer.unit_allowance.try_spend(now_, {units_rate, units_rate * kBurstSeconds},
                                            *count_ids(numbered.packed_units))) {
    excess = std::to_string(settings_.ordered_units_per_second) + " ordered units";
  }
  if (!excess.empty()) {
    ++counters_.orders_throttled;
    peer.orders.answer({numbered.number, false, 0, "more than " + excess + " a second"});
    send_verdicts(peer);
    return true;
  }
  peer.paced.push_back(std::move(numbered));
  release_orders(id, peer);
  return true;
}

void Host::Impl::take_request(PeerId id, Request& request) {
  Peer& peer = *find(id);
  if (peer.requests.try_spend(now_, kRequests)) {
    events_.push_back(
        {.kind = HostEventKind::Requested, .peer = id, .request = std::move(request)});
  } else {
    outbox_of(&peer)->post(encode(message::Refusal{request.kind, "too many requests"}));
  }
}

void Host::Impl::answer_query(const Address& from, const StatusQuery& query) {
  if (queries_.try_spend(now_, kQueriesInAll)) {
    send(from, write_page(query, summary_));
  } else {
    ++counters_.datagrams_throttled;
  }
}

void Host::Impl::release_orders(PeerId id, Peer& peer) {
  const double rate = settings_.ordered_units_per_second;
  for (; !peer.paced.empty() && peer.pace.available(now_, {rate, rate * kPaceSeconds}) > 0;
       peer.paced.pop_front()) {
    message::Order& numbered = peer.paced.front();
    numbered.order.units = unpack_ids(numbered.packed_units);
    peer.pace.spend(static_cast<double>(numbered.order.units.size()));
    events_.push_back({.kind = HostEventKind::Ordered,
                       .peer = id,
                       .order_number = numbered.number,
                       .order = std::move(numbered.order)});
  }
}

void Host::Impl::take_hello(ConnectionIndex index, const message::Hello& hello) {
  const VerifiedToken& verified = sessions_[index]->verified;
  Ticket ticket{};
  if (verified.self_issued) ByteReader(verified.token.user_data).fill(ticket);
  const auto returning =
      verified.self_issued
          ? holder_of(ticket)
          : std::ranges::find_if(peers_, [&](const auto& entry) {
              return entry.second.is_welcomed && entry.second.client_id == verified.token.client_id;
            });

  std::optional<Cause> refusal;
  if (hello.version != kProtocolVersion) {
    refusal = Cause::WrongVersion;
  } else if (returning != peers_.end() && verified.self_issued && hello.first_unanswered &&
             ticket != returning->second.ticket) {
    refusal = Cause::Replaced;  // it would take the other program's verdicts for its own
  } else if (returning != peers_.end()) {
    resume(index, returning, hello);
  } else if (ticket != Ticket{}) {
    refusal = Cause::SeatLost;
  } else {
    // Dropped seats count too, or one address could take them all by falling silent.
    const Address subnet = subnet_of(netcode_.address_of(index));
    const auto neighbours = std::ranges::count_if(
        peers_, [&](const auto& entry) { return subnet_of(entry.second.address) == subnet; });
    if (std::ssize(peers_) >= settings_.max_clients ||
        neighbours >= settings_.max_clients_per_address) {
      refusal = Cause::Full;
    } else {
      seat_newcomer(index, hello);
    }
  }
  if (!refusal) return;
  ++counters_.joins_refused;
  turn_away(index, *refusal);
}

void Host::Impl::seat_newcomer(ConnectionIndex index, const message::Hello& hello) {
  Session& session = *sessions_[index];
  session.peer = next_peer_++;
  Peer& peer = peers_[*session.peer];
  peer.connection = index;
  peer.address = netcode_.address_of(index);
  if (!session.verified.self_issued) peer.client_id = session.verified.token.client_id;
  const Claims claims = claims_of(session.verified, hello);
  events_.push_back({HostEventKind::Joining, *session.peer, peer.address, claims, peer.client_id,
                     claims.match.empty() ? hello.match : claims.match});
}

void Host::Impl::resume(ConnectionIndex index, Peers::iterator found, const message::Hello& hello) {
  auto& [id, peer] = *found;
  if (peer.connection) turn_away(*peer.connection, Cause::Replaced);
  if (std::exchange(peer.is_reconnecting, false) || peer.connection) {
    events_.push_back({HostEventKind::Dropped, id});
  }
  sessions_[index]->peer = id;
  peer.connection = index;
  peer.address = netcode_.address_of(index);
  if (!hello.first_unanswered) fill_random(std::span(peer.ticket).subspan(kTicketSecretBytes));
  peer.orders.resend_from(hello.first_unanswered.value_or(peer.orders.next_number()));
  welcome(peer);
  events_.push_back({HostEventKind::Resumed, id, peer.address});
}

Host::Impl::Peers::iterator Host::Impl::holder_of(const Ticket& ticket) {
  return std::ranges::find_if(peers_, [&](const auto& entry) {
    return entry.second.is_welcomed &&
           constant_time_equal(Bytes(entry.second.ticket).first(kTicketSecretBytes),
                               Bytes(ticket).first(kTicketSecretBytes));
  });
}

}  // namespace tickmarch::net
