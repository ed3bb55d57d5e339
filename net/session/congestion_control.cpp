#include "tickmarch/net/session/congestion_control.h"

#include <cmath>
#include <utility>

namespace tickmarch::net {
namespace {

using std::chrono::milliseconds;

constexpr double kHeaderBytes = 48;  // IPv4, UDP and netcode
constexpr double kBurstSeconds = 0.12;
constexpr Duration kShortestPeriod = milliseconds(250);
constexpr int kLeastSamples = 20;
// Radio links lose some datagrams at any rate, and sending less would not help. So only heavy loss,
// light loss together with a queue, or a long queue counts as congestion.
constexpr double kLightLoss = 0.05;
constexpr double kHeavyLoss = 0.25;
constexpr Duration kQueue = milliseconds(50);
constexpr Duration kLongQueue = milliseconds(250);

}  // namespace

CongestionControl::CongestionControl(int min_bytes_per_second, int max_bytes_per_second)
    : min_rate_(min_bytes_per_second),
      max_rate_(max_bytes_per_second),
      rate_(std::max(min_rate_, max_rate_ / 2)) {}

double CongestionControl::available(Time now) {
  const Time since = std::exchange(last_asked_, now).value_or(now);
  idle_seconds_ += std::max(0.0, seconds(now - since) - kBurstSeconds);
  return bucket_.available(now, {rate_, rate_ * kBurstSeconds});
}

void CongestionControl::spend(std::size_t payload_bytes) {
  const double bytes = static_cast<double>(payload_bytes) + kHeaderBytes;
  bucket_.spend(bytes);
  spent_ += bytes;
}

void CongestionControl::adapt(Time now, Duration round_trip, Duration queueing) {
  if (period_start_ == Time{}) period_start_ = now;
  const int samples = delivered_ + lost_;
  if (samples < kLeastSamples || now - period_start_ < std::max(kShortestPeriod, round_trip))
    return;

  const double loss = static_cast<double>(lost_) / samples;
  const double used =
      spent_ / std::max(kBurstSeconds, seconds(now - period_start_) - idle_seconds_);
  // Two standard errors, so that a small sample does not pass for heavy loss.
  const double noise = 2 * std::sqrt(kHeavyLoss * (1 - kHeavyLoss) / samples);
  if (loss > kHeavyLoss + noise || queueing > (loss > kLightLoss ? kQueue : kLongQueue)) {
    // Toward what got through, but never by more than half at once.
    rate_ = std::max(rate_ / 2, std::min(rate_, used) * std::min(0.85, 1.1 * (1 - loss)));
  } else if (loss < kLightLoss) {
    rate_ *= 1.25;
  } else if (used > rate_ / 2) {
    rate_ *= 1.1;
  }
  rate_ = std::clamp(rate_, min_rate_, max_rate_);
  period_start_ = now;
  spent_ = idle_seconds_ = 0;
  delivered_ = lost_ = 0;
}

}  // namespace tickmarch::net
