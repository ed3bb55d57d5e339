#pragma once

#include "tickmarch/server/skirmish.h"

namespace tickmarch::script {

// Checks an order that the engine has not just checked, as it would a player's, and gives it to the
// skirmish. The script's own check and order hooks are not called.
Result<void> give_order(skirmish::Skirmish& base, game::Game& game, game::Order order);

// The skirmish relies on its fields, so a script may set few, and only to what rules could give.
void check_skirmish_field(bool may_be_set, std::int32_t value);

}  // namespace tickmarch::script
