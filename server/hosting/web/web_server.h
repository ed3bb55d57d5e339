// A TCP port for browsers: HTTP, with TLS if it has a certificate, and WebSockets at /socket. One
// thread of its own serves all its connections. The game's side of a socket belongs to the caller,
// who trades messages with that thread through two bounded queues, so neither waits for the other.
#pragma once

#include <memory>
#include <vector>

#include "tickmarch/net/web_socket.h"
#include "tickmarch/server/hosting/stats/status.h"
#include "tickmarch/server/hosting/web/web_policy.h"

namespace tickmarch::server {

struct WebSettings {
  std::string listen;                      // HOST:PORT
  std::string certificate_file, key_file;  // in PEM; both are empty for plain HTTP
  WebPolicy policy;                        // open() sets has_tls, is_on_loopback and port
  int max_connections = 512;
  int max_sockets_per_address = 128;
  WebRoutes routes;  // answers all but /socket
  // Called on the web thread when take_events() has something new.
  std::function<void()> wake;
};

class WebServer : public net::SocketSink {
 public:
  // Fails if clients would send secrets over a network without TLS. Its destructor gives the
  // connections a second to close, and the routes are never called after it.
  static Result<std::unique_ptr<WebServer>> open(WebSettings settings);
  // Makes the checks of open() without a socket.
  static Result<void> check(WebSettings settings);

  // These and the calls of a SocketSink are for any thread.
  virtual net::Address address() const = 0;
  virtual std::vector<net::SocketEvent> take_events() = 0;
  virtual WebStats stats() const = 0;
};

}  // namespace tickmarch::server
