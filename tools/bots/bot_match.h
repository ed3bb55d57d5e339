// Sets up an offline match among bots, for `run` and the benchmarks.
#pragma once

#include "tickmarch/server/game/scenario/scenario.h"
#include "tickmarch/server/modes/rules/default_rules.h"

namespace tickmarch::tools {

struct BotMatchOptions {
  std::string mode = "skirmish";  // or the path of a script
  std::filesystem::path map;      // if empty, the mode's, or one from the size and the seed
  int map_size = 192;
  server::SharedRules rules;  // if null, the mode's or the built-in ones
  std::vector<sim::TeamId> teams;
  std::uint64_t seed = 1;
};

// The match ends after three hours of game time, unless the rules set their own limit.
Result<server::Scenario> plan_bot_match(const BotMatchOptions& options,
                                        const server::LoadOptions& loading = {});

// Parses a list such as "1,1,2,2", whose length must equal `bots` unless that is 0. An empty list
// gives each bot its own team.
Result<std::vector<sim::TeamId>> parse_teams(std::string_view list, int bots);
// Puts the first half of the players in team 1, and the rest in team 2.
std::vector<sim::TeamId> two_teams(int players);

}  // namespace tickmarch::tools
