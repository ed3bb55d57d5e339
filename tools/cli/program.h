#pragma once

#include "tickmarch/tools/cli/command.h"

namespace tickmarch::tools {

// The root of all commands. It has the name that the program was called by.
Command root_command();
std::string_view program_version();

}  // namespace tickmarch::tools
