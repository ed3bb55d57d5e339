// The skirmishes that the benchmarks play. All have fog. Changing one makes its results
// incomparable with earlier releases.
#pragma once

#include "tickmarch/server/game/scenario/scenario.h"

namespace tickmarch::tools {

// Two players' mixed armies, a few cells apart, attack each other on `fronts` fields of an open
// plain. The rules are the built-in ones, so most of the units fall within a minute.
server::Scenario battle_scene(int units, int fronts);

// The same on one front, with barracks at the rear that replace losses quickly and for free.
server::Scenario endless_battle_scene(int units, int minutes);

// A match for the built-in bots: two teams on a generated map, with `units` in all at the start.
Result<server::Scenario> skirmish_scene(int players, int units, std::uint64_t seed);

// A match for LoadBots: mixed armies of `units` in all, on a generated map sized to hold them.
// Workers gather, and barracks train quickly and for free.
Result<server::Scenario> large_match_scene(int players, int teams, int units, std::uint64_t seed);

}  // namespace tickmarch::tools
