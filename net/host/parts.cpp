#include "tickmarch/net/host/parts.h"

namespace tickmarch::net {

Host::Impl::Impl(HostSettings settings, DatagramSink& sink)
    : settings_(std::move(settings)),
      sink_(sink),
      handshake_(settings_, *this, counters_,
                 [this](const Ticket& ticket) { return holder_of(ticket) != peers_.end(); }),
      netcode_(settings_, handshake_.grant_key(), *this, counters_, *this),
      sessions_(netcode_.capacity()) {}

void Host::Impl::send(const Address& to, Bytes datagram) {
  ++counters_.datagrams_sent;
  counters_.bytes_sent += datagram.size();
  sink_.send(to, datagram);
}

void Host::Impl::welcome(Peer& peer) {
  PacketScheduler* scheduler = outbox_of(&peer);
  if (scheduler == nullptr) return;
  const auto view = peer.view ? views_.find(*peer.view) : views_.end();
  const auto grace_ms = static_cast<std::uint32_t>(settings_.grace / std::chrono::milliseconds(1));
  scheduler->post(encode(
      message::Welcome{*peer.seat, view == views_.end() ? 0 : view->second->tick(),
                       peer.orders.next_number(), peer.ticket, handshake_.public_key(), grace_ms}));
  peer.is_welcomed = true;
  send_verdicts(peer);
  if (view != views_.end()) scheduler->show(view->second);
}

void Host::Impl::send_verdicts(Peer& peer) {
  PacketScheduler* scheduler = outbox_of(&peer);
  if (scheduler == nullptr) return;
  while (const message::Verdict* verdict = peer.orders.next_to_send()) {
    scheduler->post(encode(*verdict));
  }
}

void Host::Impl::turn_away(ConnectionIndex index, Cause cause, std::string_view reason) {
  Session& session = *sessions_[index];
  session.peer.reset();
  if (!session.scheduler.is_leaving())
    session.scheduler.say_goodbye(now_, {cause, std::string(reason)});
}

void Host::Impl::remove(PeerId id, Cause cause) {
  if (const auto connection = find(id)->connection) turn_away(*connection, cause);
  peers_.erase(id);
  events_.push_back({.kind = HostEventKind::Left, .peer = id, .cause = cause});
}

void Host::Impl::flush(ConnectionIndex index, double sync_share_bytes) {
  Session& session = *sessions_[index];
  PacketScheduler& scheduler = session.scheduler;
  Peer* peer = session.peer ? find(*session.peer) : nullptr;
  const bool is_mute = peer == nullptr && !scheduler.is_leaving();
  if (scheduler.has_left(now_) || scheduler.is_overflowing() ||
      (is_mute && now_ >= session.hello_by)) {
    on_closed(now_, index, Cause::TimedOut);
    netcode_.disconnect(now_, index);
    return;
  }
  if (is_mute) return;

  Interest interest;
  if (peer != nullptr && peer->seat) {
    if (!peer->is_welcomed) welcome(*peer);
    peer->address = netcode_.address_of(index);
    interest = {peer->seat->player, peer->camera};
  }
  scheduler.begin_round(now_, interest, sync_share_bytes);
  while (const auto payload = scheduler.next_packet(now_, writer_)) {
    netcode_.send(now_, index, *payload);
  }
}

Host::Impl::Peer* Host::Impl::find(PeerId id) {
  const auto found = peers_.find(id);
  return found == peers_.end() ? nullptr : &found->second;
}

ReplicatedView* Host::Impl::find_view(ViewId id) {
  const auto found = views_.find(id);
  return found == views_.end() ? nullptr : found->second.get();
}

PacketScheduler* Host::Impl::outbox_of(const Peer* peer) {
  if (peer == nullptr || !peer->seat || !peer->connection) return nullptr;
  return &sessions_[*peer->connection]->scheduler;
}

PacketScheduler* Host::Impl::welcomed_outbox_of(PeerId id) {
  Peer* peer = find(id);
  PacketScheduler* scheduler = outbox_of(peer);
  if (scheduler != nullptr && !peer->is_welcomed) welcome(*peer);
  return scheduler;
}

}  // namespace tickmarch::net
