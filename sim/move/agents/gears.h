// A unit's neighbours are all that it could touch in one step. For a unit that is very fast for its
// size that would be thousands in a crowd, where it cannot use its speed anyway.
//
// So such a unit has gears, each with half the step of the one before. In a crowd it takes the
// lowest that is still twice its present speed. Elsewhere it is in gear 0, at its full step.
#pragma once

#include <cstdint>

#include "tickmarch/sim/units.h"

namespace tickmarch::sim {

using Gear = std::uint8_t;
inline constexpr Gear kMostGears = 8;

// Most types have one.
constexpr Gear gear_count(const Body& body) {
  Gear count = 1;
  while (count < kMostGears && body.step >> (count - 1) > 2 * body.radius) ++count;
  return count;
}

constexpr Coord extent_in(Gear gear, const Body& body) {
  return body.extent - body.step + (body.step >> gear);
}

// `ground_each` is the area that there is for each unit round it.
constexpr Gear gear_for(const Body& body, Vec2 velocity, std::int64_t ground_each) {
  // The solver's cost is modest for up to about three times this many neighbours.
  constexpr int kCrowd = 12;
  const Gear count = gear_count(body);
  Gear gear = 0;
  while (gear + 1 < count && squared(2 * extent_in(gear, body)) > kCrowd * ground_each &&
         within({}, velocity, body.step >> (gear + 2))) {
    ++gear;
  }
  return gear;
}

}  // namespace tickmarch::sim
