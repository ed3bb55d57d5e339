// What a built-in mode needs to keep its state in more than one form. It is not installed, since it
// ties a mode to the engine's internals.
#pragma once

#include "tickmarch/server/mode.h"

namespace tickmarch::game {

// Whether the keeper hashes, and does not save or load. A mode may then give it a digest in place
// of something bulky.
bool only_hashes(const Keeper& keeper);

// Set if the keeper saves for Mode::migrate(), or loads for it. What a mode gives it must then be
// in a form that every later release reads, and what it loads may be anything.
struct Migration {
  const Game& game;
  bool loads;
};
const Migration* migration_of(const Keeper& keeper);

// In Mode::restored(): the rules that the match had before, which may be the same.
const Rules& earlier_rules(const Game& game);

}  // namespace tickmarch::game
