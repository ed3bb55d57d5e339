#include "tickmarch/net/host/peer_table.h"

#include <algorithm>
#include <utility>

#include "tickmarch/net/client.h"

namespace tickmarch::net {
namespace {

using namespace std::chrono_literals;

constexpr Rate kRequests{20, kMaxWaitingRequests};

Claims claims_of(const VerifiedToken& verified, const message::Hello& hello) {
  Claims claims = verified.self_issued ? Claims{} : read_claims(verified.token.user_data);
  if (claims.name.empty()) claims.name = hello.name;
  // A client whose token names a seat may not spectate instead, and so see through the fog.
  if (claims.seat.player == 0) claims.spectator = claims.spectator || hello.spectate;
  return claims;
}

// Zeros unless the client has shown one.
Ticket ticket_in(const VerifiedToken& verified) {
  return verified.self_issued ? ByteReader(verified.token.user_data).array<Ticket>() : Ticket{};
}

Ticket new_ticket() {
  Ticket ticket{};
  fill_random(std::span(ticket).first(kTicketSecretBytes));
  return ticket;
}

}  // namespace

Peer* PeerTable::find(PeerId id) {
  const auto found = peers_.find(id);
  return found == peers_.end() ? nullptr : &found->second;
}

template <class Predicate>
Peer* PeerTable::find_welcomed(Predicate matches) {
  for (auto& [id, peer] : peers_) {
    if (peer.is_welcomed && matches(peer)) return &peer;
  }
  return nullptr;
}

Peer* PeerTable::holder_of(const Ticket& ticket) {
  return find_welcomed([&](const Peer& peer) {
    return secure_equal(secret_of(peer.welcome.ticket), secret_of(ticket));
  });
}

bool PeerTable::knows(const Ticket& ticket) {
  return holder_of(ticket) != nullptr || expected_.by_ticket(ticket) != nullptr;
}

bool PeerTable::receive(Time now, Session& session, const Address& from, Message& message) {
  if (std::holds_alternative<message::Unknown>(message)) return true;
  if (session.peer == nullptr) {
    const auto* hello = std::get_if<message::Hello>(&message);
    if (hello == nullptr) return false;
    if (host_.is_suspended) {
      session.scheduler.hang_up(now);
    } else if (const auto refusal = greet(now, session, from, *hello)) {
      ++host_.counters.joins_refused;
      session.scheduler.say_goodbye(now, {*refusal});
    }
    return true;
  }
  Peer& peer = *session.peer;
  if (const auto* camera = std::get_if<message::Camera>(&message)) {
    peer.camera = camera->area;
    return true;
  }
  if (!peer.is_welcomed) return false;
  if (auto* order = std::get_if<message::Order>(&message)) {
    const auto outcome = peer.orders.receive(now, std::move(*order));
    if (outcome == OrderReceiver::Outcome::Queued) release_orders(now, peer);
    if (outcome == OrderReceiver::Outcome::Throttled) {
      ++host_.counters.orders_throttled;
      peer.send_verdicts();
    }
    return outcome != OrderReceiver::Outcome::Invalid;
  }
  const auto* request = std::get_if<Request>(&message);
  if (request == nullptr) return false;
  if (peer.requests.try_spend(now, kRequests)) {
    events_.push_back({.kind = HostEventKind::Requested, .peer = peer.id, .request = *request});
  } else {
    peer.send(message::Refusal{request->kind, "too many requests"});
  }
  return true;
}

std::optional<Cause> PeerTable::greet(Time now, Session& session, const Address& from,
                                      const message::Hello& hello) {
  if (hello.version != kProtocolVersion) return Cause::WrongVersion;
  // A returning client is known by its ticket, or by the client id in a token from a service.
  const bool self_issued = session.verified.self_issued;
  const PrivateToken& token = session.verified.token;
  const Ticket ticket = ticket_in(session.verified);
  const auto has_same_id = [&](const Peer& peer) { return peer.client_id == token.client_id; };
  Peer* peer = self_issued ? holder_of(ticket) : find_welcomed(has_same_id);
  if (peer == nullptr) {
    const ExpectedClients::Entry* expected =
        self_issued ? expected_.by_ticket(ticket) : expected_.by_client_id(token.client_id);
    if (expected != nullptr) return take_back(now, session, from, hello, *expected);
    if (ticket != Ticket{}) return Cause::SeatLost;
    if (!has_room_for(from)) return Cause::Full;
    add(session, from, hello, new_ticket(),
        self_issued ? std::nullopt : std::optional(token.client_id));
    return {};
  }
  // Another program has had the seat since, and this one would mistake its verdicts for its own.
  Ticket& current = peer->welcome.ticket;
  if (self_issued && hello.first_unanswered && ticket != current) return Cause::Replaced;

  if (std::exchange(peer->is_reconnecting, false) || peer->session != nullptr) {
    events_.push_back({HostEventKind::Dropped, peer->id});
  }
  peer->close_session(now, Cause::Replaced);
  peer->attach(session, from);
  if (!hello.first_unanswered) set_program(current, program_after(program_of(current)));
  peer->orders.resend_from(hello.first_unanswered.value_or(peer->orders.next_number()));
  peer->send_welcome();
  events_.push_back({HostEventKind::Resumed, peer->id, from});
  events_.back().confirms_teams = hello.confirms_teams;
  events_.back().record = expected_.record_of(current, peer->client_id);
  return {};
}

std::optional<Cause> PeerTable::take_back(Time now, Session& session, const Address& from,
                                          const message::Hello& hello,
                                          const ExpectedClients::Entry& expected) {
  const auto& [id, record] = expected;
  Ticket ticket = session.verified.self_issued ? ticket_in(session.verified) : new_ticket();
  OrderLedger ledger = record.orders;
  if (session.verified.self_issued && !hello.first_unanswered) {
    const bool is_behind = is_earlier_program(program_of(ticket), record.program);
    set_program(ticket, program_after(is_behind ? record.program : program_of(ticket)));
  } else if (session.verified.self_issued && program_of(ticket) != record.program) {
    if (is_earlier_program(program_of(ticket), record.program)) return Cause::Replaced;
    // The program is younger than the record, so none of the ledger's orders are its own.
    ledger = {.next = *hello.first_unanswered};
  }

  // An earlier attempt may still be waiting to be admitted.
  const auto waiting = std::ranges::find_if(
      peers_, [&](const auto& entry) { return entry.second.returning == expected.first; });
  if (waiting != peers_.end()) remove(now, waiting->second, Cause::Replaced);

  HostEvent& joining = add(session, from, hello, ticket, record.client_id);
  joining.returning = session.peer->returning = id;
  if (joining.record) joining.record->orders = ledger;
  session.peer->orders.restore(ledger, hello.first_unanswered.value_or(ledger.next));
  return {};
}

// Dropped peers count too, or one address could take every seat by falling silent.
bool PeerTable::has_room_for(const Address& address) const {
  const auto in_subnet = std::ranges::count_if(peers_, [&](const auto& entry) {
    return subnet_of(entry.second.address) == subnet_of(address);
  });
  return std::ssize(peers_) < host_.settings.max_clients &&
         in_subnet < host_.settings.max_clients_per_address;
}

HostEvent& PeerTable::add(Session& session, const Address& from, const message::Hello& hello,
                          const Ticket& ticket, std::optional<std::uint64_t> client_id) {
  const PeerId id = next_id_++;
  Peer& peer = peers_.emplace(id, Peer{id, OrderReceiver(host_.settings)}).first->second;
  peer.attach(session, from);
  peer.welcome.ticket = ticket;
  peer.welcome.server_key = host_.identity.public_key;
  peer.welcome.grace_ms = static_cast<std::uint32_t>(host_.settings.grace / 1ms);
  peer.client_id = client_id;
  const Claims claims = claims_of(session.verified, hello);
  events_.push_back({HostEventKind::Joining, id, from, claims, peer.client_id,
                     claims.match.empty() ? hello.match : claims.match});
  events_.back().confirms_teams = hello.confirms_teams;
  events_.back().record = expected_.record_of(ticket, client_id);
  return events_.back();
}

void PeerTable::release_orders(Time now, Peer& peer) {
  while (auto released = peer.orders.release(now)) {
    events_.push_back({.kind = HostEventKind::Ordered,
                       .peer = peer.id,
                       .order_number = released->number,
                       .order = std::move(released->order)});
  }
}

void PeerTable::drop(Time now, Peer& peer, Cause cause) {
  peer.session = nullptr;
  peer.dropped_at = now;
  if (cause == Cause::Quit) return remove(now, peer, cause);
  if (!peer.is_welcomed || host_.settings.grace == 0s) return remove(now, peer, Cause::TimedOut);
  peer.is_reconnecting = cause == Cause::Replaced;
  if (!peer.is_reconnecting) events_.push_back({HostEventKind::Dropped, peer.id});
}

void PeerTable::update(Time now) {
  for (auto next = peers_.begin(); next != peers_.end();) {
    auto& [id, peer] = *next++;  // remove() erases this entry
    release_orders(now, peer);
    const Duration away = now - peer.dropped_at;
    if (peer.is_reconnecting && away >= host_.settings.timeout) {
      peer.is_reconnecting = false;
      events_.push_back({HostEventKind::Dropped, id});
    }
    if (peer.session == nullptr && away >= host_.settings.grace) remove(now, peer, Cause::TimedOut);
  }
}

bool PeerTable::next_event(HostEvent& event) {
  if (events_.empty()) return false;
  event = std::move(events_.front());
  events_.pop_front();
  return true;
}

void PeerTable::remove(Time now, Peer& peer, Cause cause) {
  peer.close_session(now, cause);
  events_.push_back({.kind = HostEventKind::Left, .peer = peer.id, .cause = cause});
  peers_.erase(events_.back().peer);
}

void PeerTable::dismiss(Time now, PeerId id, Cause cause, std::string_view reason) {
  if (Peer* peer = find(id)) peer->close_session(now, cause, reason);
  peers_.erase(id);
  std::erase_if(events_, [&](const HostEvent& event) { return event.peer == id; });
}

void PeerTable::hang_up(Time now) {
  for (auto& [id, peer] : std::exchange(peers_, {})) {
    if (peer.session == nullptr) continue;
    peer.session->scheduler.hang_up(now);
    peer.session->peer = nullptr;
  }
  events_.clear();
}

void PeerTable::end_view(const ReplicatedView& view, const EncodedMessage& end) {
  for (auto& [id, peer] : peers_) {
    if (peer.view.get() != &view) continue;
    peer.view.reset();
    peer.match_end = end;
  }
}

}  // namespace tickmarch::net
