// What the protocol needs from a WebSocket server, which it leaves to the caller: the messages of
// each socket, and a way to answer them.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "tickmarch/net/datagram.h"
#include "tickmarch/net/types.h"

namespace tickmarch::net {

using SocketId = std::uint64_t;  // never reused

inline constexpr std::size_t kMaxSocketMessageBytes = 4096;

constexpr std::uint16_t close_code_of(Cause cause) {
  return static_cast<std::uint16_t>(4000 + static_cast<int>(cause));
}

struct SocketEvent {
  enum class Kind : std::uint8_t {
    Opened,  // with the socket's first message
    Message,
    Quit,  // the client closed it with the code of Cause::Quit
    Lost,
  };

  Kind kind = Kind::Message;
  SocketId socket = 0;
  Address from;  // the client's own, if there is a proxy
  Time arrived;
  std::vector<std::uint8_t> bytes;
};

// Neither call may block, or call back into the caller. With a socket that is gone they do nothing.
class SocketSink {
 public:
  virtual ~SocketSink() = default;
  // May drop the message, unless it is the socket's first.
  virtual void send(SocketId socket, Bytes message) = 0;
  // Without a reason, the client gets describe(cause).
  virtual void close(SocketId socket, Cause cause, std::string_view reason) = 0;
};

}  // namespace tickmarch::net
