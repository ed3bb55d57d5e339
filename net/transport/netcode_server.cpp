#include "tickmarch/net/transport/netcode_server.h"

namespace tickmarch::net {
namespace {

constexpr Rate kDatagramsFromOne{1000, 500};
// A datagram from an unknown address may come from a client that has moved. Finding out takes a
// decryption for each client whose sequence is near.
constexpr Rate kTrials{10'000, 2000};
constexpr std::uint64_t kNearSequences = 1024;
// Later than a host's own heartbeat, which makes keep-alives needless.
constexpr Duration kKeepAliveInterval = kResendInterval * 5 / 4;

bool is_from_connected_client(EnvelopeType type) {
  return type == EnvelopeType::KeepAlive || type == EnvelopeType::Payload ||
         type == EnvelopeType::Disconnect || type == EnvelopeType::ProbeReply;
}

}  // namespace

// The slots beyond max_clients let a dropped player back into a full server, and let the others
// be told why they cannot stay.
Listener::Listener(const HostSettings& settings, const Key& grant_key, DatagramSink& sink,
                   HostCounters& counters, Handler& handler)
    : settings_(settings),
      sink_(sink),
      counters_(counters),
      handler_(handler),
      vetting_(settings, grant_key, *this, sink, counters),
      slots_(settings.max_clients * 2 + 16) {}

void Listener::receive(HostTime now, const Address& from, Bytes datagram) {
  if (!datagram.empty() && datagram[0] == 0) {
    vetting_.receive_request(now, from, datagram);
    return;
  }
  const auto envelope = read_envelope(datagram);
  if (envelope && envelope->type == EnvelopeType::Response) {
    if (const auto applicant = vetting_.receive_response(from, *envelope)) {
      connect(now.steady, from, *applicant);
    }
    return;
  }
  if (envelope && is_from_connected_client(envelope->type)) {
    const auto known = by_address_.find(from);
    if (known == by_address_.end()) {
      // The spare copies of a Disconnect come from nobody known, and are no fault.
      if (try_moved(now.steady, {from, datagram}, *envelope) ||
          envelope->type == EnvelopeType::Disconnect) {
        return;
      }
    } else if (slots_[known->second]->window.has_seen(envelope->sequence) ||
               try_slot(now.steady, known->second, {from, datagram}, *envelope)) {
      return;
    }
  }
  ++counters_.datagrams_malformed;
}

void Listener::update(Time now) {
  vetting_.forget_stale(now);
  for (ConnectionIndex index = 0; index < slots_.size(); ++index) {
    const auto& slot = slots_[index];
    if (!slot) continue;
    if (now - slot->last_heard >= slot->timeout) {
      handler_.on_closed(now, index, Cause::TimedOut);
      disconnect(now, index);  // a client that was only stalled then comes back at once
    } else if (now - slot->last_sent >= (slot->confirmed ? kKeepAliveInterval : kResendInterval)) {
      send_keep_alive(now, index);
    }
  }
}

void Listener::send(Time now, ConnectionIndex index, Bytes payload) {
  if (!slots_[index]->confirmed) send_keep_alive(now, index);
  send(now, *slots_[index], EnvelopeType::Payload, payload);
}

void Listener::disconnect(Time now, ConnectionIndex index) {
  for (int copy = 0; copy < kDisconnectCopies; ++copy) {
    send(now, *slots_[index], EnvelopeType::Disconnect, {});
  }
  release(index);
}

// A granted token may replace the connection at its address: that client has given it up.
bool Listener::is_connected(const Address& address, const Applicant& applicant) const {
  if (applicant.granted) {
    const auto known = by_address_.find(address);
    return known != by_address_.end() &&
           slots_[known->second]->keys.to_server == applicant.token.terms.keys.to_server;
  }
  return by_address_.contains(address) || std::ranges::any_of(slots_, [&](const auto& slot) {
           return slot && slot->client_id == applicant.token.client_id;
         });
}

bool Listener::has_room_for(const Address& address) const {
  if (by_address_.contains(address)) return true;
  const Address household = household_of(address);
  int neighbours = 0;
  for (auto entry = by_address_.lower_bound(household);
       entry != by_address_.end() && household_of(entry->first) == household; ++entry) {
    ++neighbours;
  }
  return by_address_.size() < slots_.size() && neighbours < settings_.max_clients_per_address;
}

void Listener::connect(Time now, const Address& from, const Applicant& applicant) {
  if (const auto old = by_address_.find(from); old != by_address_.end()) {
    close(now, old->second, Cause::Replaced);
  }
  const auto free = std::ranges::find_if(slots_, [](const auto& slot) { return !slot; });
  const auto index = static_cast<ConnectionIndex>(free - slots_.begin());
  const PrivateToken& token = applicant.token;
  *free = Slot{from, applicant.granted ? std::nullopt : std::optional(token.client_id),
               token.terms.keys, token.terms.timeout(), now};
  if (!applicant.granted) (*free)->next_sequence = unused_sequence();
  by_address_[from] = index;
  send_keep_alive(now, index);
  handler_.on_connected(now, index, applicant);
}

// False if the envelope is not this client's.
bool Listener::try_slot(Time now, ConnectionIndex index, const Received& datagram,
                        const Envelope& envelope) {
  Slot& slot = *slots_[index];
  PayloadBuffer buffer;
  const auto body = open_envelope(envelope, settings_.protocol_id, slot.keys.to_server, buffer);
  if (!body) return false;
  slot.window.record(envelope.sequence);
  slot.last_heard = now;
  slot.confirmed = true;

  if (envelope.type == EnvelopeType::Disconnect) {
    close(now, index, Cause::Quit);
  } else if (!slot.datagrams.try_spend(now, kDatagramsFromOne)) {
    ++counters_.datagrams_throttled;
  } else {
    if (datagram.from != slot.address) follow_move(index, datagram, envelope.type, *body);
    if (envelope.type == EnvelopeType::Payload) handler_.on_payload(now, index, *body);
  }
  return true;
}

bool Listener::try_moved(Time now, const Received& datagram, const Envelope& envelope) {
  if (trials_.left(now, kTrials) < 1) return false;
  trials_.spend(1);
  for (const auto& [address, index] : by_address_) {
    const Slot& slot = *slots_[index];
    const bool expected = slot.move && slot.move->address == datagram.from;
    const bool near = envelope.sequence - slot.window.newest() <= kNearSequences;
    if ((!expected && !near) || slot.window.has_seen(envelope.sequence)) continue;
    trials_.spend(1);
    if (try_slot(now, index, datagram, envelope)) return true;
  }
  return false;
}

// Anyone can resend a genuine datagram from a forged address, so the new one must answer a probe.
void Listener::follow_move(ConnectionIndex index, const Received& datagram, EnvelopeType type,
                           Bytes body) {
  Slot& slot = *slots_[index];
  if (!slot.move || slot.move->address != datagram.from) {
    slot.move = Move{datagram.from, random_bytes<8>()};
  }
  if (type == EnvelopeType::ProbeReply && same_secret(body, slot.move->probe)) {
    by_address_.erase(slot.address);
    slot.address = datagram.from;
    by_address_[slot.address] = index;
    slot.move.reset();
    return;
  }
  const SealedEnvelope probe(EnvelopeType::Probe, slot.next_sequence++, slot.move->probe,
                             settings_.protocol_id, slot.keys.to_client);
  if (probe.bytes().size() <= datagram.bytes.size()) sink_.send(datagram.from, probe.bytes());
}

void Listener::send(Time now, Slot& slot, EnvelopeType type, Bytes body) {
  slot.last_sent = now;
  sink_.send(slot.address, SealedEnvelope(type, slot.next_sequence++, body, settings_.protocol_id,
                                          slot.keys.to_client)
                               .bytes());
}

void Listener::send_keep_alive(Time now, ConnectionIndex index) {
  ByteArray<8> body{};
  Writer(body).number(index).number(static_cast<std::uint32_t>(slots_.size()));
  send(now, *slots_[index], EnvelopeType::KeepAlive, body);
}

void Listener::close(Time now, ConnectionIndex index, Cause cause) {
  handler_.on_closed(now, index, cause);
  release(index);
}

void Listener::release(ConnectionIndex index) {
  by_address_.erase(slots_[index]->address);
  slots_[index].reset();
}

}  // namespace tickmarch::net
