// A dirty list: the slots that changed in this step, each listed once. Views read it in place of
// scanning every unit.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace tickmarch::server {

class ChangedSlots {
 public:
  void mark(std::uint32_t slot) {
    if (slot >= marked_.size()) marked_.resize(slot + 1);
    if (marked_[slot] == 0) list_.push_back(slot);
    marked_[slot] = 1;
  }
  void clear() {
    for (const std::uint32_t slot : list_) marked_[slot] = 0;
    list_.clear();
  }

  std::span<const std::uint32_t> list() const { return list_; }

 private:
  std::vector<std::uint8_t> marked_;
  std::vector<std::uint32_t> list_;
};

}  // namespace tickmarch::server
