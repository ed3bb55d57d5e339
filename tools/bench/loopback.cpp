#include "tickmarch/tools/bench/loopback.h"

#include <algorithm>

namespace tickmarch::tools {

Result<Loopback> Loopback::open(int client_count) {
  Loopback loopback;
  auto socket = net::UdpSocket::open("127.0.0.1:0");
  if (!socket) return fail(socket.error());
  loopback.socket_ = std::move(*socket);
  for (int i = 0; i < client_count; ++i) {
    auto own = net::UdpSocket::open("127.0.0.1:0");
    if (!own) return fail(own.error());
    auto client =
        net::Client::create({loopback.socket_->local_address()}, {}, **own, loopback.now_.steady);
    if (!client) return fail(client.error());
    loopback.client_sockets_.push_back(std::move(*own));
    loopback.clients_.push_back(std::move(*client));
  }
  return loopback;
}

void Loopback::update_clients() {
  for (std::size_t i = 0; i < clients_.size(); ++i) {
    while (const auto datagram = client_sockets_[i]->receive()) {
      clients_[i].receive(now_.steady, datagram->from, datagram->bytes);
    }
    clients_[i].update(now_.steady);
    for (net::Event event; clients_[i].next_event(event);) continue;
  }
}

bool Loopback::synced() const { return std::ranges::all_of(clients_, &net::Client::synced); }

Result<void> Loopback::sync_clients(const std::function<void()>& server_tick) {
  constexpr int kMaxTicks = 400;
  for (int tick = 0; !synced(); ++tick) {
    if (tick == kMaxTicks) return fail("the clients could not join");
    server_tick();
    update_clients();
  }
  return {};
}

double bytes_on_the_wire(const net::HostCounters& counters) {
  return static_cast<double>(counters.bytes_sent + counters.datagrams_sent * kIpAndUdpBytes);
}

}  // namespace tickmarch::tools
