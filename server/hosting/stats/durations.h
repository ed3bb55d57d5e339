#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <span>

namespace tickmarch::server {

// counts[n] is how often the value n occurred. Returns the least value that at least `share` of all
// occurrences do not exceed.
std::size_t percentile(std::span<const std::uint64_t> counts, double share);

// In milliseconds.
struct TimeStats {
  double mean = 0, p50 = 0, p99 = 0, max = 0;
};

// A logarithmic histogram of any number of durations, in constant memory. Percentiles are within
// 1%, and the rest is exact.
class DurationHistogram {
 public:
  void add(std::chrono::nanoseconds duration);

  double mean_ms() const { return count_ == 0 ? 0 : sum_ms_ / static_cast<double>(count_); }
  double max_ms() const { return max_ms_; }
  double percentile_ms(double share) const;
  TimeStats stats() const { return {mean_ms(), percentile_ms(0.5), percentile_ms(0.99), max_ms_}; }

 private:
  std::array<std::uint64_t, 2800> counts_{};  // bucket n starts at 1.01^n nanoseconds
  std::uint64_t count_ = 0;
  double sum_ms_ = 0, max_ms_ = 0;
};

}  // namespace tickmarch::server
