#include "tickmarch/server/hosting/stats/durations.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace tickmarch::server {
namespace {

constexpr double kGrowth = 1.01;

}  // namespace

std::size_t percentile(std::span<const std::uint64_t> counts, double share) {
  const std::uint64_t total = std::accumulate(counts.begin(), counts.end(), std::uint64_t{0});
  std::uint64_t seen = 0;
  for (std::size_t value = 0; value < counts.size(); ++value) {
    seen += counts[value];
    if (seen > 0 && static_cast<double>(seen) >= share * static_cast<double>(total)) return value;
  }
  return 0;
}

void DurationHistogram::add(std::chrono::nanoseconds duration) {
  const double nanoseconds = std::max(1.0, static_cast<double>(duration.count()));
  const auto bucket = static_cast<std::size_t>(std::log(nanoseconds) / std::log(kGrowth));
  ++counts_[std::min(bucket, counts_.size() - 1)];
  ++count_;
  sum_ms_ += nanoseconds / 1e6;
  max_ms_ = std::max(max_ms_, nanoseconds / 1e6);
}

double DurationHistogram::percentile_ms(double share) const {
  const auto bucket = static_cast<double>(percentile(counts_, share));
  return std::min(max_ms_, std::pow(kGrowth, bucket + 0.5) / 1e6);
}

}  // namespace tickmarch::server
