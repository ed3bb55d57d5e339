#pragma once

#include <cstddef>
#include <cstdint>

namespace tickmarch::sim {

// What hash_bytes() gives, sooner. On x86, only for a CPU that has AVX2.
std::uint64_t avx2_hash_bytes(const void* data, std::size_t size, std::uint64_t seed);

}  // namespace tickmarch::sim
