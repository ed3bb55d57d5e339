#pragma once

#include "tickmarch/server/game/scenario/scenario.h"

namespace tickmarch::server {

// The unit field of such a mode that counts how often it has moved the unit by force.
inline constexpr std::string_view kJoltedField = "jolted";

// Makes the scenario's mode one that calls every function of the mode API with random arguments,
// valid or not, from every hook. It builds on the skirmish if the scenario's mode is that.
void add_meddler(Scenario& scenario);

}  // namespace tickmarch::server
