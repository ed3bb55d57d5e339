// A game mode that uses all that a replay has to hold.
#pragma once

#include "tickmarch/server/game/scenario/scenario.h"

namespace tickmarch::server {

// Under fog, units come and go, fields change and the ground is edited, until player 2 wins at
// tick 230.
std::shared_ptr<const Scenario> churn_scenario();
ModeRegistry modes_with_churn();

}  // namespace tickmarch::server
