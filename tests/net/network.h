// A seeded network in virtual time.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <random>

#include "tickmarch/net/host.h"

namespace tickmarch::net {

using namespace std::chrono_literals;

inline constexpr Address kServerAddress = Address::v4({192, 0, 2, 1}, 4000);

// Of one port's link, each way.
struct Conditions {
  double loss = 0, duplicates = 0;
  Duration delay = 5ms, jitter{};
  int bytes_per_second = 0;  // inward, with a short queue; 0 is no limit
};

struct Datagram {
  Address from, to;
  std::vector<std::uint8_t> bytes;
};

class Network {
 public:
  struct Port final : DatagramSink {
    Port(Network& owner, Address at) : network(owner), address(at) {}
    void send(const Address& to, Bytes datagram) override { network.send(*this, to, datagram); }

    Network& network;
    Address address;
    Conditions conditions;
    std::function<void(const Address& from, Bytes datagram)> receive;
    Time busy_until;
  };

  explicit Network(std::uint64_t seed) : random_(seed) {}

  Port& open(Address address) { return ports_.emplace_back(*this, address); }
  // At an IP address of its own.
  Port& open() { return open(fresh_address()); }
  Address fresh_address();

  // Delivers what falls due.
  void advance(Duration duration);
  Time now() const { return now_; }
  HostTime host_time() const;

  int below(int bound) { return static_cast<int>(random_() % bound); }
  bool chance(double share) { return below(10'000) < share * 10'000; }

  std::function<void(const Datagram&)> tap;  // sees all that is sent

 private:
  void send(const Port& from, const Address& to, Bytes bytes);
  Port* find(const Address& address);

  std::mt19937_64 random_;
  Time now_ = Time() + 1h;
  std::uint16_t addresses_ = 0;
  std::deque<Port> ports_;
  std::multimap<Time, Datagram> flying_;
};

}  // namespace tickmarch::net
