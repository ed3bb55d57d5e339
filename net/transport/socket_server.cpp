#include "tickmarch/net/transport/socket_server.h"

#include "tickmarch/net/transport/socket_opening.h"

namespace tickmarch::net {

SocketServer::SocketServer(HostContext& host, Handler& handler, HandshakeServer& handshake,
                           Acceptor& acceptor, ConnectionIndex first_index)
    : host_(host),
      handler_(handler),
      handshake_(handshake),
      acceptor_(acceptor),
      first_index_(first_index),
      clients_(host.settings.sockets == nullptr ? 0 : connections_for(host.settings.max_clients)) {}

void SocketServer::receive(HostTime now, const SocketEvent& event) {
  using enum SocketEvent::Kind;
  if (event.kind == Opened) return open(now, event);
  const auto known = by_socket_.find(event.socket);
  if (known == by_socket_.end()) return;
  const ConnectionIndex index = known->second;
  if (event.kind != Message) {
    handler_.on_closed(now.steady, index, event.kind == Quit ? Cause::Quit : Cause::TimedOut);
    return release(index);
  }
  clients_[index - first_index_]->last_heard = now.steady;
  if (event.bytes.size() > kMaxPayloadBytes) {
    ++host_.counters.datagrams_malformed;
  } else {
    handler_.on_payload(now.steady, index, event.bytes);
  }
}

void SocketServer::open(HostTime now, const SocketEvent& event) {
  if (host_.is_suspended) return host_.settings.sockets->close(event.socket, Cause::TimedOut, {});
  const auto free = std::ranges::find_if(clients_, [](const auto& client) { return !client; });
  const auto verified =
      free == clients_.end() ? tl::unexpected(Cause::Full) : authenticate(now, event);
  if (!verified) {
    ++host_.counters.joins_refused;
    return host_.settings.sockets->close(event.socket, verified.error(), {});
  }
  constexpr Duration kLongestTimeout = std::chrono::hours(24);
  const Duration timeout = verified->self_issued
                               ? host_.settings.timeout
                               : std::min(verified->token.params.timeout(), kLongestTimeout);
  *free = Connection{event.socket, event.from, timeout, now.steady};
  const auto index = first_index_ + static_cast<ConnectionIndex>(free - clients_.begin());
  by_socket_[event.socket] = index;
  host_.settings.sockets->send(event.socket, write_socket_grant(timeout));
  handler_.on_connected(now.steady, index, *verified);
}

tl::expected<VerifiedToken, Cause> SocketServer::authenticate(HostTime now,
                                                              const SocketEvent& event) {
  const auto request = read_socket_request(event.bytes);
  if (!request) return tl::unexpected(request.error());
  if (request->ticket == Ticket{} && !request->token.empty()) {
    return acceptor_.redeem(now, event.from, request->token);
  }
  if (const auto refusal =
          handshake_.check(now.steady, event.from, request->password, request->ticket)) {
    return tl::unexpected(*refusal);
  }
  VerifiedToken verified{.self_issued = true};
  ByteWriter(verified.token.user_data).bytes(request->ticket);
  return verified;
}

void SocketServer::update(Time now) {
  for (auto next = by_socket_.begin(); next != by_socket_.end();) {
    const ConnectionIndex index = next++->second;  // disconnect() erases this entry
    if (now - at(index).last_heard < at(index).timeout) continue;
    handler_.on_closed(now, index, Cause::TimedOut);
    disconnect(now, index, Cause::TimedOut);
  }
}

void SocketServer::send(Time /*now*/, ConnectionIndex index, Bytes payload) {
  host_.settings.sockets->send(at(index).socket, payload);
}

void SocketServer::disconnect(Time /*now*/, ConnectionIndex index, Cause cause) {
  host_.settings.sockets->close(at(index).socket, cause, {});
  release(index);
}

void SocketServer::release(ConnectionIndex index) {
  by_socket_.erase(at(index).socket);
  clients_[index - first_index_].reset();
}

}  // namespace tickmarch::net
