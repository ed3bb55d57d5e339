// Works out a match's situation when its replay can be neither simulated nor loaded, as that of an
// earlier release cannot.
#pragma once

#include <string_view>

#include "tickmarch/server/game/replay/replay.h"

namespace tickmarch::server {

// In words for the user.
inline constexpr std::string_view kNotRebuilt =
    "routes, shots in flight, cooldowns, timed effects, hordes, what teams knew of edited ground "
    "and of structures that are gone, and whatever the mode keeps outside its fields";

// What the track and the log give for that tick, in the numbers of the replay's own scenario. It
// reads every tick up to there. The replay must have a start.
Result<Situation> rebuild_situation(const Replay& replay, sim::Tick tick);

}  // namespace tickmarch::server
