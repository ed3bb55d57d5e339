// Clocks for measurements. Other programs on the machine disturb CPU time less than wall time.
#pragma once

#include <ctime>

namespace tickmarch::tools {

inline double clock_ms(clockid_t clock) {
  timespec now{};
  clock_gettime(clock, &now);
  return static_cast<double>(now.tv_sec) * 1e3 + static_cast<double>(now.tv_nsec) / 1e6;
}

inline double wall_ms() { return clock_ms(CLOCK_MONOTONIC); }

// The CPU time used so far by the calling thread, and by all the process's other threads.
inline double thread_ms() { return clock_ms(CLOCK_THREAD_CPUTIME_ID); }
inline double other_threads_ms() { return clock_ms(CLOCK_PROCESS_CPUTIME_ID) - thread_ms(); }

// Measures the CPU time of the whole process since its construction.
class CpuTimer {
 public:
  double elapsed_ms() const { return clock_ms(CLOCK_PROCESS_CPUTIME_ID) - start_ms_; }

 private:
  double start_ms_ = clock_ms(CLOCK_PROCESS_CPUTIME_ID);
};

}  // namespace tickmarch::tools
