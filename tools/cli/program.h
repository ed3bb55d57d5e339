#pragma once

#include "tickmarch/tools/cli/command.h"

namespace tickmarch::tools {

// The command whose subcommands are all the others. It is named after argv[0].
Command root_command();
std::string_view program_version();

// Parses `argv` with CLI11, and runs the subcommand of `root` that it names, or prints help.
ExitStatus run_command_line(const Command& root, std::string_view version, int argc,
                            const char* const* argv);

}  // namespace tickmarch::tools
