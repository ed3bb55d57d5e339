#include <cstdio>

#include "tickmarch/tools/cli/program.h"
#include "tickmarch/tools/cli/reference.h"
#include "tickmarch/tools/cli/shared_settings.h"

namespace tickmarch::tools {
namespace {

ExitStatus print_manual(const Arguments& arguments) {
  const std::string page = arguments.text("format") == "man"
                               ? man_page(root_command(), program_version())
                               : markdown_reference(root_command());
  std::fputs(page.c_str(), stdout);
  return {};
}

}  // namespace

Command manual_command() {
  return {.name = "manual",
          .summary = "Print the reference of every command",
          .details = "Example:\n  tickmarch manual | man -l -",
          .settings = {choice_setting("format", "A man page, or tables in Markdown",
                                      {"man", "markdown"})},
          .run = print_manual};
}

}  // namespace tickmarch::tools
