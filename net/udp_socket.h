#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "tickmarch/net/datagram.h"

namespace tickmarch::net {

// A UDP socket that never blocks, except in wait(). Errors that one peer causes, such as ICMP "port
// unreachable", are skipped.
class UdpSocket final : public DatagramSink {
 public:
  // Takes what resolve() takes. ":PORT" and "[::]:PORT" serve IPv4 and IPv6 together, or IPv4
  // alone on a machine without IPv6. Port 0 picks a free one.
  static Result<std::unique_ptr<UdpSocket>> open(std::string_view host_and_port);
  ~UdpSocket() override;

  Address local_address() const;
  // For a server bound to every interface: sends to each peer from the local address that the peer
  // last sent to, which is the only one that its NAT lets through.
  void answer_from_asked_address();
  // Makes last_arrival() go by the kernel's record, where the system keeps one.
  void stamp_arrivals();

  void send(const Address& to, Bytes datagram) override;
  // The bytes are valid until the next call.
  std::optional<Received> receive();
  // When the datagram that receive() has just returned arrived, or else when it was read.
  Time last_arrival() const;

  // Returns when there is something to receive, at the deadline, or after wake().
  void wait(Time deadline);
  // The only call that other threads may make. Not for signal handlers.
  void wake();

 private:
  struct Impl;
  explicit UdpSocket(std::unique_ptr<Impl> impl);

  std::unique_ptr<Impl> impl_;
};

}  // namespace tickmarch::net
