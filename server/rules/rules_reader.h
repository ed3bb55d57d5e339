#pragma once

#include "tickmarch/server/rules.h"
#include "tickmarch/server/scenario/json.h"

namespace tickmarch::server {

// Throws JsonError.
game::Rules read_rules(const Json& root);

}  // namespace tickmarch::server
