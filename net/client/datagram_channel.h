#pragma once

#include <memory>
#include <optional>

#include "tickmarch/net/datagram.h"

struct TickmarchLocalServer;

namespace tickmarch::net {

// What carries a UdpClient's datagrams: a socket, or calls to a server in the same process.
class DatagramChannel : public DatagramSink {
 public:
  // Before a round of receive(). A local server steps its match here.
  virtual void update() {}
  virtual std::optional<Received> receive() = 0;
  virtual void wait(Time until) = 0;
};

// Where a local server seems to be.
inline constexpr Address kLocalServerAddress = Address::v4({127, 0, 0, 1}, kDefaultPort);

Result<std::unique_ptr<DatagramChannel>> open_udp_channel();
Result<std::unique_ptr<DatagramChannel>> open_local_channel(TickmarchLocalServer* server);

}  // namespace tickmarch::net
