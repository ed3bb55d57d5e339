// The sandbox: a mode in which units move as they are told and nothing else happens.
#pragma once

#include "tickmarch/server/game/scenario/scenario.h"

namespace tickmarch::server {

game::ModeInfo sandbox_mode();

struct SandboxRecipe {
  std::filesystem::path map;  // if empty, one is generated from the next two
  int map_size = 256;
  std::uint64_t seed = 1;
  int players = 4;
  int units = 200;  // for each player
  sim::UnitType type{.name = "soldier"};
};

// An army for each player at a start, and no end.
Result<Scenario> make_sandbox(const SandboxRecipe& recipe, const LoadOptions& loading = {});

}  // namespace tickmarch::server
