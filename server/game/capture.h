// Takes down a running match as a Situation. restore.h is the way back.
#pragma once

#include "tickmarch/server/game/game_state.h"

namespace tickmarch::server {

// Between steps. It leaves out what teams remember, which their views add.
Situation capture_situation(game::Game::State& state);

}  // namespace tickmarch::server
