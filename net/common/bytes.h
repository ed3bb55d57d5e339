// Little-endian reading and writing of fixed layouts. Neither class ever leaves its buffer.
#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstdint>
#include <span>
#include <string_view>

#include "tickmarch/net/datagram.h"

namespace tickmarch::net {

template <std::size_t N>
using ByteArray = std::array<std::uint8_t, N>;

class ByteWriter {
 public:
  explicit ByteWriter(std::span<std::uint8_t> buffer) : buffer_(buffer) {}

  // What does not fit is cut off.
  ByteWriter& bytes(Bytes source) {
    source = source.first(std::min(source.size(), buffer_.size() - used_));
    std::ranges::copy(source, buffer_.begin() + used_);
    used_ += source.size();
    return *this;
  }
  template <std::integral T>
  ByteWriter& number(T value, std::size_t width = sizeof(T)) {
    ByteArray<8> digits{};
    for (std::size_t i = 0; i < width; ++i) {
      digits[i] = static_cast<std::uint8_t>(static_cast<std::uint64_t>(value) >> (8 * i));
    }
    return bytes(Bytes(digits).first(width));
  }

  Bytes written() const { return buffer_.first(used_); }

 private:
  std::span<std::uint8_t> buffer_;
  std::size_t used_ = 0;
};

// Reading past the end gives zeros and empty spans, and makes ok() false, so that a caller can
// check once at the end.
class ByteReader {
 public:
  explicit ByteReader(Bytes source) : rest_(source) {}

  Bytes bytes(std::size_t count) {
    ok_ = ok_ && count <= rest_.size();
    if (!ok_) return {};
    const Bytes taken = rest_.first(count);
    rest_ = rest_.subspan(count);
    return taken;
  }
  // For a ByteArray of any size.
  template <class Array>
  Array array() {
    Array taken{};
    std::ranges::copy(bytes(taken.size()), taken.begin());
    return taken;
  }
  template <std::integral T>
  T number(std::size_t width = sizeof(T)) {
    std::uint64_t value = 0;
    int shift = 0;
    for (const std::uint8_t digit : bytes(width)) {
      value |= std::uint64_t{digit} << shift;
      shift += 8;
    }
    return static_cast<T>(value);
  }

  Bytes rest() const { return rest_; }
  bool ok() const { return ok_; }

 private:
  Bytes rest_;
  bool ok_ = true;
};

// Zigzag coding maps 0, -1, 1, -2... to 0, 1, 2, 3..., so that small negative numbers stay short.
constexpr std::uint32_t zigzag(std::uint32_t value) { return value << 1 ^ (0 - (value >> 31)); }
constexpr std::uint32_t unzigzag(std::uint32_t code) { return code >> 1 ^ (0 - (code & 1)); }

inline Bytes bytes_of(std::string_view text) {
  return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

}  // namespace tickmarch::net
