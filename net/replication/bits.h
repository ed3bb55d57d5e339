// Bit streams, lowest bit first, with an adaptive exponential-Golomb code for numbers.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <vector>

#include "tickmarch/net/datagram.h"

namespace tickmarch::net {

// Chooses the code's order for one kind of value, from a moving average of its bit widths.
class GolombContext {
 public:
  constexpr GolombContext() = default;
  explicit constexpr GolombContext(int order) : widths_(order * 4) {}

  int order() const { return widths_ / 4; }  // at most 32
  void learn(std::uint32_t value) {
    widths_ += static_cast<int>(std::bit_width(value >> 1)) - order();
  }

 private:
  int widths_ = 0;  // four times the average
};

// Gathers bits in a buffer of its own. The caller must stay within kCapacityBytes.
class BitWriter {
 public:
  static constexpr std::size_t kCapacityBytes = 1600;

  // At most 40 at once.
  void bits(std::uint64_t value, int count) {
    const std::size_t word = size_ / 64, offset = size_ % 64;
    words_[word] |= value << offset;
    words_[word + 1] = value >> 1 >> (63 - offset);
    size_ += count;
  }
  void number(std::uint32_t value, GolombContext& context) {
    const int order = context.order();
    const std::uint64_t shifted = value + (std::uint64_t{1} << order);
    const int width = static_cast<int>(std::bit_width(shifted)) - 1;
    size_ += width - order;  // zeros
    bits((shifted ^ std::uint64_t{1} << width) << 1 | 1, width + 1);
    context.learn(value);
  }

  std::uint32_t size_in_bits() const { return size_; }
  // Appends the first `count` bits, and zeros to fill the last byte.
  void append_to(std::vector<std::uint8_t>& out, std::size_t count) const {
    const std::size_t start = out.size();
    out.resize(start + (count + 7) / 8);
    const std::span bytes = std::span(out).subspan(start);
    for (std::size_t i = 0; i < bytes.size(); ++i) {
      bytes[i] = static_cast<std::uint8_t>(words_[i / 8] >> i % 8 * 8);
    }
    if (count % 8 != 0) bytes.back() &= static_cast<std::uint8_t>((1U << count % 8) - 1);
  }

 private:
  std::array<std::uint64_t, kCapacityBytes / 8 + 2> words_{};
  std::uint32_t size_ = 0;
};

// Reading past the end gives zeros, and makes ok() false.
class BitReader {
 public:
  explicit BitReader(Bytes bytes) : rest_(bytes) {}

  // At most 40 at once.
  std::uint64_t bits(int count) {
    refill();
    if (count > held_count_) return fail();
    const std::uint64_t value = held_ & ((std::uint64_t{1} << count) - 1);
    held_ >>= count;
    held_count_ -= count;
    return value;
  }
  std::uint32_t number(GolombContext& context) {
    refill();
    const int order = context.order();
    const int zeros = std::countr_zero(held_);
    if (zeros + order > 32) return fail();
    bits(zeros + 1);
    const int width = zeros + order;
    const auto value = static_cast<std::uint32_t>((std::uint64_t{1} << width | bits(width)) -
                                                  (std::uint64_t{1} << order));
    context.learn(value);
    return value;
  }

  bool ok() const { return ok_; }

 private:
  void refill() {
    for (; held_count_ <= 56 && !rest_.empty(); held_count_ += 8, rest_ = rest_.subspan(1)) {
      held_ |= std::uint64_t{rest_.front()} << held_count_;
    }
  }
  std::uint32_t fail() {
    ok_ = false;
    return 0;
  }

  Bytes rest_;
  std::uint64_t held_ = 0;
  int held_count_ = 0;
  bool ok_ = true;
};

}  // namespace tickmarch::net
