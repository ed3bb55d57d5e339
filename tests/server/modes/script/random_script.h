// Writes a mode that makes random calls of the whole API, from every hook.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "tickmarch/server/game/scenario/scenario.h"

namespace tickmarch::script {

// `draw` gives a number below its argument. The script is for proving_ground.h, and prints the name
// of each call that returns. Most arguments are of the right type, so that it lasts some ticks.
std::string random_script(const std::function<int(int)>& draw);

// Plays a few ticks, with orders, and beside that a copy that is saved and loaded on the way.
// Fails if the two differ. An error of the script is no failure, if both have the same.
Result<void> play_beside_a_loaded_copy(const server::Scenario& plan, int ticks);

}  // namespace tickmarch::script
