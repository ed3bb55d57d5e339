// What the keys of a rules file mean. See docs/rules.md.
#pragma once

#include "tickmarch/server/game/text/json.h"
#include "tickmarch/server/rules.h"

namespace tickmarch::server {

// Throws JsonError.
game::Rules read_rules(const Json& root);

}  // namespace tickmarch::server
