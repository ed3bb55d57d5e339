// A save is a replay with no steps: the start, the units at one tick, a situation and a snapshot.
// It is made in two parts, so that the tick's thread only has to copy.
#pragma once

#include "tickmarch/server/game/replay/replay_encoder.h"
#include "tickmarch/server/game/replay/roster.h"
#include "tickmarch/server/game/replay/snapshot.h"

namespace tickmarch::server {

// Plain data, which does not refer to the running match.
struct SavedMatch {
  Opening opening;
  Batch batch;
  Buffer bots;  // the caller may put its bots' memory here, and gets it back with the same versions
};

// Between steps.
SavedMatch copy_for_saving(const MatchState& state, const Roster& roster);
// The bytes of a .tmr file. This is the slow part, and any thread may do it.
Result<Buffer> encode_save(SavedMatch saved);

}  // namespace tickmarch::server
