// Sets a match up as its scenario's Situation has it.
#pragma once

#include <memory>

#include "tickmarch/server/game/game_state.h"

namespace tickmarch::server {

// `started` is the same match just after the mode's start(). The situation may come from any file,
// so all of it is checked. An exception that the mode throws passes through.
Result<std::unique_ptr<game::Game::State>> restore_situation(game::Game::State& started,
                                                             sim::Execution execution);

}  // namespace tickmarch::server
