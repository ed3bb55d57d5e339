// All that surrounds a running server: the log, HTTP, administration, signals and Agones.
#pragma once

#include "tickmarch/server/hosting/service.h"
#include "tickmarch/tools/cli/command.h"

namespace tickmarch::tools {

inline constexpr std::string_view kDefaultHttpAddress = "127.0.0.1:24681";

std::vector<Setting> operation_settings();

// Loads and checks all that the settings name, and opens no socket.
using Planner = Result<server::ServiceSettings> (*)(const Arguments&);

ExitStatus operate(const Arguments& arguments, Planner plan);

}  // namespace tickmarch::tools
