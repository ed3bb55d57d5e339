#pragma once

#include <string>
#include <vector>

#include "tickmarch/maps/result.h"
#include "tickmarch/server/hosting/base/network_set.h"
#include "tickmarch/server/hosting/web/web_request.h"

namespace tickmarch::server {

inline constexpr std::size_t kMaxWebHeaderBytes = 16 << 10;
inline constexpr std::size_t kMaxWebBodyBytes = 4 << 10;

// Which requests a web port takes, and from whom it believes that they come.
struct WebPolicy {
  // Judges a request by its head. It gives the client's own address, or the refusal.
  tl::expected<net::Address, WebResponse> screen(const WebRequest& request) const;
  // Whether `origin` is one of those listed.
  bool shares_with(const std::string& origin) const;

  std::vector<std::string> origins;  // of other sites whose pages may connect; "*" is any
  NetworkSet proxies;                // whose X-Forwarded-For and X-Forwarded-Proto are believed
  bool has_tls = false;
  bool is_on_loopback = false;  // the port listens nowhere else
  bool needs_own_port = false;  // Host must name `port`, so no other can be forwarded to it
  std::uint16_t port = 0;
  bool takes_secrets = false;  // clients will send a password or a token
  std::size_t max_body_bytes = kMaxWebBodyBytes;
};

// An origin as a browser would send it: in lower case, with no default port and no last slash.
Result<std::string> parse_origin(std::string text);

}  // namespace tickmarch::server
