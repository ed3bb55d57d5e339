// What the read-only HTTP routes say of a status. None has a client's address.
#pragma once

#include "tickmarch/server/hosting/stats/status.h"

namespace tickmarch::server {

// Whether the tick loop has shown life lately, or is yet to start; and whether it takes new
// matches.
bool is_healthy(const ServerStatus& status, net::Time now);
bool is_ready(const ServerStatus& status, net::Time now);
std::string status_json(const ServerStatus& status);
std::string metrics_text(const ServerStatus& status);

}  // namespace tickmarch::server
