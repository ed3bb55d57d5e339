// Motion as keyframes: a unit gets a new one only when carrying on from its last would be off.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "tickmarch/net/host.h"

namespace tickmarch::net {

// Places are multiples of 1 << kPositionShift, and velocities of 1 << kVelocityShift.
inline constexpr int kPositionShift = 6;
inline constexpr int kVelocityShift = 2;

struct Keyframe {
  Tick tick = 0;
  Point position;
  Point velocity;  // a tick

  // Wraps instead of overflowing, whatever the numbers.
  constexpr Point at(Tick when) const {
    const auto along = [ticks = when - tick](std::uint32_t from, std::uint32_t step) {
      return static_cast<std::int32_t>(from + step * ticks);
    };
    return {along(position.x, velocity.x), along(position.y, velocity.y),
            along(position.height, velocity.height)};
  }

  friend bool operator==(const Keyframe&, const Keyframe&) = default;
};

class KeyframeTracker {
 public:
  explicit KeyframeTracker(Tolerance tolerance = {}) : tolerance_(tolerance) {}

  // Takes every unit's position at a later tick than before; `height` may be empty. Returns the
  // units that got a new keyframe, in rising order, until the next call. New units always do.
  std::span<const std::uint32_t> update(Tick tick, std::span<const std::int32_t> x,
                                        std::span<const std::int32_t> y,
                                        std::span<const std::int32_t> height);
  // Makes the next update treat the unit as new.
  void forget(std::uint32_t unit);

  // By unit.
  std::span<const Keyframe> keyframes() const { return keyframes_; }

 private:
  struct Motion {
    Point last;
    Point velocity_x16;  // the recent velocity, smoothed, times 16
    bool known = false;
  };

  Tolerance tolerance_;
  Tick tick_ = 0;
  std::vector<Keyframe> keyframes_;
  std::vector<Motion> motions_;
  std::vector<std::uint32_t> changed_;
};

}  // namespace tickmarch::net
