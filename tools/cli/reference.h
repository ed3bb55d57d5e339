// The documents that are generated from the commands' declarations: the man page, docs/settings.md
// and the shell completions.
#pragma once

#include "tickmarch/tools/cli/command.h"

namespace tickmarch::tools {

std::string man_page(const Command& root, std::string_view version);
std::string markdown_reference(const Command& root);

std::string bash_completions(const Command& root);
std::string zsh_completions(const Command& root);
std::string fish_completions(const Command& root);

}  // namespace tickmarch::tools
