// The game modes that come with Tickmarch, and the list of those that this program offers.
#pragma once

#include "tickmarch/server/game/scenario/mode_registry.h"

namespace tickmarch::server {

// The sandbox, which is the default mode, and the skirmish, with the built-in rules. It also opens
// modes in Lua, unless the build leaves that out.
ModeRegistry built_in_modes();

// The built-in modes, and those that a studio's main() adds before any other thread starts. This
// is for commands and for hosting: a match never looks here.
ModeRegistry& program_modes();

}  // namespace tickmarch::server
