#pragma once

#include "tickmarch/server/modes/script/hooks.h"

namespace tickmarch::script {

// The Mode that runs a script for one match, by itself or on top of the skirmish.
std::unique_ptr<game::Mode> make_scripted_mode(std::shared_ptr<const Script> script);

}  // namespace tickmarch::script
