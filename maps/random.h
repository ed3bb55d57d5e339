#pragma once

#include <cstdint>

namespace tickmarch {

// The SplitMix64 generator. The standard library's distributions differ between implementations,
// and this gives the same numbers everywhere.
class Random {
 public:
  explicit constexpr Random(std::uint64_t seed) : state_(seed) {}

  constexpr std::uint64_t next() {
    std::uint64_t bits = state_ += 0x9E3779B97F4A7C15;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
    return bits ^ (bits >> 31);
  }
  // From 0 to bound - 1.
  constexpr int below(int bound) { return static_cast<int>((next() >> 32) * bound >> 32); }
  // Both ends included.
  constexpr int between(int low, int high) { return low + below(high - low + 1); }

 private:
  std::uint64_t state_;
};

}  // namespace tickmarch
