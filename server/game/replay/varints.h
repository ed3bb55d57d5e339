// Numbers of seven bits a byte, the low ones first. Signed ones are zigzagged.
#pragma once

#include "tickmarch/server/game/replay/chunks.h"

namespace tickmarch::server {

inline void put_varint(Buffer& bytes, std::uint32_t value) {
  for (; value >= 0x80; value >>= 7) bytes.push_back(static_cast<std::uint8_t>(value | 0x80));
  bytes.push_back(static_cast<std::uint8_t>(value));
}

inline void put_signed(Buffer& bytes, std::int32_t value) {
  put_varint(bytes,
             static_cast<std::uint32_t>(value) << 1 ^ static_cast<std::uint32_t>(value >> 31));
}

// These wrap, as a mode's fields may, and as a hostile file's sums will.
constexpr std::int32_t plus(std::uint32_t a, std::uint32_t b) {
  return static_cast<std::int32_t>(a + b);
}
constexpr std::int32_t minus(std::uint32_t a, std::uint32_t b) {
  return static_cast<std::int32_t>(a - b);
}

// Gives zeros past the end, and remembers that it did.
class VarintReader {
 public:
  explicit VarintReader(Bytes bytes = {}) : bytes_(bytes) {}

  std::uint32_t next() {
    std::uint32_t value = 0;
    for (int shift = 0; shift < 32; shift += 7) {
      const std::uint32_t byte = at_++ < bytes_.size() ? bytes_[at_ - 1] : 0;
      value |= (byte & 0x7F) << shift;
      if (byte < 0x80) break;
    }
    return value;
  }
  std::int32_t next_signed() {
    const std::uint32_t bits = next();
    return static_cast<std::int32_t>(bits >> 1 ^ (0 - (bits & 1)));
  }
  bool more() const { return at_ < bytes_.size(); }
  bool read_exactly() const { return at_ == bytes_.size(); }

 private:
  Bytes bytes_;
  std::size_t at_ = 0;
};

}  // namespace tickmarch::server
