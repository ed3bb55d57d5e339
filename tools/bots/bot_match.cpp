#include "tickmarch/tools/bots/bot_match.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "tickmarch/maps/formats/text.h"
#include "tickmarch/server/modes/modes.h"

namespace tickmarch::tools {

Result<server::Scenario> plan_bot_match(const BotMatchOptions& options,
                                        const server::LoadOptions& loading) {
  constexpr std::int64_t kDefaultLimitS = std::int64_t{3} * 3600;
  const Result<game::ModeInfo> mode = server::program_modes().open(options.mode);
  if (!mode) return fail(mode.error());
  if (!mode->lobby)
    return fail("the " + options.mode + " mode gives no units, so it needs a scenario");
  const Result<server::SharedRules> rules =
      options.rules ? options.rules : server::program_modes().rules_for(*mode, {});
  if (!rules) return fail(rules.error());
  auto opened =
      server::open_map(options.map.empty() ? mode->default_map : options.map.string(),
                       options.map_size, static_cast<int>(options.teams.size()), options.seed);
  if (!opened) return fail(opened.error());
  auto& [map, name] = *opened;
  Result<server::Scenario> scenario =
      server::plan_match(std::move(map), name, *mode, *rules, options.teams, options.seed, loading);
  if (!scenario) return scenario;
  const std::int64_t seconds = (*rules)->time_limit_s > 0 ? (*rules)->time_limit_s : kDefaultLimitS;
  scenario->ticks = static_cast<sim::Tick>(seconds * scenario->setup.ticks_per_second);
  return scenario;
}

Result<std::vector<sim::TeamId>> parse_teams(std::string_view list, int bots) {
  std::string spaced(list);
  std::ranges::replace(spaced, ',', ' ');
  std::vector<sim::TeamId> teams;
  for (const std::string_view word : maps::split_words(spaced)) {
    const int team = maps::parse_int(word).value_or(0);
    if (team < 1 || team > sim::kMaxPlayers || teams.size() == sim::kMaxPlayers) {
      return fail(fmt::format("must list up to {0} teams from 1 to {0}, such as 1,1,2,2",
                              sim::kMaxPlayers));
    }
    teams.push_back(static_cast<sim::TeamId>(team));
  }
  if (teams.empty()) {
    if (bots == 0) return fail("is empty");
    teams.resize(bots);
    std::iota(teams.begin(), teams.end(), 1);
  }
  if (bots != 0 && bots != std::ssize(teams))
    return fail(fmt::format("lists {} players, for {} bots", teams.size(), bots));
  return teams;
}

std::vector<sim::TeamId> two_teams(int players) {
  std::vector<sim::TeamId> teams(players / 2, 1);
  teams.resize(players, 2);
  return teams;
}

}  // namespace tickmarch::tools
