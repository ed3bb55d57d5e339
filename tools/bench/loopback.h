// A server's socket and real clients on loopback, driven by a virtual clock so that a benchmark
// never sleeps.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "tickmarch/maps/result.h"
#include "tickmarch/net/client.h"
#include "tickmarch/net/host.h"
#include "tickmarch/net/udp_socket.h"

namespace tickmarch::tools {

inline constexpr int kIpAndUdpBytes = 28;

class Loopback {
 public:
  static Result<Loopback> open(int client_count);

  net::DatagramSink& server_socket() { return *socket_; }
  net::HostTime now() const { return now_; }
  std::span<net::Client> clients() { return clients_; }

  // Delivers what the clients have sent, advances the clock by one tick, and updates the server.
  void tick(auto& server, int ticks_per_second) {
    while (const auto datagram = socket_->receive()) {
      server.receive(now_, datagram->from, datagram->bytes);
    }
    now_.steady += net::Duration(std::chrono::seconds(1)) / ticks_per_second;
    server.update(now_);
  }
  // Lets each client receive and send. Its events are discarded.
  void update_clients();
  bool synced() const;
  // Alternates `server_tick` with update_clients() until every client has the match.
  Result<void> sync_clients(const std::function<void()>& server_tick);

 private:
  net::HostTime now_ = net::HostTime::now();
  std::unique_ptr<net::UdpSocket> socket_;
  std::vector<std::unique_ptr<net::UdpSocket>> client_sockets_;
  std::vector<net::Client> clients_;
};

// The bytes sent, with their IP and UDP headers.
double bytes_on_the_wire(const net::HostCounters& counters);

}  // namespace tickmarch::tools
