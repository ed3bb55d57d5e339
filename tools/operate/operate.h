// The process around a running server: its log, HTTP port, admin console, signals and Agones.
#pragma once

#include "tickmarch/server/hosting/service.h"
#include "tickmarch/tools/cli/command.h"

namespace tickmarch::tools {

inline constexpr std::string_view kDefaultHttpAddress = "127.0.0.1:24681";

std::vector<Setting> operation_settings();

// Loads and checks every file that the settings name, and opens no socket. It is called again when
// an allocation or the `map` command changes the settings.
using Planner = Result<server::ServiceSettings> (*)(const Arguments&);

// Serves until the server stops, or with --check-config only checks that it could.
ExitStatus operate(const Arguments& arguments, Planner plan);

}  // namespace tickmarch::tools
