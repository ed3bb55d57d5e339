#include "tickmarch/server/http/http.h"

#include <httplib.h>

#include <future>
#include <thread>

namespace tickmarch::server {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t kThreads = 4;
constexpr std::time_t kTimeoutSeconds = 2;

void add_routes(httplib::Server& server, const std::shared_ptr<const StatusBoard>& board) {
  const auto probe = [&](const char* path, bool (*passes)(const ServerStatus&, net::Time)) {
    server.Get(path, [board, passes](const httplib::Request&, httplib::Response& response) {
      const bool passed = passes(board->read(), std::chrono::steady_clock::now());
      response.status = passed ? 200 : 503;
      response.set_content(passed ? "ok\n" : "unavailable\n", "text/plain");
    });
  };
  const auto page = [&](const char* path, std::string (*write)(const ServerStatus&),
                        const char* type) {
    server.Get(path, [board, write, type](const httplib::Request&, httplib::Response& response) {
      response.set_content(write(board->read()), type);
    });
  };
  probe("/healthz", is_healthy);
  probe("/readyz", is_ready);
  page("/metrics", metrics_text, "text/plain; version=0.0.4; charset=utf-8");
  page("/status", status_json, "application/json");

  // Before any body is read, since none is wanted.
  server.set_pre_routing_handler([](const httplib::Request& request, httplib::Response& response) {
    using enum httplib::Server::HandlerResponse;
    if (request.method == "GET" || request.method == "HEAD") return Unhandled;
    response.status = 405;
    response.set_header("Allow", "GET, HEAD");
    return Handled;
  });
  server.set_default_headers(
      {{"X-Content-Type-Options", "nosniff"}, {"Cache-Control", "no-store"}});
}

}  // namespace

struct HttpServer::Parts {
  httplib::Server server;
  std::thread thread;
  std::promise<void> ending;
  std::future<void> ended = ending.get_future();
};

Result<std::unique_ptr<HttpServer>> HttpServer::open(
    const std::string& host_and_port, const std::shared_ptr<const StatusBoard>& board) {
  const Result<std::vector<net::Address>> found = net::resolve(host_and_port);
  if (!found) return fail("the HTTP address: " + found.error());

  auto parts = std::make_shared<Parts>();
  httplib::Server& server = parts->server;
  add_routes(server, board);
  server.new_task_queue = [] { return new httplib::ThreadPool(kThreads); };
  server.set_keep_alive_max_count(1);
  server.set_keep_alive_timeout(kTimeoutSeconds);
  server.set_read_timeout(kTimeoutSeconds);
  server.set_write_timeout(kTimeoutSeconds);
  // The library's own choice, SO_REUSEPORT, would share a port that is in use.
  server.set_socket_options([](auto socket) {
    const int yes = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
  });

  net::Address address = found->front();
  const std::string shown = net::to_string(address);
  std::string host = shown.substr(0, shown.rfind(':'));
  std::erase_if(host, [](char c) { return c == '[' || c == ']'; });
  int port = address.port;
  if (port == 0) {
    port = server.bind_to_any_port(host);
  } else if (!server.bind_to_port(host, port)) {
    port = -1;
  }
  if (port < 0) {
    const std::string cause = std::generic_category().message(errno);
    return fail("cannot serve HTTP on " + shown + ": " + cause);
  }
  address.port = static_cast<std::uint16_t>(port);

  parts->thread = std::thread([parts] {
    parts->server.listen_after_bind();
    parts->ending.set_value();
  });
  // stop() does nothing to a server that is not yet running.
  while (!server.is_running() && parts->ended.wait_for(1ms) != std::future_status::ready) {
  }
  auto opened = std::make_unique<HttpServer>();
  opened->address_ = net::to_string(address);
  opened->parts_ = std::move(parts);
  return opened;
}

HttpServer::~HttpServer() {
  parts_->server.stop();
  // A client that sends its request a byte at a time must not hold up exit.
  const bool ended = parts_->ended.wait_for(1s) == std::future_status::ready;
  ended ? parts_->thread.join() : parts_->thread.detach();
}

}  // namespace tickmarch::server
