// The flags of `serve`, in four groups. Each group has a function that declares its flags, and one
// that turns their values into the server's settings.
#pragma once

#include "tickmarch/server/hosting/room/plan.h"
#include "tickmarch/server/hosting/source/live_match.h"
#include "tickmarch/server/hosting/web/web_server.h"
#include "tickmarch/tools/cli/command.h"

namespace tickmarch::tools {

std::vector<Setting> match_settings();
// Loads and checks the maps and the rules. It also reads the policy settings.
Result<server::MatchPlan> match_plan_from(const Arguments& arguments);

std::vector<Setting> policy_settings();
server::MatchPolicy policy_from(const Arguments& arguments, const server::MatchPlan& plan);

std::vector<Setting> network_settings();
Result<net::HostSettings> host_settings_from(const Arguments& arguments);

std::vector<Setting> web_settings();
// Fails if a flag lacks another that it needs.
Result<void> check_web_call(const Arguments& arguments);
// Nothing without --web. The routes are left to the caller.
Result<std::optional<server::WebSettings>> web_settings_from(const Arguments& arguments);

}  // namespace tickmarch::tools
