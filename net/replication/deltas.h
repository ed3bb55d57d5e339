// Codes values by how they differ from the last ones of their batch. Differences wrap in 32 bits.
#pragma once

#include <array>
#include <bit>
#include <span>

#include "tickmarch/net/common/bytes.h"
#include "tickmarch/net/replication/bits.h"

namespace tickmarch::net {

inline void write_delta(BitWriter& bits, std::int32_t value, std::int32_t& previous,
                        GolombContext& context) {
  bits.number(zigzag(static_cast<std::uint32_t>(value) - previous), context);
  previous = value;
}

inline std::int32_t read_delta(BitReader& bits, std::int32_t& previous, GolombContext& context) {
  return previous = static_cast<std::int32_t>(previous + unzigzag(bits.number(context)));
}

// For rows in which few columns change: a mask of those that do, and then their deltas. A reader
// takes all 32 columns, so a later release can use more of them.
class RowCoder {
 public:
  static constexpr std::size_t kColumns = 32;

  void write(BitWriter& bits, std::span<const std::int32_t> row) {
    std::uint32_t mask = 0;
    for (std::size_t column = 0; column < row.size(); ++column) {
      if (row[column] != last_[column]) mask |= 1U << column;
    }
    for (bits.number(mask, masks_); mask != 0; mask &= mask - 1) {
      const int column = std::countr_zero(mask);
      write_delta(bits, row[column], last_[column], contexts_[column]);
    }
  }
  std::span<const std::int32_t, kColumns> read(BitReader& bits) {
    for (std::uint32_t mask = bits.number(masks_); mask != 0; mask &= mask - 1) {
      const int column = std::countr_zero(mask);
      read_delta(bits, last_[column], contexts_[column]);
    }
    return last_;
  }

 private:
  std::array<std::int32_t, kColumns> last_{};
  GolombContext masks_;
  std::array<GolombContext, kColumns> contexts_{};
};

}  // namespace tickmarch::net
