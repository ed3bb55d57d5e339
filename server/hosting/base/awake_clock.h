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
    if (const Time::duration excess = steady - last_.value_or(steady) - kLongestGap;
        excess.count() > 0) {
      lost_before_stall_ = lost_;
      lost_ += excess;
      stall_ended_ = steady;
    }
    last_ = steady;
    return steady - lost_;
  }
  // Converts a time that is no later than the last one given to at(), and may lie in the last
  // stall.
  Time at_past(Time steady) const {
    return std::min(steady - lost_before_stall_, std::max(steady, stall_ended_) - lost_);
  }

 private:
  std::optional<Time> last_;
  Time stall_ended_;
  Time::duration lost_{}, lost_before_stall_{};
};

}  // namespace tickmarch::server
