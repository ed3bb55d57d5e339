// /healthz, /readyz, /metrics and /status. They read a copy of the status, never the match.
#pragma once

#include <memory>
#include <mutex>
#include <string>

#include "tickmarch/maps/result.h"
#include "tickmarch/server/hosting/status.h"

namespace tickmarch::server {

class StatusBoard {
 public:
  void post(ServerStatus status) {
    const std::lock_guard lock(mutex_);
    status_ = std::move(status);
  }
  ServerStatus read() const {
    const std::lock_guard lock(mutex_);
    return status_;
  }

 private:
  mutable std::mutex mutex_;
  ServerStatus status_;
};

// Whether the tick loop has shown life lately, or is yet to start; and whether it can be joined.
bool is_healthy(const ServerStatus& status, net::Time now);
bool is_ready(const ServerStatus& status, net::Time now);
std::string status_json(const ServerStatus& status);
std::string metrics_text(const ServerStatus& status);

class HttpServer {
 public:
  // Port 0 picks a free one.
  static Result<std::unique_ptr<HttpServer>> open(const std::string& host_and_port,
                                                  const std::shared_ptr<const StatusBoard>& board);
  ~HttpServer();

  const std::string& address() const { return address_; }

 private:
  struct Parts;

  std::string address_;
  std::shared_ptr<Parts> parts_;
};

}  // namespace tickmarch::server
