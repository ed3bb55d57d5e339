#include "tickmarch/server/hosting/http/listener.h"

#include <httplib.h>

#include "tickmarch/server/hosting/base/addresses.h"

namespace tickmarch::server {

using namespace std::chrono_literals;

Result<std::unique_ptr<HttpListener>> HttpListener::open(
    const std::shared_ptr<httplib::Server>& server, net::Address address, std::size_t threads,
    std::chrono::seconds timeout) {
  server->new_task_queue = [threads] { return new httplib::ThreadPool(threads); };
  // With keep-alive, the unread body of a refused request would be taken for the next one.
  server->set_keep_alive_max_count(1);
  server->set_keep_alive_timeout(timeout.count());
  server->set_read_timeout(timeout.count());
  server->set_write_timeout(timeout.count());
  server->set_tcp_nodelay(true);
  // The library's default, SO_REUSEPORT, would share a port that is in use.
  server->set_socket_options([](auto socket) {
    const int yes = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
  });

  const std::string host = host_of(address);
  int port = address.port;
  if (port == 0) {
    port = server->bind_to_any_port(host);
  } else if (!server->bind_to_port(host, port)) {
    port = -1;
  }
  if (port < 0) return fail(std::generic_category().message(errno));
  address.port = static_cast<std::uint16_t>(port);

  auto listener = std::make_unique<HttpListener>();
  std::packaged_task<void()> listening([server] { server->listen_after_bind(); });
  listener->server_ = server;
  listener->address_ = address;
  listener->ended_ = listening.get_future();
  listener->thread_ = std::thread(std::move(listening));
  // stop() does nothing to a server that is not yet running.
  while (!server->is_running() && listener->ended_.wait_for(1ms) != std::future_status::ready) {
  }
  return listener;
}

HttpListener::~HttpListener() {
  server_->stop();
  // A client that is slow to send its request must not hold up exit.
  ended_.wait_for(1s) == std::future_status::ready ? thread_.join() : thread_.detach();
}

}  // namespace tickmarch::server
