#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>

namespace tickmarch::server {

// Schedules a fixed time step. Ticks that are a little late run back to back until they have caught
// up. Any backlog beyond kMaxBacklogTicks is given up, so after a stall the match does not race.
class TickClock {
 public:
  using Time = std::chrono::steady_clock::time_point;

  static constexpr int kMaxBacklogTicks = 5;  // multiplied by the speed

  // Ticks' worth of time.
  struct GivenUp {
    std::int64_t ticks = 0;
    std::int64_t by_own_work = 0;  // of those, what the match would have lost on an idle server too
  };

  TickClock(int ticks_per_second, Time start, int speed = 1)
      : rate_(ticks_per_second * speed), max_backlog_(kMaxBacklogTicks * speed), start_(start) {}

  Time due() const { return time_of(next_); }
  // Whether the tick after the due one is due as well.
  bool late(Time now) const { return now >= time_of(next_ + 1); }

  // Starts the due tick.
  GivenUp take(Time now) {
    const auto behind = std::chrono::duration_cast<std::chrono::microseconds>(now - due());
    const std::int64_t backlog = behind.count() * rate_ / 1'000'000;
    const std::int64_t given_up = backlog > max_backlog_ ? backlog - max_backlog_ : 0;
    next_ += given_up + 1;
    const std::int64_t own = std::min(given_up, static_cast<std::int64_t>(own_backlog_));
    own_backlog_ = std::min<double>(own_backlog_ - static_cast<double>(own), max_backlog_ + 1);
    return {given_up, own};
  }
  // After each tick, with the processor time that it needed.
  void add_work(std::chrono::duration<double> work) {
    own_backlog_ = std::max(0.0, own_backlog_ + work.count() * rate_ - 1);
  }

 private:
  // Computed from the start, so that rounding errors do not accumulate.
  Time time_of(std::int64_t index) const {
    return start_ + std::chrono::microseconds(index * 1'000'000 / rate_);
  }

  int rate_, max_backlog_;
  Time start_;
  std::int64_t next_ = 1;   // counts the ticks that were taken or given up
  double own_backlog_ = 0;  // the ticks by which its own work alone would have put it behind
};

}  // namespace tickmarch::server
