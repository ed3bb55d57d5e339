#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <span>

namespace tickmarch::server {

// The least value that `share` of the counted ones do not pass; counts[n] is how often n came.
std::size_t percentile(std::span<const std::uint64_t> counts, double share);

// Any number of durations in a fixed space. Percentiles are within 1%; the rest is exact.
class DurationHistogram {
 public:
  void add(std::chrono::nanoseconds duration);

  std::uint64_t count() const { return count_; }
  double mean_ms() const { return count_ == 0 ? 0 : sum_ms_ / static_cast<double>(count_); }
  double max_ms() const { return max_ms_; }
  double percentile_ms(double share) const;

 private:
  std::array<std::uint64_t, 2800> counts_{};  // by powers of 1.01 nanoseconds
  std::uint64_t count_ = 0;
  double sum_ms_ = 0, max_ms_ = 0;
};

}  // namespace tickmarch::server
