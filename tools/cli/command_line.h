#pragma once

#include "tickmarch/tools/cli/command.h"

namespace tickmarch::tools {

// Runs the subcommand of `root` that the words name, or prints help.
ExitStatus run_command_line(const Command& root, std::string_view version, int argc,
                            const char* const* argv);

}  // namespace tickmarch::tools
