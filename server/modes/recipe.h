// Plans a match from a map and a mode, and not from a scenario file.
#pragma once

#include "tickmarch/server/game/scenario/scenario.h"

namespace tickmarch::server {

struct MatchRecipe {
  std::string mode = "sandbox";  // or the path of a script
  std::filesystem::path rules;   // if empty, the mode's or the built-in ones
  SharedRules read_rules;        // if set, in place of those
  std::filesystem::path map;     // if empty, the mode's, or one from the size and the seed
  int map_size = 256;
  std::uint64_t seed = 1;
  int players = 4;
  std::vector<sim::TeamId> teams;  // one for each player; if empty, each is alone
  int units = 200;                 // for each player, in a mode with no lobby
};

Result<Scenario> scenario_from(const MatchRecipe& recipe, const ModeRegistry& modes,
                               const LoadOptions& loading);

}  // namespace tickmarch::server
