// The one place where a player's order is judged, just before the mode carries it out. It makes the
// guarantees that Mode::check() lists, asks the world about the built-in kinds and about room in
// the units' queues, and then asks the mode. It changes nothing that is hashed.
#pragma once

#include "tickmarch/server/mode.h"

namespace tickmarch::server {

// Returns the order as the mode may see it: `to` is on the map, and a target that the player's team
// does not see is kNoUnit. That is valid until the next call. An error is in words for the player.
Result<const sim::Order*> validate_order(game::Game::State& state, const sim::Order& order);

}  // namespace tickmarch::server
