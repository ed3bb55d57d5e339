// A request to the web port and its answer, as plain values, so that only one folder sees the HTTP
// library.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "tickmarch/net/datagram.h"

namespace tickmarch::server {

// A header that comes more than once has its values joined by commas.
struct WebRequest {
  net::Address peer;  // the other end of the TCP connection, which may be a proxy
  std::string method;
  std::string path;  // without the query
  std::string host, origin, content_type;
  std::string forwarded_for, forwarded_proto;
  bool is_encoded = false;  // the body is chunked or compressed
  std::uint64_t body_bytes = 0;
  std::string body;  // read only if the rest passes the WebPolicy
};

struct WebResponse {
  int status = 200;
  std::string body;
  std::string type = "text/plain; charset=utf-8";
};

// Call it once, on any thread. It does nothing if the connection or the server is gone.
using WebReply = std::function<void(WebResponse)>;
// Called on the web thread, which also carries every browser's packets. So it must not block.
using WebRoutes = std::function<void(const WebRequest&, const WebReply&)>;

}  // namespace tickmarch::server
