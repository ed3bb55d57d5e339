// Sets up a match for bots to play offline.
#pragma once

#include "tickmarch/maps/generate/generate.h"
#include "tickmarch/server/game/scenario/scenario.h"
#include "tickmarch/server/modes/rules/default_rules.h"

namespace tickmarch::tools {

struct BotMatchOptions {
  std::string mode = "skirmish";
  std::filesystem::path map;  // if empty, one is generated from the size and the seed
  int map_size = 192;
  server::SharedRules rules = server::default_rules();
  std::vector<sim::TeamId> teams;
  std::uint64_t seed = 1;
};

// It ends after three hours of play, unless the rules set a limit of their own.
Result<server::Scenario> plan_bot_match(const BotMatchOptions& options,
                                        const server::LoadOptions& loading = {});

// From "1,1,2,2", which must suit `bots` unless that is 0. An empty list leaves each bot alone.
Result<std::vector<sim::TeamId>> parse_teams(std::string_view list, int bots);
// The first half against the second.
std::vector<sim::TeamId> two_teams(int players);

}  // namespace tickmarch::tools
