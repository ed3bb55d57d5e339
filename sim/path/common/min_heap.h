#pragma once

#include <cstdint>
#include <vector>

namespace tickmarch::sim {

// The open list of a search: a binary heap of 64-bit keys, each with a priority in its high bits
// and a node's index in its low bits. Ties are thus broken by index, and the order of popping does
// not depend on how the heap is implemented. There is no decrease-key: a search pushes a node
// again, and skips the stale entry when it is popped.
class MinHeap {
 public:
  bool empty() const { return keys_.empty(); }
  void clear() { keys_.clear(); }
  std::uint64_t top() const { return keys_.front(); }

  void push(std::uint64_t key) {
    keys_.push_back(key);
    sift_up(keys_.size() - 1, key);
  }

  // Moves the hole at the root down to a leaf and then sifts the last key up, as in bottom-up
  // heapsort. That avoids an unpredictable branch at every level.
  std::uint64_t pop() {
    const std::uint64_t least = keys_.front(), last = keys_.back();
    const std::size_t count = keys_.size() - 1;
    std::size_t hole = 0;
    for (std::size_t child = 1; child < count; child = 2 * hole + 1) {
      child += keys_[child + 1] < keys_[child] ? 1 : 0;
      keys_[hole] = keys_[child];
      hole = child;
    }
    sift_up(hole, last);
    keys_.pop_back();
    return least;
  }

  static void fields(auto& self, auto& archive) { archive(self.keys_); }

 private:
  void sift_up(std::size_t hole, std::uint64_t key) {
    for (; hole > 0 && key < keys_[(hole - 1) / 2]; hole = (hole - 1) / 2) {
      keys_[hole] = keys_[(hole - 1) / 2];
    }
    keys_[hole] = key;
  }

  std::vector<std::uint64_t> keys_;
};

constexpr std::uint64_t heap_key(std::uint32_t priority, std::uint32_t index) {
  return std::uint64_t{priority} << 32 | index;
}
constexpr std::uint32_t priority_of(std::uint64_t key) {
  return static_cast<std::uint32_t>(key >> 32);
}
constexpr std::uint32_t index_of(std::uint64_t key) { return static_cast<std::uint32_t>(key); }

// Keys for the navmesh, whose costs need more than 32 bits.
inline constexpr int kWideIndexBits = 26;
constexpr std::uint64_t wide_heap_key(std::int64_t cost, std::uint32_t id) {
  return static_cast<std::uint64_t>(cost) << kWideIndexBits | id;
}
constexpr std::uint32_t wide_index_of(std::uint64_t key) {
  return key & ((1U << kWideIndexBits) - 1);
}

}  // namespace tickmarch::sim
