// The one place where a player's order is judged, just before the mode carries it out. It makes the
// guarantees that Mode::check() lists, asks the world about the built-in kinds and about room in
// the units' queues, and then asks the mode. It changes nothing that is hashed.
#pragma once

#include <functional>

#include "tickmarch/server/mode.h"

namespace tickmarch::server {

// Calls carry_out() with the order as the mode may see it: `to` is on the map, and a target that
// the player's team does not see is kNoUnit. An order for the units of players who share control is
// judged and passed on in parts, one for each owner, and is accepted if any part is. An error is in
// words for the player.
Result<void> judge_order(game::Game::State& state, const sim::Order& order,
                         const std::function<void(const sim::Order&)>& carry_out);

}  // namespace tickmarch::server
