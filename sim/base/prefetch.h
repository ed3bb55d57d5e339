#pragma once

namespace tickmarch::sim {

// Asks the CPU for that many cache lines, from an address on, without waiting for them.
template <int kLines = 1>
void prefetch(const void* from) {
  constexpr int kLineBytes = 64;
  for (int i = 0; i < kLines; ++i)
    __builtin_prefetch(static_cast<const char*>(from) + kLineBytes * i);
  // Without this, g++ sees no effect in a function that only prefetches, and drops calls to it.
  asm volatile("");
}

}  // namespace tickmarch::sim
