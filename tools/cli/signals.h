#pragma once

#include <atomic>

namespace tickmarch::tools {

// From here on, SIGINT and SIGTERM set the flag instead of ending the process, and a closed pipe
// is an error of the write that meets it. So is a stdout or stderr that is full two seconds after
// the signal. A second SIGINT ends the process at once.
std::atomic<bool>& stop_on_signals();

}  // namespace tickmarch::tools
