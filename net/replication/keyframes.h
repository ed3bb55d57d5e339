// Dead reckoning. A keyframe is a position and a velocity, from which clients extrapolate. The
// server does the same, and makes a new keyframe only when the result is further off than the
// tolerance.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "tickmarch/net/host.h"

namespace tickmarch::net {

// Positions are quantised to multiples of 1 << kPositionShift, and velocities likewise.
inline constexpr int kPositionShift = 6;
inline constexpr int kVelocityShift = 2;

struct Keyframe {
  Tick tick = 0;
  Point position;
  Point velocity;  // distance a tick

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
  // units that got a new keyframe, as every new unit does, in rising order; valid until the next
  // call.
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
    Point velocity_x16;  // smoothed over recent ticks
    bool known = false;
  };

  Tolerance tolerance_;
  Tick tick_ = 0;
  std::vector<Keyframe> keyframes_;
  std::vector<Motion> motions_;
  std::vector<std::uint32_t> changed_;
};

}  // namespace tickmarch::net
