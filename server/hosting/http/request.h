// One HTTP request to another program. It uses no proxy and follows no redirect.
#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "tickmarch/maps/result.h"
#include "tickmarch/net/datagram.h"

namespace tickmarch::server {

inline constexpr std::size_t kMaxHttpReplyBytes = std::size_t{16} << 20;

struct HttpRequest {
  std::string path;
  std::optional<std::string> body;  // makes it a POST
  std::string content_type = "application/json";
  std::string bearer_token;
  std::chrono::seconds timeout{2};
};

struct HttpReply {
  int status = 0;
  std::string body;
};

// Fails only if no reply came.
Result<HttpReply> send_request(const net::Address& to, const HttpRequest& request);

}  // namespace tickmarch::server
