#pragma once

#include <bit>
#include <cstdint>
#include <vector>

namespace tickmarch::sim {

// A set of small numbers, such as unit ids, that can be visited in order.
class BitSet {
 public:
  static constexpr std::uint32_t kWordBits = 64;

  BitSet() = default;
  explicit BitSet(std::size_t size) : words_((size + 63) / 64) {}

  void resize(std::size_t size) { words_.resize((size + 63) / 64); }
  bool test(std::uint32_t index) const { return (words_[index / 64] >> index % 64 & 1) != 0; }
  void set(std::uint32_t index) { words_[index / 64] |= std::uint64_t{1} << index % 64; }
  void reset(std::uint32_t index) { words_[index / 64] &= ~(std::uint64_t{1} << index % 64); }
  void assign(std::uint32_t index, bool member) { member ? set(index) : reset(index); }

  // Visits the members in order. With `parts`, it visits only those in every `parts`-th word of
  // kWordBits numbers, starting at word `part`.
  template <class Visit>
  void for_each(Visit visit, std::uint32_t part = 0, std::uint32_t parts = 1) const {
    for (std::uint32_t word = part; word < words_.size(); word += parts) {
      for (std::uint64_t bits = words_[word]; bits != 0; bits &= bits - 1) {
        visit(word * 64 + std::countr_zero(bits));
      }
    }
  }

  static void fields(auto& self, auto& archive) { archive(self.words_); }

 private:
  std::vector<std::uint64_t> words_;
};

}  // namespace tickmarch::sim
