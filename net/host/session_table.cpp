#include "tickmarch/net/host/session_table.h"

#include <algorithm>

namespace tickmarch::net {
namespace {

constexpr std::size_t kMaxHelloBytes = 4096;
// Shared by all the clients that are still getting the map and the first units. Those units are
// encoded for each client separately, so this bounds what a crowd of joiners adds to a tick.
constexpr double kSyncBytesInFlush = 200'000;

}  // namespace

SessionTable::SessionTable(HostContext& host, PeerTable& peers, HandshakeServer& handshake)
    : host_(host),
      peers_(peers),
      sockets_(host, *this, handshake, netcode_.acceptor(), netcode_.capacity()),
      sessions_(netcode_.capacity() + sockets_.capacity()) {}

Transport& SessionTable::transport_of(ConnectionIndex index) {
  if (index < netcode_.capacity()) return netcode_;
  return sockets_;
}

void SessionTable::receive(HostTime now, const Address& from, Bytes datagram, Time arrived) {
  arrived_ = arrived;
  netcode_.receive(now, from, datagram);
}

void SessionTable::receive(HostTime now, const SocketEvent& event) {
  arrived_ = event.arrived;
  sockets_.receive(now, event);
}

void SessionTable::update(Time now) {
  netcode_.update(now);
  sockets_.update(now);
}

void SessionTable::on_connected(Time now, ConnectionIndex index, const VerifiedToken& verified) {
  sessions_[index] = std::make_unique<Session>(
      Session{PacketScheduler(host_.settings), verified, now + host_.settings.timeout});
}

void SessionTable::on_payload(Time now, ConnectionIndex index, Bytes payload) {
  Session& session = *sessions_[index];
  ReliableEndpoint& endpoint = session.scheduler.endpoint();
  if (!read_packet(payload, received_)) {
    ++host_.counters.datagrams_malformed;
    return;
  }
  endpoint.count_received(payload.size());
  if (session.scheduler.is_leaving()) received_.fragments.clear();  // only its acks still matter
  bool is_valid = endpoint.receive(arrived_, received_);
  while (is_valid && !session.scheduler.is_leaving()) {
    auto message = endpoint.incoming().next(session.peer ? kMaxMessageBytes : kMaxHelloBytes);
    if (message && !*message) break;
    is_valid =
        message && peers_.receive(now, session, transport_of(index).address_of(index), **message);
  }
  if (is_valid) return;
  ++host_.counters.datagrams_malformed;
  if (session.peer != nullptr) peers_.remove(now, *session.peer, Cause::ProtocolError);
  session.scheduler.say_goodbye(now, {Cause::ProtocolError});
}

void SessionTable::on_closed(Time now, ConnectionIndex index, Cause cause) {
  if (Peer* peer = sessions_[index]->peer) peers_.drop(now, *peer, cause);
  sessions_[index].reset();
}

void SessionTable::flush(Time now) {
  const auto syncing = std::ranges::count_if(
      sessions_, [](const auto& session) { return session && session->scheduler.is_syncing(); });
  const double share_bytes = kSyncBytesInFlush / std::max(1.0, static_cast<double>(syncing));
  for (ConnectionIndex index = 0; index < sessions_.size(); ++index) {
    if (sessions_[index]) flush(now, index, share_bytes);
  }
}

void SessionTable::flush(Time now, ConnectionIndex index, double sync_share_bytes) {
  auto& [scheduler, verified, hello_by, peer] = *sessions_[index];
  Transport& transport = transport_of(index);
  const bool awaits_hello = peer == nullptr && !scheduler.is_leaving();
  if (scheduler.has_left(now) || scheduler.is_overflowing() || (awaits_hello && now >= hello_by)) {
    const Cause cause = scheduler.leaving_cause().value_or(Cause::TimedOut);
    on_closed(now, index, Cause::TimedOut);
    transport.disconnect(now, index, cause);
    return;
  }
  if (awaits_hello) return;

  Interest interest;
  if (peer != nullptr && peer->seat) {
    if (!peer->is_welcomed) peer->send_welcome();
    peer->address = transport.address_of(index);
    interest = {peer->seat->player, peer->camera};
  }
  if (transport.queues() && scheduler.endpoint().is_stalled(now)) {
    scheduler.begin_idle_round(now);
  } else {
    scheduler.begin_round(now, interest, sync_share_bytes);
  }
  while (const auto payload = scheduler.next_packet(now, writer_)) {
    transport.send(now, index, *payload);
  }
}

std::vector<PacketScheduler*> SessionTable::showing(const ReplicatedView& view) {
  std::vector<PacketScheduler*> found;
  for (const auto& session : sessions_) {
    if (session && session->scheduler.view() == &view) found.push_back(&session->scheduler);
  }
  return found;
}

bool SessionTable::has_clients() const {
  return std::ranges::any_of(sessions_, [](const auto& session) {
    return session && (session->peer != nullptr || session->scheduler.is_leaving());
  });
}

}  // namespace tickmarch::net
