// The answers of the read-only HTTP routes. They need no token, so none shows a client's address.
#pragma once

#include "tickmarch/server/hosting/stats/status.h"

namespace tickmarch::server {

// The tick loop has run lately, or is yet to start.
bool is_healthy(const ServerStatus& status, net::Time now);
// It has started, is healthy, and takes new matches.
bool is_ready(const ServerStatus& status, net::Time now);
std::string status_json(const ServerStatus& status);
// In the Prometheus text format.
std::string metrics_text(const ServerStatus& status);

}  // namespace tickmarch::server
