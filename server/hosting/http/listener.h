// Runs an HTTP server on threads of its own, with one request for each connection.
#pragma once

#include <chrono>
#include <future>
#include <memory>
#include <thread>

#include "tickmarch/maps/result.h"
#include "tickmarch/net/datagram.h"

namespace httplib {
class Server;
}

namespace tickmarch::server {

class HttpListener {
 public:
  // Port 0 picks a free one. The server's handlers may outlive the listener by up to `timeout`, so
  // they must own what they use. The error is the system's message, without the address.
  static Result<std::unique_ptr<HttpListener>> open(const std::shared_ptr<httplib::Server>& server,
                                                    net::Address address, std::size_t threads,
                                                    std::chrono::seconds timeout);
  ~HttpListener();

  const net::Address& address() const { return address_; }

 private:
  std::shared_ptr<httplib::Server> server_;
  net::Address address_;
  std::future<void> ended_;
  std::thread thread_;
};

}  // namespace tickmarch::server
