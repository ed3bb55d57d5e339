#pragma once

#include <algorithm>
#include <string>

#include "tickmarch/net/datagram.h"

namespace tickmarch::server {

// The IP address alone, with no port and no brackets.
inline std::string host_of(const net::Address& address) {
  std::string host = net::to_string(address);
  host.erase(host.rfind(':'));
  std::erase_if(host, [](char c) { return c == '[' || c == ']'; });
  return host;
}

}  // namespace tickmarch::server
