#pragma once

#include "tickmarch/net/datagram.h"

namespace tickmarch::net {

// The addresses that a client should try for what its user typed.
inline Result<std::vector<Address>> servers_at(std::string_view host_and_port) {
  auto addresses = resolve(host_and_port);
  if (!addresses) return addresses;
  // A server on every interface prints the wildcard address, so take that to mean this machine.
  for (Address& address : *addresses) {
    const std::uint16_t port = address.port;
    if (port == 0) return failure("cannot connect to port 0");
    if (address == Address{{}, port} || address == Address::v4({}, port)) {
      address = Address::v4({127, 0, 0, 1}, port);
    }
  }
  return addresses;
}

}  // namespace tickmarch::net
