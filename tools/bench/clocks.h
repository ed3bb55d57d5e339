#pragma once

#include <ctime>

namespace tickmarch::tools {

inline double ms_on(clockid_t clock) {
  timespec now{};
  clock_gettime(clock, &now);
  return static_cast<double>(now.tv_sec) * 1e3 + static_cast<double>(now.tv_nsec) / 1e6;
}

// CPU time so far: of the calling thread, and of all the others.
inline double thread_ms() { return ms_on(CLOCK_THREAD_CPUTIME_ID); }
inline double other_threads_ms() { return ms_on(CLOCK_PROCESS_CPUTIME_ID) - thread_ms(); }

}  // namespace tickmarch::tools
