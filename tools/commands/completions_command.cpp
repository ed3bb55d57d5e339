#include <cstdio>

#include "tickmarch/tools/cli/program.h"
#include "tickmarch/tools/cli/reference.h"

namespace tickmarch::tools {
namespace {

ExitStatus print_completions(const Arguments& arguments) {
  const std::string shell = arguments.text("shell");
  const auto write = shell == "bash"  ? bash_completions
                     : shell == "zsh" ? zsh_completions
                                      : fish_completions;
  std::fputs(write(root_command()).c_str(), stdout);
  return {};
}

}  // namespace

Command completions_command() {
  return {.name = "completions",
          .summary = "Print a script that completes commands and flags",
          .details = "Example:\n  source <(tickmarch completions bash)",
          .settings = {{.name = "shell",
                        .help = "The shell that will read it",
                        .kind = Kind::Choice,
                        .choices = {"bash", "zsh", "fish"},
                        .positional = true,
                        .required = true}},
          .run = print_completions};
}

}  // namespace tickmarch::tools
