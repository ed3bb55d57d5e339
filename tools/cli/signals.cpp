#include "tickmarch/tools/cli/signals.h"

#include <csignal>

namespace tickmarch::tools {
namespace {

std::atomic<bool> stop_requested = false;

void request_stop(int number) {
  stop_requested = true;
  if (number == SIGINT) std::signal(SIGINT, SIG_DFL);
}

}  // namespace

std::atomic<bool>& stop_on_signals() {
  std::signal(SIGINT, request_stop);
  std::signal(SIGTERM, request_stop);
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  return stop_requested;
}

}  // namespace tickmarch::tools
