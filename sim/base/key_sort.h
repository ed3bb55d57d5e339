// A stable sort of numbers by 32-bit keys, in time that is linear in their count: an LSD radix
// sort. It is for lists with an item for each unit, where comparing would take several times as
// long as moving the units does. Keys that are already in order cost one pass.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "tickmarch/sim/base/scratch.h"

namespace tickmarch::sim {

class KeySort {
 public:
  struct Item {
    std::uint32_t key, value;
  };

  // The key that sorts as a signed number does.
  static constexpr std::uint32_t signed_key(std::int32_t number) {
    return static_cast<std::uint32_t>(number) ^ 1U << 31;
  }

  // Maps the memory for a sort of so many items.
  void reserve(std::size_t count) {
    reserve_mapped(items_, count);
    reserve_mapped(spare_, count);
  }
  void clear() { items_.clear(); }
  void add(std::uint32_t key, std::uint32_t value) { items_.push_back({key, value}); }
  // Items with equal keys keep their order. The span is good until the next call of any member.
  std::span<const Item> sort();
  // Gives each item the key that key_of(value) returns, and sorts again. The last key counts most.
  std::span<const Item> sort_by(auto key_of) {
    for (Item& item : items_) item.key = key_of(item.value);
    return sort();
  }

 private:
  void sort_by_insertion();
  void sort_by_digit(std::uint32_t least, int shift, int bits);

  std::vector<Item> items_, spare_;
};

// Calls visit(run) for each run of items that have one key.
void for_each_run(std::span<const KeySort::Item> items, auto visit) {
  for (std::size_t first = 0, end = 0; first < items.size(); first = end) {
    while (end < items.size() && items[end].key == items[first].key) ++end;
    visit(items.subspan(first, end - first));
  }
}

}  // namespace tickmarch::sim
