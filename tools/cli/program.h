#pragma once

#include "tickmarch/tools/cli/command.h"

namespace tickmarch::tools {

// The command whose subcommands are all the others. It is named after argv[0].
Command root_command();
std::string_view program_version();

}  // namespace tickmarch::tools
