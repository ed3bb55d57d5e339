// Eight 16-bit integers in one SIMD register, through the compiler's vector extension. It compiles
// to SSE2 or NEON, which every x86-64 or ARM64 CPU has, so nothing is chosen at run time.
#pragma once

#include <algorithm>
#include <cstdint>

namespace tickmarch::sim {

using Int16x8 = std::int16_t __attribute__((vector_size(16)));
inline constexpr int kSimdWidth = 8;

// The value in all eight elements.
inline Int16x8 splat(int value) { return Int16x8{} + static_cast<std::int16_t>(value); }
inline Int16x8 simd_min(Int16x8 a, Int16x8 b) { return a < b ? a : b; }
inline Int16x8 simd_max(Int16x8 a, Int16x8 b) { return a > b ? a : b; }

// The largest element. Each shuffle folds the remaining elements in half.
inline int horizontal_max(Int16x8 v) {
  v = simd_max(v, __builtin_shufflevector(v, v, 4, 5, 6, 7, 0, 1, 2, 3));
  v = simd_max(v, __builtin_shufflevector(v, v, 2, 3, 0, 1, 6, 7, 4, 5));
  return std::max(v[0], v[1]);
}

}  // namespace tickmarch::sim
