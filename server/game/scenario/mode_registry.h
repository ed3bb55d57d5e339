// The modes that this program knows: sandbox, skirmish, and those that a studio's main() adds.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tickmarch/server/mode.h"

namespace tickmarch::server {

// Only before other threads start. Refuses a name that is taken, and anything past the limits.
Result<void> add_mode(game::ModeInfo mode);
// The error lists the known ones.
Result<const game::ModeInfo*> find_mode(std::string_view name);
std::vector<std::string> mode_names();

}  // namespace tickmarch::server
