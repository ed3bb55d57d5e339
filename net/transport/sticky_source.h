// Sticky source addresses, by IP_PKTINFO. A socket that is bound to every interface sends from
// whichever local address the route prefers, but a client's NAT or firewall admits only the address
// that the client sent to. So this remembers that address for each sender, and replies from it.
#pragma once

#include <map>
#include <optional>
#include <span>

#include "tickmarch/net/datagram.h"

namespace tickmarch::net {

class StickySource {
 public:
  // An IPv6 socket may carry IPv4 too.
  StickySource(int socket, bool is_v6);

  // Returns nothing if the call would block or fails; errno tells which.
  std::optional<Received> receive(std::span<std::uint8_t> buffer);
  // Returns false if the source address for `to` is unknown, or cannot be used.
  bool send(const Address& to, Bytes datagram) const;

 private:
  using Ip = std::array<std::uint8_t, 16>;

  void remember(const Address& sender, const Ip& local);

  int socket_;
  bool is_v6_;
  // By sender. When `recent_` is full it becomes `earlier_`, so a flood cannot grow them.
  std::map<Address, Ip> recent_, earlier_;
};

}  // namespace tickmarch::net
