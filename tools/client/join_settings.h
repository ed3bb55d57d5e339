// The settings of every command that joins a server.
#pragma once

#include "tickmarch/net/client.h"
#include "tickmarch/tools/cli/command.h"

namespace tickmarch::tools {

// The address, and who joins which match with what secret.
std::vector<Setting> join_settings();
Result<net::ClientOptions> client_options_from(const Arguments& arguments);

}  // namespace tickmarch::tools
