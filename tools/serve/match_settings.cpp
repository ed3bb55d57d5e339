// The flags for what is played, on which maps, and where it is recorded.
#include <fmt/core.h>

#include <algorithm>

#include "tickmarch/maps/generate/generate.h"
#include "tickmarch/server/hosting/log/log.h"
#include "tickmarch/server/hosting/server.h"
#include "tickmarch/server/modes/modes.h"
#include "tickmarch/server/modes/recipe.h"
#include "tickmarch/tools/cli/shared_settings.h"
#include "tickmarch/tools/serve/settings.h"

namespace tickmarch::tools {
namespace {

constexpr std::size_t kMaxRotation = 64;

int seats_for(const Arguments& arguments) {
  if (arguments.has("replay")) return 0;
  if (arguments.has("players")) return arguments.integer<int>("players");
  const bool planned = arguments.has("scenario") || arguments.has("resume");
  return planned ? sim::kMaxPlayers : server::MatchRecipe().players;
}

Result<server::LiveSettings> live_settings_from(const Arguments& arguments) {
  server::LiveSettings live{execution_from(arguments), arguments.text("replay-dir")};
  live.bot_level = bot_level_from(arguments);
  if (!arguments.on("check-config")) {
    live.keep = {arguments.integer<std::uint64_t>("keep-replays"),
                 arguments.integer<std::uint64_t>("keep-replays-mb") * 1'000'000,
                 std::chrono::days(arguments.integer("keep-replays-days"))};
  }
  return server::check_replay_folder(live.replay_folder).map([&] { return live; });
}

void log_warnings(const maps::Map& map) {
  for (const std::string& warning : map.report.warnings) log(server::LogLevel::Warning, warning);
}

Result<void> add_maps(const Arguments& arguments, const server::LiveSettings& live,
                      server::MatchPlan& plan) {
  std::vector<std::string> maps = arguments.all("map");
  if (maps.size() > kMaxRotation) return fail(fmt::format("at most {} maps rotate", kMaxRotation));
  if (maps.empty()) maps.emplace_back();
  for (const std::string& map : maps) {
    Result<server::Scenario> scenario =
        server::scenario_from({.mode = arguments.text("mode"),
                               .rules = arguments.text("rules"),
                               .map = map,
                               .map_size = arguments.integer<int>("map-size"),
                               .seed = arguments.integer<std::uint64_t>("seed"),
                               .players = plan.seating.players,
                               .units = arguments.integer<int>("units")},
                              server::program_modes(), loading_from(arguments));
    if (!scenario) return fail(scenario.error());
    log_warnings(scenario->setup.map);
    plan.mode = scenario->mode.name;
    plan.lobby = scenario->mode.lobby;
    plan.suits_bots = scenario->mode.suits_bots;
    plan.rotation.push_back(server::scenario_entry(std::move(*scenario), live));
  }
  return {};
}

Result<void> add_resumed(const Arguments& arguments, std::optional<sim::Tick> at,
                         const server::LiveSettings& live, server::MatchPlan& plan) {
  std::optional<game::ModeInfo> mode;
  if (arguments.has("mode")) {
    Result<game::ModeInfo> opened = server::program_modes().open(arguments.text("mode"));
    if (!opened) return fail(opened.error());
    mode = std::move(*opened);
  }
  Result<server::SharedRules> rules = nullptr;
  if (arguments.has("rules")) rules = server::load_rules(arguments.text("rules"));
  if (!rules) return fail(rules.error());
  plan.rotation = {
      server::resumed_entry(arguments.text("resume"), at, live, std::move(mode), *rules)};
  return {};
}

Result<void> add_rotation(const Arguments& arguments, server::MatchPlan& plan) {
  std::optional<sim::Tick> at;
  if (arguments.has("at")) at = arguments.integer<sim::Tick>("at");
  if (arguments.has("replay")) {
    plan.rotation = {server::replay_entry(arguments.text("replay"), at.value_or(0))};
    return {};
  }
  const Result<server::LiveSettings> live = live_settings_from(arguments);
  if (!live) return fail(live.error());
  if (arguments.has("resume")) return add_resumed(arguments, at, *live, plan);
  if (!arguments.has("scenario")) return add_maps(arguments, *live, plan);

  const std::string file = arguments.text("scenario");
  Result<server::Scenario> scenario =
      server::load_scenario(file, server::program_modes(), loading_from(arguments));
  if (!scenario) return fail(scenario.error());
  if (arguments.has("mode")) {
    const Result<game::ModeInfo> asked = server::program_modes().open(arguments.text("mode"));
    if (!asked) return fail(asked.error());
    if (asked->name != scenario->mode.name) {
      return fail(
          fmt::format("{}: its mode is {}, not {}", file, scenario->mode.name, asked->name));
    }
  }
  log_warnings(scenario->setup.map);
  plan.mode = scenario->mode.name;
  plan.rotation = {server::scenario_entry(std::move(*scenario), *live)};
  return {};
}

}  // namespace

std::vector<Setting> match_settings() {
  const std::vector<std::string_view> planned = {"scenario", "resume", "replay"};
  const std::vector<std::string_view> mapped = {"map", "scenario", "resume", "replay"};
  const auto unless = [](Setting setting, std::vector<std::string_view> others) {
    setting.excludes = std::move(others);
    return setting;
  };
  return {
      unless(mode_setting("The game that is played; a file is a .lua script"), {"replay"}),
      unless({"rules", "A TOML file of rules, in place of the built-in ones", Kind::Path},
             {"scenario", "replay"}),
      unless({.name = "map",
              .help = "Host this map, and not a generated one; several are played in turn",
              .kind = Kind::Path,
              .repeats = true},
             planned),
      unless({"scenario", "Host this scenario", Kind::Path}, {"resume", "replay"}),
      {.name = "resume",
       .help = "Go on with the match in a save or a replay, and exit after it",
       .kind = Kind::Path,
       .excludes = {"replay", "matches"},
       // A config's mode and rules are for new matches, so a plain restart must not migrate to
       // them.
       .joins = {"mode", "rules"}},
      {"replay", "Show a replay to whoever joins", Kind::Path},
      integer_setting("at", "The tick to resume or to show from", "", 0, server::kMaxTicks),
      unless(graph_setting(), {"resume", "replay"}),
      integer_setting("players", "Seats: 4 on a map, 16 for a scenario", "", 1, sim::kMaxPlayers),
      unless(
          integer_setting("units", "Units for each player of a sandbox", "200", 1, sim::kMaxUnits),
          planned),
      unless(integer_setting("map-size", "The side of the generated map", "256",
                             maps::kMinGeneratedSide, maps::kMaxMapSide),
             mapped),
      unless(seed_setting(), planned),
      integer_setting("max-matches", "Matches at once", "1", 1, server::kMaxMatches),
      integer_setting("matches", "Exit after so many matches; 0 never does", "0", 0, 1e9),
      {"replay-dir", "Where matches are logged", Kind::Path, "DIR", "replays"},
      integer_setting("keep-replays", "Delete the oldest replays past so many; 0 never does", "0",
                      0, 1e9),
      integer_setting("keep-replays-mb", "Delete the oldest replays past so many MB; 0 never does",
                      "0", 0, 1e9),
      integer_setting("keep-replays-days", "Delete replays older than so many days; 0 never does",
                      "0", 0, 36'500),
      threads_setting()};
}

Result<server::MatchPlan> match_plan_from(const Arguments& arguments) {
  server::MatchPlan plan{.seating = {.players = seats_for(arguments),
                                     .spectators = arguments.integer<int>("spectators"),
                                     .teams = arguments.integer<int>("teams"),
                                     .bots = arguments.integer<int>("bots")},
                         .mode = arguments.text("mode")};
  if (std::max(plan.seating.teams, plan.seating.bots) > plan.seating.players) {
    return fail(
        fmt::format("--teams and --bots cannot be more than the {} seats", plan.seating.players));
  }
  if (auto added = add_rotation(arguments, plan); !added) return fail(added.error());
  if (!plan.lobby && arguments.has("teams")) return fail("--teams needs a mode with a lobby");
  plan.policy = policy_from(arguments, plan);
  return plan;
}

}  // namespace tickmarch::tools
