// Formats a server's status as text, for the admin commands.
#pragma once

#include "tickmarch/server/hosting/stats/status.h"

namespace tickmarch::server {

std::string_view state_of(const ServerStatus& status);  // "waiting", "playing" or "stopping"
std::string status_report(const ServerStatus& status);
std::string players_report(const ServerStatus& status, bool with_addresses);

}  // namespace tickmarch::server
