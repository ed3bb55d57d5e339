// The skirmishes that benchmarks play. All have fog.
#pragma once

#include "tickmarch/server/game/scenario/scenario.h"

namespace tickmarch::tools {

// Two players' mixed armies, a few cells apart, attack each other on `fronts` fields of an open
// plain. The rules are the built-in ones, so most of the units fall within a minute.
server::Scenario battle_scene(int units, int fronts);

// The same on one front, with barracks far behind that replace the fallen at once and for nothing.
server::Scenario endless_battle_scene(int units, int minutes);

// For bots to play: two teams on a generated map, with `units` in all from the start.
Result<server::Scenario> skirmish_scene(int players, int units, std::uint64_t seed);

// For commanders to play: mixed armies, `units` in all, on a generated map that grows with them.
// Their workers gather, and their barracks train at once and for nothing.
Result<server::Scenario> large_match_scene(int players, int teams, int units, std::uint64_t seed);

}  // namespace tickmarch::tools
