#pragma once

#include <chrono>
#include <cstdint>
#include <string>

namespace tickmarch::tools {

// A progress bar on stderr. It appears only at a terminal, and only after 300 ms. The destructor
// erases it, so destroy it before printing results.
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
