// What the protocol needs from its caller: addresses, somewhere to send datagrams, and the time.
#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tickmarch/net/result.h"

namespace tickmarch::net {

using Bytes = std::span<const std::uint8_t>;
using Duration = std::chrono::steady_clock::duration;
using Time = std::chrono::steady_clock::time_point;

inline constexpr std::size_t kMaxDatagramBytes = 1225;
inline constexpr std::uint16_t kDefaultPort = 24680;

struct Address {
  std::array<std::uint8_t, 16> ip{};  // IPv4 is kept as ::ffff:a.b.c.d
  std::uint16_t port = 0;

  static constexpr Address v4(std::array<std::uint8_t, 4> ip, std::uint16_t port) {
    return {{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xFF, 0xFF, ip[0], ip[1], ip[2], ip[3]}, port};
  }
  constexpr bool is_v4() const { return ip == v4({ip[12], ip[13], ip[14], ip[15]}, 0).ip; }

  friend auto operator<=>(const Address&, const Address&) = default;
};

// "192.0.2.1:4000" or "[2001:db8::1]:4000".
std::string to_string(const Address& address);

// The addresses of "HOST:PORT", "[IPV6]:PORT" or a bare host, which gets kDefaultPort. An empty
// host stands for every interface. Blocks while a name is looked up.
Result<std::vector<Address>> resolve(std::string_view host_and_port);

// A datagram and its sender. It does not own the bytes.
struct Received {
  Address from;
  Bytes bytes;
};

// Where a host or a client sends its datagrams: a socket, or a simulated network.
class DatagramSink {
 public:
  virtual ~DatagramSink() = default;
  // May drop the datagram. Must not call back into the sender.
  virtual void send(const Address& to, Bytes datagram) = 0;
};

}  // namespace tickmarch::net
