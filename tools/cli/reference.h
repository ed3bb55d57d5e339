// The documents that are generated from the commands' declarations: the man page, docs/settings.md
// and the shell completions.
#pragma once

#include "tickmarch/tools/cli/command.h"

namespace tickmarch::tools {

// A command, with the words that lead to it.
struct CommandPath {
  std::string words;  // after the program's name, each with a space before it: " replay info"
  const Command* command;
};
// Lists the root first, and each command before its subcommands.
std::vector<CommandPath> all_command_paths(const Command& root);

std::string man_page(const Command& root, std::string_view version);
std::string markdown_reference(const Command& root);

std::string bash_completions(const Command& root);
std::string zsh_completions(const Command& root);
std::string fish_completions(const Command& root);

// Puts a backslash before each character of `text` that is in `special`.
std::string escaped(std::string_view text, std::string_view special);

}  // namespace tickmarch::tools
