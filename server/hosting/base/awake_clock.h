#pragma once

#include <algorithm>
#include <chrono>
#include <optional>

namespace tickmarch::server {

// The steady clock, minus the time for which the process stood still: stopped, swapped out or stuck
// in a tick. No client could be heard then, so that time must not use up a time-out, a grace
// period, a pause or a countdown.
class AwakeClock {
 public:
  using Time = std::chrono::steady_clock::time_point;

  // A gap between two calls counts for at most this much, which is longer than a server ever sleeps
  // and shorter than any time-out.
  static constexpr std::chrono::milliseconds kLongestGap{500};

  // Converts a steady time. Call it each time that the server reads the clock.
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
