// Compiled for AVX2, so it must use no inline function that other files share.
#include "tickmarch/sim/base/kernels/avx2_hash.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace tickmarch::sim {

std::uint64_t avx2_hash_bytes(const void* data, std::size_t size, std::uint64_t seed) {
  return XXH3_64bits_withSeed(data, size, seed);
}

}  // namespace tickmarch::sim
