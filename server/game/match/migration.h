// Carries a match over to another version of its mode, or to other rules. Types, fields, kinds of
// order and choices are matched by name, since their numbers may have changed.
#pragma once

#include "tickmarch/server/game/scenario/scenario.h"

namespace tickmarch::server {

// The scenario that begins at `situation`, which is in the numbers of `earlier`. That needs its
// whole rules, and of its mode only the lists. It fails, and names the cause, if the match has
// something that the new mode or rules lack.
Result<Scenario> migrated(const Scenario& earlier, Situation situation, const game::ModeInfo& mode,
                          SharedRules rules);

}  // namespace tickmarch::server
