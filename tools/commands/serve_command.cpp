#include "tickmarch/server/hosting/log/log.h"
#include "tickmarch/server/modes/modes.h"
#include "tickmarch/tools/cli/shared_settings.h"
#include "tickmarch/tools/operate/operate.h"
#include "tickmarch/tools/serve/settings.h"

namespace tickmarch::tools {
namespace {

Result<void> check_serve_call(const Arguments& arguments) {
  if (arguments.has("at") && !arguments.has("resume") && !arguments.has("replay")) {
    return fail("--at needs --resume or --replay");
  }
  if (arguments.has("protocol-id") && !parse_id(arguments.text("protocol-id"))) {
    return fail("--protocol-id must be a 64-bit number");
  }
  return check_web_call(arguments);
}

// A fleet's annotations can change the settings after start-up, so every check is repeated here.
Result<server::ServiceSettings> plan(const Arguments& arguments) {
  if (auto valid = check_serve_call(arguments); !valid) return fail(valid.error());
  const std::int64_t count = arguments.has("resume") ? 1 : arguments.integer("matches");
  Result<net::HostSettings> host = host_settings_from(arguments);
  if (!host) return fail(host.error());
  auto web = web_settings_from(arguments);
  if (!web) return fail(web.error());
  Result<server::MatchPlan> matches = match_plan_from(arguments);
  if (!matches) return fail(matches.error());
  return server::ServiceSettings{.listen = arguments.text("listen"),
                                 .public_addresses = arguments.all("public-address"),
                                 .server = {.host = std::move(*host),
                                            .plan = std::move(*matches),
                                            .max_matches = arguments.integer<int>("max-matches"),
                                            .matches = static_cast<std::uint64_t>(count),
                                            .threads = execution_from(arguments).threads},
                                 .web = std::move(*web)};
}

ExitStatus serve(const Arguments& arguments) {
  if (auto valid = check_serve_call(arguments); !valid) return usage_error(valid.error());
  server::program_modes().set_script_printer(
      [](std::string_view line) { log(server::LogLevel::Info, line); });
  return operate(arguments, plan);
}

}  // namespace

Command serve_command() {
  std::vector<Setting> settings;
  for (const auto declare :
       {match_settings, policy_settings, network_settings, web_settings, operation_settings}) {
    for (Setting& setting : declare()) settings.push_back(std::move(setting));
  }
  return {.name = "serve",
          .summary = "Host matches",
          .details =
              "A skirmish begins when the players in its lobby are ready, and a sandbox or a\n"
              "scenario when its first player joins. A fresh match follows each.\n"
              "SIGTERM or Ctrl-C ends the matches, finishes their replays and exits.\n\n"
              "Examples:\n  tickmarch serve --mode skirmish --web :8080\n"
              "  tickmarch serve --mode skirmish --teams 2 --max-matches 10\n"
              "  tickmarch serve --players 2 --units 1000\n"
              "  tickmarch serve --scenario gap.json --listen 127.0.0.1:0",
          .settings = std::move(settings),
          .run = serve};
}

}  // namespace tickmarch::tools
