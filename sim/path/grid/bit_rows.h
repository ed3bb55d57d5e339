// A 2D bitmap that scans a span of a row 56 bits at a time.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <vector>

namespace tickmarch::sim::grid {

class BitRows {
 public:
  // A 64-bit load starts at a whole byte, so up to 7 of its bits come before the wanted one.
  static constexpr int kWindowBits = 56;

  BitRows() = default;
  BitRows(int width, int height)
      : stride_((width + 7) / 8),
        bytes_(static_cast<std::size_t>(stride_) * height + sizeof(std::uint64_t)) {}

  bool at(int x, int y) const { return (window(x, y) & 1) != 0; }
  void set(int x, int y, bool value) {
    std::uint8_t& byte = bytes_[y * stride_ + (x >> 3)];
    byte = static_cast<std::uint8_t>((byte & ~(1 << (x & 7))) | (int{value} << (x & 7)));
  }

  // The first set bit of row y from `low` to `high`, or a column past `high` if there is none.
  int first_set(int low, int high, int y) const {
    while (true) {
      // The added bit stops the count at the end of the window.
      const int skipped = std::countr_zero(window(low, y) | std::uint64_t{1} << kWindowBits);
      low += skipped;
      if (low > high || skipped < kWindowBits) return low;
    }
  }

  std::size_t memory_bytes() const { return bytes_.capacity(); }

 private:
  static_assert(std::endian::native == std::endian::little);

  // At least kWindowBits bits, from x on. Bits past the end of a row belong to the next row.
  std::uint64_t window(int x, int y) const {
    std::uint64_t bits = 0;
    std::memcpy(&bits, &bytes_[y * stride_ + (x >> 3)], sizeof bits);
    return bits >> (x & 7);
  }

  int stride_ = 0;
  std::vector<std::uint8_t> bytes_;
};

}  // namespace tickmarch::sim::grid
