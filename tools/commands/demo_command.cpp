#include "tickmarch/tools/bridge/bridge.h"
#include "tickmarch/tools/cli/shared_settings.h"
#include "tickmarch/tools/demo/local_server.h"

namespace tickmarch::tools {
namespace {

ExitStatus demo(const Arguments& arguments) {
  const bool marches = arguments.text("mode") == "sandbox" && !arguments.on("play");
  if (marches) return demo_march(arguments);
  if (arguments.has("units") || arguments.has("seconds")) {
    return usage_error("--units and --seconds are for --mode sandbox, without --play");
  }
  return demo_match(arguments);
}

}  // namespace

Command demo_command() {
  Setting mode = mode_setting("The game mode; a file is a .lua script");
  mode.fallback = "skirmish";
  Setting level = bot_level_setting();
  level.help = "The opponent's difficulty with --play";
  level.fallback = "easy";
  std::vector<Setting> settings = {
      mode,
      {"play", "Play against a bot yourself, in a browser", Kind::Switch},
      level,
      integer_setting("speed", "Multiple of real time; by default 50 for a bot skirmish, else 1",
                      "", 1, net::kMaxSpeed),
      {"rules", "A TOML file of rules, in place of the built-in ones", Kind::Path},
      {"map", "Play on this map, and not a generated one", Kind::Path},
      integer_setting("units", "Total units in a sandbox match", "2000", 2, sim::kMaxUnits),
      integer_setting("seconds", "The length of a sandbox match", "30", 1, 86'400),
      {"replay-dir", "Folder for the replay", Kind::Path, "DIR", "replays"},
      seed_setting(),
      graph_setting(),
      threads_setting()};
  for (Setting& setting : page_settings()) settings.push_back(std::move(setting));
  return {.name = "demo",
          .summary = "Host, play with bots, log and verify a match",
          .details =
              "Two bots play a sped-up skirmish over UDP, on a free loopback port.\n\n"
              "Examples:\n  tickmarch demo --play\n  tickmarch demo --mode sandbox --units 10000",
          .settings = std::move(settings),
          .run = demo};
}

}  // namespace tickmarch::tools
