#include <cstdio>
#include <exception>
#include <new>

#include "tickmarch/tools/cli/command_line.h"

namespace {

tickmarch::tools::Outcome run(int argc, const char* const* argv) {
  using namespace tickmarch;
  const tools::Command root{
      .name = "tickmarch",
      .summary = "An authoritative RTS game server.",
      .details =
          "Each flag can also be set in the environment: --replay-dir is TICKMARCH_REPLAY_DIR.\n"
          "Exit status: 0 for success, 1 for a failure or bad input, 2 for a wrong call.",
      .subcommands = tools::all_commands()};
  try {
    tools::Outcome outcome =
        tools::run_command_line(root, "tickmarch " TICKMARCH_VERSION, argc, argv);
    const bool written = std::fflush(stdout) == 0 && std::ferror(stdout) == 0;
    if (!written && outcome.exit_code == 0) return fail("cannot write to standard output");
    return outcome;
  } catch (const std::bad_alloc&) {
    return fail("out of memory");
  } catch (const std::exception& error) {
    return fail(error.what());
  }
}

}  // namespace

int main(int argc, char** argv) {
  const tickmarch::tools::Outcome outcome = run(argc, argv);
  if (!outcome.message.empty()) std::fprintf(stderr, "tickmarch: %s\n", outcome.message.c_str());
  return outcome.exit_code;
}
