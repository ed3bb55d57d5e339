#include "tickmarch/net/host/parts.h"

namespace tickmarch::net {

Host::Parts::Parts(HostSettings settings, DatagramSink& sink)
    : settings_(std::move(settings)),
      sink_(sink),
      gate_(settings_, *this, counters_,
            [this](const Ticket& ticket) { return holder_of(ticket) != peers_.end(); }),
      listener_(settings_, gate_.grant_key(), *this, counters_, *this),
      sessions_(listener_.capacity()) {}

void Host::Parts::send(const Address& to, Bytes datagram) {
  ++counters_.datagrams_sent;
  counters_.bytes_sent += datagram.size();
  sink_.send(to, datagram);
}

void Host::Parts::welcome(Peer& peer) {
  Outbox* outbox = outbox_of(&peer);
  if (outbox == nullptr) return;
  const auto view = peer.view ? views_.find(*peer.view) : views_.end();
  const auto grace_ms = static_cast<std::uint32_t>(settings_.grace / std::chrono::milliseconds(1));
  outbox->post(encode(message::Welcome{*peer.seat, view == views_.end() ? 0 : view->second->tick(),
                                       peer.orders.next_number(), peer.ticket, gate_.public_key(),
                                       grace_ms}));
  peer.is_welcomed = true;
  send_verdicts(peer);
  if (view != views_.end()) outbox->show(view->second);
}

void Host::Parts::send_verdicts(Peer& peer) {
  Outbox* outbox = outbox_of(&peer);
  if (outbox == nullptr) return;
  while (const message::Verdict* verdict = peer.orders.next_to_send()) {
    outbox->post(encode(*verdict));
  }
}

void Host::Parts::turn_away(ConnectionIndex index, Cause cause, std::string_view reason) {
  Session& session = *sessions_[index];
  session.peer.reset();
  if (!session.outbox.is_leaving()) session.outbox.say_goodbye(now_, {cause, std::string(reason)});
}

void Host::Parts::remove(PeerId id, Cause cause) {
  if (const auto connection = find(id)->connection) turn_away(*connection, cause);
  peers_.erase(id);
  events_.push_back({.kind = HostEventKind::Left, .peer = id, .cause = cause});
}

void Host::Parts::flush(ConnectionIndex index, double sync_share_bytes) {
  Session& session = *sessions_[index];
  Outbox& outbox = session.outbox;
  Peer* peer = session.peer ? find(*session.peer) : nullptr;
  const bool is_mute = peer == nullptr && !outbox.is_leaving();
  if (outbox.has_left(now_) || outbox.is_overflowing() || (is_mute && now_ >= session.hello_by)) {
    on_closed(now_, index, Cause::TimedOut);
    listener_.disconnect(now_, index);
    return;
  }
  if (is_mute) return;

  Interest interest;
  if (peer != nullptr && peer->seat) {
    if (!peer->is_welcomed) welcome(*peer);
    peer->address = listener_.address_of(index);
    interest = {peer->seat->player, peer->camera};
  }
  outbox.begin_round(now_, interest, sync_share_bytes);
  while (const auto payload = outbox.next_packet(now_, writer_)) {
    listener_.send(now_, index, *payload);
  }
}

Host::Parts::Peer* Host::Parts::find(PeerId id) {
  const auto found = peers_.find(id);
  return found == peers_.end() ? nullptr : &found->second;
}

View* Host::Parts::find_view(ViewId id) {
  const auto found = views_.find(id);
  return found == views_.end() ? nullptr : found->second.get();
}

Outbox* Host::Parts::outbox_of(const Peer* peer) {
  if (peer == nullptr || !peer->seat || !peer->connection) return nullptr;
  return &sessions_[*peer->connection]->outbox;
}

Outbox* Host::Parts::welcomed_outbox_of(PeerId id) {
  Peer* peer = find(id);
  Outbox* outbox = outbox_of(peer);
  if (outbox != nullptr && !peer->is_welcomed) welcome(*peer);
  return outbox;
}

}  // namespace tickmarch::net
