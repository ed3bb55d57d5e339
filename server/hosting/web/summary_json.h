// What a server hosts, as GET /matches and `tickmarch status --json` both give it.
#pragma once

#include <string>

#include "tickmarch/net/summary.h"

namespace tickmarch::server {

// "open", "password" or "token".
const char* access_of(const net::ServerSummary& summary);
// One line.
std::string summary_json(const net::ServerSummary& summary);

}  // namespace tickmarch::server
