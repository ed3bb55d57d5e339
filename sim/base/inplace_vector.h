// A vector with a fixed capacity, which never allocates: the little that we need of C++26's.
#pragma once

#include <array>
#include <cstddef>

namespace tickmarch::sim {

template <class T, std::size_t kCapacity>
class InplaceVector {
 public:
  // Returns null, and adds nothing, if it is full.
  T* try_push_back(const T& item) {
    return size_ == kCapacity ? nullptr : &(items_[size_++] = item);
  }

  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T* begin() { return items_.data(); }
  T* end() { return items_.data() + size_; }
  const T* begin() const { return items_.data(); }
  const T* end() const { return items_.data() + size_; }
  const T& operator[](std::size_t index) const { return items_[index]; }
  const T& front() const { return items_[0]; }
  const T& back() const { return items_[size_ - 1]; }

  static void fields(auto& self, auto& archive) { archive(self.items_, self.size_); }

 private:
  std::array<T, kCapacity> items_{};
  std::size_t size_ = 0;
};

}  // namespace tickmarch::sim
