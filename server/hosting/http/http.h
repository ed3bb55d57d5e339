// /healthz, /readyz, /metrics and /status, which read a copy of the status; and POST /admin.
#pragma once

#include <memory>
#include <string>

#include "tickmarch/server/hosting/admin/admin.h"
#include "tickmarch/server/hosting/http/listener.h"

namespace tickmarch::server {

class HttpServer {
 public:
  // Port 0 picks a free one. With an empty token, nothing can be changed.
  static Result<std::unique_ptr<HttpServer>> open(const std::string& host_and_port,
                                                  const std::shared_ptr<Admin>& admin,
                                                  const std::string& admin_token);

  std::string address() const { return net::to_string(listener_->address()); }

 private:
  std::unique_ptr<HttpListener> listener_;
};

}  // namespace tickmarch::server
