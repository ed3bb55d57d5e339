#pragma once

#include <chrono>
#include <cstdint>

namespace tickmarch::server {

// When each tick is due. Ticks that are a little late run back to back until they have caught up.
// After a longer stall the time is given up instead: the match pauses, and does not race.
class TickClock {
 public:
  using Time = std::chrono::steady_clock::time_point;

  static constexpr int kMaxBacklogTicks = 5;  // times the speed

  TickClock(int ticks_per_second, Time start, int speed = 1)
      : rate_(ticks_per_second * speed), max_backlog_(kMaxBacklogTicks * speed), start_(start) {}

  Time due() const { return time_of(slot_); }
  // Whether the tick after the due one is due as well.
  bool late(Time now) const { return now >= time_of(slot_ + 1); }

  // Starts the due tick. Returns how many ticks' worth of time were given up.
  std::int64_t take(Time now) {
    const auto behind = std::chrono::duration_cast<std::chrono::microseconds>(now - due());
    const std::int64_t backlog = behind.count() * rate_ / 1'000'000;
    const std::int64_t given_up = backlog > max_backlog_ ? backlog - max_backlog_ : 0;
    slot_ += given_up + 1;
    return given_up;
  }

 private:
  // Counted from the start, so that rounding never adds up.
  Time time_of(std::int64_t slot) const {
    return start_ + std::chrono::microseconds(slot * 1'000'000 / rate_);
  }

  int rate_, max_backlog_;
  Time start_;
  std::int64_t slot_ = 1;
};

}  // namespace tickmarch::server
