#pragma once

#include <ctime>

namespace tickmarch::tools {

// The process's CPU time, which other programs on the machine disturb less than wall time.
class CpuTimer {
 public:
  double elapsed_ms() const {
    return 1e3 * static_cast<double>(std::clock() - start_) / CLOCKS_PER_SEC;
  }

 private:
  std::clock_t start_ = std::clock();
};

}  // namespace tickmarch::tools
