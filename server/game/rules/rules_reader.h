#pragma once

#include "tickmarch/server/game/text/json.h"
#include "tickmarch/server/rules.h"

namespace tickmarch::server {

// Validates a parsed rules file, and resolves its names and tags into indices. Throws JsonError.
game::Rules read_rules(const Json& root);

}  // namespace tickmarch::server
