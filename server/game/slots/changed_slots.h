// A dirty list: the slots that changed in this step, each listed once, and which of the mode's
// fields did. Views and the replay read it in place of scanning every unit.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace tickmarch::server {

// Bit n stands for the mode's unit field n, and bit kFirstStatusBit + n for its UnitStatus n.
using FieldSet = std::uint64_t;
inline constexpr int kFirstStatusBit = 32;
inline constexpr FieldSet kEveryField = ~FieldSet{0};

struct SlotChange {
  std::uint32_t slot;
  FieldSet fields;  // all of them if a unit came or went, or has another type or owner
};

class ChangedSlots {
 public:
  void mark(std::uint32_t slot, FieldSet fields = 0) {
    if (slot >= place_.size()) place_.resize(slot + 1);
    if (place_[slot] == 0) {
      list_.push_back({slot, 0});
      place_[slot] = static_cast<std::uint32_t>(list_.size());
    }
    list_[place_[slot] - 1].fields |= fields;
  }
  void clear() {
    for (const SlotChange change : list_) place_[change.slot] = 0;
    list_.clear();
  }

  std::span<const SlotChange> list() const { return list_; }

 private:
  std::vector<std::uint32_t> place_;  // by slot: 1 + its index in the list, or 0
  std::vector<SlotChange> list_;
};

// A list in which all of so many slots are new.
inline std::vector<SlotChange> all_changed(std::size_t slots) {
  std::vector<SlotChange> all(slots);
  for (std::uint32_t slot = 0; slot < slots; ++slot) all[slot] = {slot, kEveryField};
  return all;
}

}  // namespace tickmarch::server
