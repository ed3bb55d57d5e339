#include <cstdio>

#include "tickmarch/server/modes/script/script.h"
#include "tickmarch/tools/cli/program.h"
#include "tickmarch/tools/cli/reference.h"
#include "tickmarch/tools/cli/shared_settings.h"

namespace tickmarch::tools {
namespace {

ExitStatus print_manual(const Arguments& arguments) {
  const std::string format = arguments.text("format");
  std::string page;
  if (format == "man") {
    page = man_page(root_command(), program_version());
  } else if (format == "markdown") {
    page = markdown_reference(root_command());
  } else {
#ifdef TICKMARCH_LUA
    page = script::annotations();
#else
    return fail(server::kNoScripts);
#endif
  }
  std::fputs(page.c_str(), stdout);
  return {};
}

}  // namespace

Command manual_command() {
  return {.name = "manual",
          .summary = "Print the reference of every command",
          .details = "Example:\n  tickmarch manual | man -l -",
          .settings = {choice_setting("format",
                                      "A man page, tables in Markdown, or the Lua API for editors",
                                      {"man", "markdown", "lua"})},
          .run = print_manual};
}

}  // namespace tickmarch::tools
