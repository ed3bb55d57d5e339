// Eight small integers handled as one. Compilers lower this to SSE2 or NEON, which every CPU of
// either family has, so no choice is needed at run time.
#pragma once

#include <algorithm>
#include <cstdint>

namespace tickmarch::sim::grid {

using Lanes = std::int16_t __attribute__((vector_size(16)));
inline constexpr int kLaneCount = 8;

inline Lanes all_lanes(int value) { return Lanes{} + static_cast<std::int16_t>(value); }
inline Lanes lane_min(Lanes a, Lanes b) { return a < b ? a : b; }
inline Lanes lane_max(Lanes a, Lanes b) { return a > b ? a : b; }

inline int largest_lane(Lanes v) {
  v = lane_max(v, __builtin_shufflevector(v, v, 4, 5, 6, 7, 0, 1, 2, 3));
  v = lane_max(v, __builtin_shufflevector(v, v, 2, 3, 0, 1, 6, 7, 4, 5));
  return std::max(v[0], v[1]);
}

}  // namespace tickmarch::sim::grid
