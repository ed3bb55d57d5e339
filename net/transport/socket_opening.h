// The first message each way on a WebSocket. schema/tickmarch.fbs describes the fields.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tickmarch/net/transport/handshake.h"

namespace tickmarch::net {

struct SocketRequest {
  std::uint16_t version = kProtocolVersion;
  std::string password;
  std::vector<std::uint8_t> token;
  Ticket ticket{};
  std::optional<Key> server_key;
};

std::vector<std::uint8_t> write_socket_request(const SocketRequest& request);
// `message` must be aligned to 8. The error is why the client is refused.
tl::expected<SocketRequest, Cause> read_socket_request(Bytes message);
std::vector<std::uint8_t> write_socket_grant(Duration timeout);

}  // namespace tickmarch::net
