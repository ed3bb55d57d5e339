// The settings of every command that joins a server: `client`, `play` and `bots`.
#pragma once

#include "tickmarch/net/client.h"
#include "tickmarch/tools/cli/command.h"

namespace tickmarch::tools {

// The address comes first. The others give the player's name, the match and the credentials.
std::vector<Setting> join_settings();
Result<net::ClientOptions> client_options_from(const Arguments& arguments);

}  // namespace tickmarch::tools
