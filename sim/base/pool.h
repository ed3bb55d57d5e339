#pragma once

#include <cstdint>
#include <vector>

namespace tickmarch::sim {

inline constexpr std::uint32_t kNone = ~std::uint32_t{0};

// Objects named by index. A released one keeps its memory for the next user, who must reset it.
template <class T>
class Pool {
 public:
  std::uint32_t acquire() {
    if (free_.empty()) {
      items_.emplace_back();
      return size() - 1;
    }
    const std::uint32_t index = free_.back();
    free_.pop_back();
    return index;
  }
  void release(std::uint32_t index) { free_.push_back(index); }

  T& operator[](std::uint32_t index) { return items_[index]; }
  const T& operator[](std::uint32_t index) const { return items_[index]; }
  // Counts released objects too.
  std::uint32_t size() const { return static_cast<std::uint32_t>(items_.size()); }
  std::uint32_t in_use() const { return size() - static_cast<std::uint32_t>(free_.size()); }

  static void fields(auto& self, auto& archive) { archive(self.items_, self.free_); }

 private:
  std::vector<T> items_;
  std::vector<std::uint32_t> free_;
};

}  // namespace tickmarch::sim
