#pragma once

#include <bit>
#include <cstdint>
#include <vector>

namespace tickmarch::net {

// A set of unit slots, as a bitset that grows.
class SlotSet {
 public:
  static constexpr std::uint32_t kNone = ~std::uint32_t{0};

  void insert(std::uint32_t slot) {
    if (slot / 64 >= words_.size()) words_.resize(slot / 64 + 1);
    size_ += (words_[slot / 64] & bit(slot)) == 0 ? 1 : 0;
    words_[slot / 64] |= bit(slot);
  }
  void erase(std::uint32_t slot) {
    if (slot / 64 >= words_.size()) return;
    size_ -= (words_[slot / 64] & bit(slot)) != 0 ? 1 : 0;
    words_[slot / 64] &= ~bit(slot);
  }
  bool contains(std::uint32_t slot) const {
    return slot / 64 < words_.size() && (words_[slot / 64] & bit(slot)) != 0;
  }

  // The first member from `slot` on, or kNone.
  std::uint32_t next(std::uint32_t slot) const {
    for (; slot / 64 < words_.size(); slot = (slot / 64 + 1) * 64) {
      if (const std::uint64_t rest = words_[slot / 64] >> slot % 64; rest != 0) {
        return slot + std::countr_zero(rest);
      }
    }
    return kNone;
  }

  std::uint32_t size() const { return size_; }
  bool empty() const { return size_ == 0; }

 private:
  static std::uint64_t bit(std::uint32_t slot) { return std::uint64_t{1} << slot % 64; }

  std::vector<std::uint64_t> words_;
  std::uint32_t size_ = 0;
};

}  // namespace tickmarch::net
