// The entry point of the tickmarch command, for a program that adds its own game modes. See
// docs/game-modes.md.
#pragma once

#include <vector>

#include "tickmarch/server/mode.h"

namespace tickmarch {

// Registers `modes` beside the built-in ones, runs the command in `argv`, and returns the exit
// status. Call it once.
int main(int argc, char** argv, std::vector<game::ModeInfo> modes = {});

}  // namespace tickmarch
