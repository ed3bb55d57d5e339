// Lets a match go on when its replay cannot be simulated, as that of an earlier release cannot.
#pragma once

#include <string_view>

#include "tickmarch/server/game/replay/replay.h"

namespace tickmarch::server {

// In words for the user.
inline constexpr std::string_view kNotRebuilt =
    "routes, shots in flight, cooldowns, timed effects, hordes, what teams knew of edited ground "
    "and of structures that are gone, and whatever the mode keeps outside its fields";

// The replay's scenario, in this program's version of its mode, with the Situation that the track
// and the log give for that tick. It reads every tick up to there.
Result<Scenario> rebuilt_scenario(const Replay& replay, const ModeRegistry& modes, sim::Tick tick);

}  // namespace tickmarch::server
