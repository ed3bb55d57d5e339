// A mode that uses all of a unit's and a player's status, effects, a side and choices.
#pragma once

#include <functional>

#include "tickmarch/server/game/scenario/scenario.h"

namespace tickmarch::server {

// Runs on each tick. It gets the units that the match began with.
using ShowcaseScript = std::function<void(game::Game&, std::span<const game::UnitId>)>;

// Under fog on an open map. The units are player 1's scout (0), wagon (1), passenger (2)
// and gate (3), the creeps' scout (4) far away, and each further player's scout, in sight of unit
// 0. The player field holds the faction.
Scenario showcase_scenario(int players, ShowcaseScript script);

// A script that changes things at ticks 40, 60 and 80, shoots on each tick, and ends at tick 120.
void show_everything(game::Game& game, std::span<const game::UnitId> units);

}  // namespace tickmarch::server
