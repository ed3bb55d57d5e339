#pragma once

#include <chrono>
#include <cstdint>
#include <string>

namespace tickmarch::tools {

// A bar on stderr, drawn only at a terminal and only once the work has taken a moment. It is
// erased with this object, so let that end before printing results.
class Progress {
 public:
  Progress(std::string label, std::int64_t total);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void show(std::int64_t done);

 private:
  using Clock = std::chrono::steady_clock;

  std::string label_;
  std::int64_t total_;
  bool at_terminal_;
  bool drawn_ = false;
  Clock::time_point start_, next_draw_;
};

}  // namespace tickmarch::tools
