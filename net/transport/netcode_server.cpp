#include "tickmarch/net/transport/netcode_server.h"

namespace tickmarch::net {
namespace {

constexpr Rate kDatagramsPerClient{1000, 500};
// A packet from an unknown address may be from a client whose address has changed. Packets carry no
// connection id, so finding out takes a trial decryption for each client whose sequence is near.
constexpr Rate kTrialDecryptions{10'000, 2000};
constexpr std::uint64_t kNearSequences = 1024;
// Longer than the session layer's heartbeat, so that keep-alives are rarely needed.
constexpr Duration kKeepAliveInterval = kResendInterval * 5 / 4;

bool is_from_connected_client(NetcodeType type) {
  return type == NetcodeType::KeepAlive || type == NetcodeType::Payload ||
         type == NetcodeType::Disconnect || type == NetcodeType::PathResponse;
}

}  // namespace

NetcodeServer::NetcodeServer(HostContext& host, Handler& handler)
    : host_(host), handler_(handler), clients_(connections_for(host.settings.max_clients)) {}

void NetcodeServer::receive(HostTime now, const Address& from, Bytes datagram) {
  // A connection request is the one packet that is not encrypted, and its prefix is 0.
  if (!datagram.empty() && datagram[0] == 0) return acceptor_.receive_request(now, from, datagram);
  const auto packet = read_netcode_packet(datagram);
  if (packet && packet->type == NetcodeType::Response) {
    const auto verified = acceptor_.receive_response(from, *packet);
    if (verified) connect(now.steady, from, *verified);
    return;
  }
  if (packet && is_from_connected_client(packet->type)) {
    const auto known = by_address_.find(from);
    if (known == by_address_.end()) {
      // A Disconnect is sent several times, and the later copies find no connection. They are not
      // counted as malformed.
      if (try_migrated(now.steady, {from, datagram}, *packet) ||
          packet->type == NetcodeType::Disconnect) {
        return;
      }
    } else if (clients_[known->second]->window.has_seen(packet->sequence) ||
               try_receive(now.steady, known->second, {from, datagram}, *packet)) {
      return;
    }
  }
  ++host_.counters.datagrams_malformed;
}

void NetcodeServer::update(Time now) {
  acceptor_.expire_pending(now);
  for (ConnectionIndex index = 0; index < clients_.size(); ++index) {
    const auto& client = clients_[index];
    if (!client) continue;
    if (now - client->last_heard >= client->timeout) {
      handler_.on_closed(now, index, Cause::TimedOut);
      disconnect(now, index,
                 Cause::TimedOut);  // a client that was only stalled then comes back at once
    } else if (now - client->last_sent >=
               (client->confirmed ? kKeepAliveInterval : kResendInterval)) {
      send_keep_alive(now, index);
    }
  }
}

void NetcodeServer::send(Time now, ConnectionIndex index, Bytes payload) {
  // The client ignores payloads until a keep-alive has told it that it is connected.
  if (!clients_[index]->confirmed) send_keep_alive(now, index);
  send(now, *clients_[index], NetcodeType::Payload, payload);
}

void NetcodeServer::disconnect(Time now, ConnectionIndex index, Cause /*cause*/) {
  for (int copy = 0; copy < kDisconnectCopies; ++copy) {
    send(now, *clients_[index], NetcodeType::Disconnect, {});
  }
  release(index);
}

// A new self-issued token may replace the connection at its address, since the client there has
// given that connection up.
bool NetcodeServer::is_connected(const Address& address, const VerifiedToken& verified) const {
  if (verified.self_issued) {
    const auto known = by_address_.find(address);
    return known != by_address_.end() &&
           clients_[known->second]->keys.to_server == verified.token.params.keys.to_server;
  }
  return by_address_.contains(address) || std::ranges::any_of(clients_, [&](const auto& client) {
           return client && client->client_id == verified.token.client_id;
         });
}

bool NetcodeServer::has_room_for(const Address& address) const {
  if (by_address_.contains(address)) return true;
  const Address subnet = subnet_of(address);
  int in_subnet = 0;
  for (auto entry = by_address_.lower_bound(subnet);
       entry != by_address_.end() && subnet_of(entry->first) == subnet; ++entry) {
    ++in_subnet;
  }
  return by_address_.size() < clients_.size() && in_subnet < host_.settings.max_clients_per_address;
}

void NetcodeServer::connect(Time now, const Address& from, const VerifiedToken& verified) {
  if (const auto old = by_address_.find(from); old != by_address_.end()) {
    close(now, old->second, Cause::Replaced);
  }
  const auto free = std::ranges::find_if(clients_, [](const auto& client) { return !client; });
  const auto index = static_cast<ConnectionIndex>(free - clients_.begin());
  const PrivateToken& token = verified.token;
  *free = Connection{from, verified.self_issued ? std::nullopt : std::optional(token.client_id),
                     token.params.keys, token.params.timeout(), now};
  if (!verified.self_issued) (*free)->next_sequence = random_first_sequence();
  by_address_[from] = index;
  send_keep_alive(now, index);
  handler_.on_connected(now, index, verified);
}

// Returns false if the packet does not decrypt with this client's key.
bool NetcodeServer::try_receive(Time now, ConnectionIndex index, const Received& datagram,
                                const NetcodePacket& packet) {
  Connection& client = *clients_[index];
  PayloadBuffer buffer;
  const auto body =
      unseal_packet(packet, host_.settings.protocol_id, client.keys.to_server, buffer);
  if (!body) return false;
  client.window.record(packet.sequence);
  client.last_heard = now;
  client.confirmed = true;

  if (packet.type == NetcodeType::Disconnect) {
    close(now, index, Cause::Quit);
  } else if (!client.datagrams.try_spend(now, kDatagramsPerClient)) {
    ++host_.counters.datagrams_throttled;
  } else {
    if (datagram.from != client.address) validate_path(index, datagram, packet.type, *body);
    if (packet.type == NetcodeType::Payload) handler_.on_payload(now, index, *body);
  }
  return true;
}

bool NetcodeServer::try_migrated(Time now, const Received& datagram, const NetcodePacket& packet) {
  if (!trial_decryptions_.try_spend(now, kTrialDecryptions)) return false;
  for (const auto& [address, index] : by_address_) {
    const Connection& client = *clients_[index];
    const bool expected = client.new_path && client.new_path->address == datagram.from;
    const bool near = packet.sequence - client.window.newest() <= kNearSequences;
    if ((!expected && !near) || client.window.has_seen(packet.sequence)) continue;
    trial_decryptions_.spend(1);
    if (try_receive(now, index, datagram, packet)) return true;
  }
  return false;
}

// Anyone can resend a genuine packet from a forged address, so the connection moves only once the
// new address has echoed a random challenge.
void NetcodeServer::validate_path(ConnectionIndex index, const Received& datagram, NetcodeType type,
                                  Bytes body) {
  Connection& client = *clients_[index];
  if (!client.new_path || client.new_path->address != datagram.from) {
    client.new_path = PathValidation{datagram.from, random_bytes<8>()};
  }
  if (type == NetcodeType::PathResponse && secure_equal(body, client.new_path->challenge)) {
    by_address_.erase(client.address);
    client.address = datagram.from;
    by_address_[client.address] = index;
    client.new_path.reset();
    return;
  }
  // An address that is not validated gets no more bytes than it sent.
  const auto reply = seal_for(client, NetcodeType::PathChallenge, client.new_path->challenge);
  if (reply.bytes().size() <= datagram.bytes.size()) host_.send(datagram.from, reply.bytes());
}

SealedPacket NetcodeServer::seal_for(Connection& client, NetcodeType type, Bytes body) const {
  return {type, client.next_sequence++, body, host_.settings.protocol_id, client.keys.to_client};
}

void NetcodeServer::send(Time now, Connection& client, NetcodeType type, Bytes body) {
  client.last_sent = now;
  host_.send(client.address, seal_for(client, type, body).bytes());
}

void NetcodeServer::send_keep_alive(Time now, ConnectionIndex index) {
  ByteArray<8> body{};
  ByteWriter(body).number(index).number(static_cast<std::uint32_t>(clients_.size()));
  send(now, *clients_[index], NetcodeType::KeepAlive, body);
}

void NetcodeServer::close(Time now, ConnectionIndex index, Cause cause) {
  handler_.on_closed(now, index, cause);
  release(index);
}

void NetcodeServer::release(ConnectionIndex index) {
  by_address_.erase(clients_[index]->address);
  clients_[index].reset();
}

}  // namespace tickmarch::net
