// A 2D bitmap that scans a span of a row 56 bits at a time. It is copy-on-write, in bands of rows.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>

#include "tickmarch/maps/paged_array.h"

namespace tickmarch::sim::grid {

class BitRows {
 public:
  // A 64-bit load starts at a whole byte, so up to 7 of its bits come before the wanted one.
  static constexpr int kWindowBits = 56;

  BitRows() = default;
  BitRows(int width, int height)
      : stride_((width + 7) / 8), bands_(kBandRows * stride_ + 2 * kMarginBytes) {
    bands_.grow_to((height + kBandRows - 1) / kBandRows);
  }

  bool at(int x, int y) const { return (window(x, y) & 1) != 0; }
  void set(int x, int y, bool value) {
    if (at(x, y) != value) bands_.write(y >> kBandShift)[offset(x, y)] ^= 1 << (x & 7);
  }

  void share() { bands_.share(); }

  // The first set bit of row y from `low` to `high`, or a column past `high` if there is none.
  int first_set(int low, int high, int y) const {
    while (true) {
      // The added bit stops the count at the end of the window.
      const int skipped = std::countr_zero(window(low, y) | std::uint64_t{1} << kWindowBits);
      low += skipped;
      if (low > high || skipped < kWindowBits) return low;
    }
  }

  // Follows a slanted band from row y, and counts the rows before the first that has a set bit in
  // it, up to `rows`. The band is `width` bits wide, at most kWindowBits. It begins at column `x`,
  // and moves by `slope` as y moves by `step`; both are in fixed point. It may reach a few windows
  // past the side of the bitmap, where it sees bits of other rows.
  template <int kFractionBits>
  int clear_rows(std::int64_t x, std::int64_t slope, int width, int y, int step, int rows) const {
    const std::uint64_t mask = (std::uint64_t{1} << width) - 1;
    const std::int64_t row_length = std::int64_t{8} * stride_ << kFractionBits;
    int count = 0;
    while (count < rows) {
      const int row = y + count * step, in_band = row & (kBandRows - 1);
      const int end = std::min(rows, count + (step > 0 ? kBandRows - in_band : in_band + 1));
      const std::uint8_t* first_row = bands_[row >> kBandShift] + kMarginBytes;
      for (std::int64_t at = in_band * row_length + x + count * slope; count < end;
           at += step * row_length + slope, ++count) {
        std::uint64_t bits = 0;
        std::memcpy(&bits, first_row + (at >> (kFractionBits + 3)), sizeof bits);
        if ((bits >> (at >> kFractionBits & 7) & mask) != 0) return count;
      }
    }
    return count;
  }

  std::size_t memory_bytes() const { return bands_.count() * kBandRows * stride_; }

  // Load it into a bitmap of the same size, with the same shared bands.
  static void fields(auto& self, auto& archive) { archive(self.bands_); }

 private:
  static_assert(std::endian::native == std::endian::little);

  static constexpr int kMarginBytes = 32;  // before and after each band
  static constexpr int kBandShift = 7, kBandRows = 1 << kBandShift;

  int offset(int x, int y) const {
    return kMarginBytes + (y & (kBandRows - 1)) * stride_ + (x >> 3);
  }

  // At least kWindowBits bits, from x on. Bits past the end of a row belong to the next row.
  std::uint64_t window(int x, int y) const {
    std::uint64_t bits = 0;
    std::memcpy(&bits, bands_[y >> kBandShift] + offset(x, y), sizeof bits);
    return bits >> (x & 7);
  }

  int stride_ = 0;
  maps::Pages<std::uint8_t> bands_;
};

}  // namespace tickmarch::sim::grid
