// Helpers for loopback and wildcard IP addresses.
#pragma once

#include <algorithm>
#include <string>

#include "tickmarch/net/datagram.h"

namespace tickmarch::server {

constexpr net::Address loopback_v4(std::uint16_t port) {
  return net::Address::v4({127, 0, 0, 1}, port);
}
constexpr net::Address loopback_v6(std::uint16_t port) {
  return {{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1}, port};
}

inline bool is_loopback(const net::Address& address) {
  return address.is_v4() ? address.ip[12] == 127 : address == loopback_v6(address.port);
}

inline bool is_every_interface(const net::Address& address) {
  return address.ip == net::Address{}.ip || address == net::Address::v4({}, address.port);
}

// The IP address alone, with no port and no brackets.
inline std::string host_of(const net::Address& address) {
  std::string host = net::to_string(address);
  host.erase(host.rfind(':'));
  std::erase_if(host, [](char c) { return c == '[' || c == ']'; });
  return host;
}

}  // namespace tickmarch::server
