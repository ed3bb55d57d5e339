// Bit streams, lowest bit first, with an adaptive exponential-Golomb code for numbers.
#pragma once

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

// Appends to a vector.
class BitWriter {
 public:
  explicit BitWriter(std::vector<std::uint8_t>& out) : out_(out) {}

  // At most 40 at once.
  void bits(std::uint64_t value, int count) {
    held_ |= value << held_count_;
    for (held_count_ += count; held_count_ >= 8; held_count_ -= 8, held_ >>= 8) {
      out_.push_back(static_cast<std::uint8_t>(held_));
    }
  }
  void number(std::uint32_t value, GolombContext& context) {
    const int order = context.order();
    const std::uint64_t shifted = value + (std::uint64_t{1} << order);
    const int width = static_cast<int>(std::bit_width(shifted)) - 1;
    bits(std::uint64_t{1} << (width - order), width - order + 1);
    bits(shifted ^ std::uint64_t{1} << width, width);
    context.learn(value);
  }

  struct Mark {
    std::size_t size;
    std::uint64_t held;
    int held_count;
  };
  Mark mark() const { return {out_.size(), held_, held_count_}; }
  void rewind(const Mark& mark) {
    out_.resize(mark.size);
    held_ = mark.held;
    held_count_ = mark.held_count;
  }

  // The size that the whole vector will have after finish().
  std::size_t size() const { return out_.size() + (held_count_ > 0 ? 1 : 0); }
  void finish() { bits(0, (8 - held_count_) % 8); }

 private:
  std::vector<std::uint8_t>& out_;
  std::uint64_t held_ = 0;
  int held_count_ = 0;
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
