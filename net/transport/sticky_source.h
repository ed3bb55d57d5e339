// A socket on every interface sends from whichever address the route prefers. A client's NAT or
// firewall lets in only what comes from the address that was local, so a server remembers that.
#pragma once

#include <map>
#include <optional>
#include <span>

#include "tickmarch/net/datagram.h"

namespace tickmarch::net {

class StickySource {
 public:
  // Of an IPv6 socket, which may take IPv4 too, or else an IPv4 one.
  StickySource(int socket, bool is_v6);

  // Nothing if it would block, or for an error; errno tells which.
  std::optional<Received> receive(std::span<std::uint8_t> buffer);
  // False if it does not know which address to send from, or cannot send from that.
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
