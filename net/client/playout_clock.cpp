#include "tickmarch/net/client/playout_clock.h"

#include <algorithm>
#include <cmath>

#include "tickmarch/net/common/token_bucket.h"

namespace tickmarch::net {
namespace {

constexpr int kSamplesAveraged = 16;
// A larger error means that the server paused or the link was down, so the clock jumps instead of
// slewing.
constexpr double kJumpSeconds = 0.5;
// One tick, so that a keyframe arrives before the step that it describes is drawn, plus a margin.
constexpr double kLeastDelayTicks = 1.5;
constexpr double kJittersHidden = 3;  // added to the delay, in multiples of the mean jitter
constexpr double kMostSlew = 0.1;
constexpr double kSlewForATick = 0.1;  // the change of speed for each tick of error

}  // namespace

PlayoutClock::PlayoutClock(Time now, Tick tick, int ticks_per_second)
    : now_(now),
      ticks_per_second_(ticks_per_second),
      newest_(tick),
      arriving_(tick),
      drawn_(tick) {}

void PlayoutClock::observe(Time now, Tick tick) {
  if (tick <= newest_) return;
  advance(now);
  newest_ = tick;
  const double error = tick - arriving_;
  if (std::abs(error) > kJumpSeconds * ticks_per_second_) samples_ = 0;
  samples_ = std::min(samples_ + 1, kSamplesAveraged);
  arriving_ += error / samples_;
  if (samples_ > 1) jitter_ticks_ += (std::abs(error) - jitter_ticks_) / kSamplesAveraged;
}

void PlayoutClock::stop_at(Tick tick) {
  newest_ = tick;
  stopped_ = true;
  drawn_ = std::min<double>(drawn_, tick);
}

void PlayoutClock::pause(bool paused) {
  if (paused_ && !paused) samples_ = 0;
  paused_ = paused;
}

void PlayoutClock::advance(Time now) {
  if (now <= now_) return;
  const double elapsed = seconds(now - now_) * ticks_per_second_;
  const double jump = kJumpSeconds * ticks_per_second_;
  now_ = now;
  if (paused_) {
    arriving_ = newest_;
    drawn_ = std::min<double>(newest_, drawn_ + elapsed);
    return;
  }
  arriving_ += elapsed;

  // When ticks stop coming, drawing stops too, before units walk far on stale courses.
  const double limit = newest_ + (stopped_ ? 0 : jump);
  const double wanted =
      std::min(limit, arriving_ - kLeastDelayTicks - kJittersHidden * jitter_ticks_);
  const double behind = wanted - (drawn_ + elapsed);
  if (behind > jump) {
    drawn_ = wanted;
  } else if (behind > -jump / 2) {
    const double slew = std::clamp(behind * kSlewForATick, -kMostSlew, kMostSlew);
    drawn_ = std::min(limit, drawn_ + elapsed * (1 + slew));
  } else {
    drawn_ = std::max(drawn_, wanted);
  }
}

}  // namespace tickmarch::net
