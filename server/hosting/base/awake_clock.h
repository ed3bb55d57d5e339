#pragma once

#include <algorithm>
#include <chrono>
#include <optional>

namespace tickmarch::server {

// The steady clock, less the time for which the process stood still: stopped, swapped out or stuck
// in a tick. Nobody could be heard then, so it must use up no time-out, grace, pause or countdown.
class AwakeClock {
 public:
  using Time = std::chrono::steady_clock::time_point;

  // Longer than a server ever sleeps, and shorter than any time-out.
  static constexpr std::chrono::milliseconds kLongestGap{500};

  // Call it with every time that the server sees.
  Time at(Time steady) {
    lost_ += std::max(steady - last_.value_or(steady) - kLongestGap, Time::duration{});
    last_ = steady;
    return steady - lost_;
  }

 private:
  std::optional<Time> last_;
  Time::duration lost_{};
};

}  // namespace tickmarch::server
