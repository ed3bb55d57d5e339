// A server with its sockets and the real clock.
#pragma once

#include <atomic>
#include <memory>
#include <string>
#include <vector>

#include "tickmarch/net/udp_socket.h"
#include "tickmarch/server/hosting/server.h"
#include "tickmarch/server/http/http.h"

namespace tickmarch::server {

struct ServiceSettings {
  std::string listen;
  std::string http;  // empty for none
  std::vector<std::string> public_addresses;
  std::filesystem::path ban_file;  // empty for none
  ServerSettings server;
};

class Service {
 public:
  // Once this returns, clients can join.
  static Result<std::unique_ptr<Service>> open(ServiceSettings settings, StageMaker make_stage);

  std::string udp_address() const { return net::to_string(socket_->local_address()); }
  std::string http_address() const { return http_ ? http_->address() : "off"; }
  net::Key public_key() const { return server_->public_key(); }

  // Until `stop` is set or the last match has ended. Fails if a replay could not be finished.
  Result<void> run(const std::atomic<bool>& stop);
  // For any thread. It is renewed four times a second.
  ServerStatus status() const { return board_->read(); }

 private:
  void receive_until(net::Time due);

  std::unique_ptr<net::UdpSocket> socket_;
  std::unique_ptr<BanFile> ban_file_;
  std::unique_ptr<Server> server_;
  std::shared_ptr<StatusBoard> board_ = std::make_shared<StatusBoard>();
  std::unique_ptr<HttpServer> http_;
};

}  // namespace tickmarch::server
