// The "movement" key of rules files and scenarios, which tunes how movement feels.
//
// A match starts from the defaults, and applies its mode, its rules and its scenario in that order.
#pragma once

#include <string>

#include "tickmarch/server/game/text/json.h"
#include "tickmarch/server/mode.h"
#include "tickmarch/server/rules.h"
#include "tickmarch/sim/tuning.h"

namespace tickmarch::server {

// Applies "movement", if it is there. Throws JsonError.
void read_movement(const Json& root, sim::MovementTuning& tuning);

// Takes rules that were read by rules_file.h.
sim::MovementTuning tuning_of(const game::ModeInfo& mode, const game::Rules& rules);

// Rules::json without "movement". Clients have no use for it, and the bots and the page of release
// 0.1 refuse rules with a key that they do not know. Text that is not an object comes back as it
// is.
std::string rules_for_clients(const std::string& json);

}  // namespace tickmarch::server
