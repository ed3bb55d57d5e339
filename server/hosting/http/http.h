#pragma once

#include <memory>
#include <string>

#include "tickmarch/server/hosting/admin/admin.h"
#include "tickmarch/server/hosting/http/listener.h"

namespace tickmarch::server {

// Serves the operator's routes for as long as the listener lives: /healthz, /readyz, /metrics and
// /status, which read a copy of the status and so never wait for a tick; and POST /admin. Port 0
// picks a free one. With an empty token, only the commands that need no trust are accepted.
Result<std::unique_ptr<HttpListener>> serve_http(const std::string& host_and_port,
                                                 const std::shared_ptr<Admin>& admin,
                                                 const std::string& admin_token);

}  // namespace tickmarch::server
