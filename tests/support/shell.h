// Runs programs in other languages. The test's program must define SOURCE_DIR and SANITIZED.
#pragma once

#include <sys/wait.h>

#include <cstdio>

#include "tickmarch/tests/support/process.h"

namespace tickmarch::testing {

// With stderr in `out`.
inline Finished shell(const std::string& command) {
  Finished finished;
  std::FILE* pipe = popen(("(" + command + ") 2>&1").c_str(), "r");
  for (int byte = 0; (byte = std::fgetc(pipe)) != EOF;) finished.out += static_cast<char>(byte);
  const int status = pclose(pipe);
  finished.exit_code = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  return finished;
}

inline std::string in_quotes(const std::string& path) { return "'" + path + "'"; }
inline std::string source(const std::string& path) { return in_quotes(SOURCE_DIR "/" + path); }

}  // namespace tickmarch::testing

#define SKIP_WITHOUT(program)                                                          \
  if (SANITIZED) GTEST_SKIP() << "a sanitized library cannot be loaded into " program; \
  if (shell("command -v " program).exit_code != 0) GTEST_SKIP() << program " is not installed"
