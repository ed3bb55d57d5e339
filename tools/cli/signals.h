#pragma once

#include <atomic>

namespace tickmarch::tools {

// From here on, SIGINT and SIGTERM set the flag instead of ending the process, and a closed pipe
// or a file size limit is an error of the write that meets it. A second SIGINT ends it at once.
std::atomic<bool>& stop_on_signals();

}  // namespace tickmarch::tools
