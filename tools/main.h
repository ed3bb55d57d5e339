// The whole tickmarch command, for a program that adds game modes. See docs/game-modes.md.
#pragma once

#include <vector>

#include "tickmarch/server/mode.h"

namespace tickmarch {

// Runs the command that the words name, and returns the exit status. Call it once.
int main(int argc, char** argv, std::vector<game::ModeInfo> modes = {});

}  // namespace tickmarch
