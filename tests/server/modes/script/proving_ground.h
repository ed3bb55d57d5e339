// A map and rules with one of everything that a script can name. The fuzzer uses them too.
#pragma once

#include "tickmarch/server/game/scenario/scenario.h"

namespace tickmarch::script {

// 32 by 24 cells, with starts at 6, 12 and 25, 12, and water at x = 15 and 16 down to y = 9. Its
// one object, "camp", covers the cells from 10, 18 to 13, 21.
Result<server::Scenario> plan_on_proving_ground(const game::ModeInfo& mode);

}  // namespace tickmarch::script
