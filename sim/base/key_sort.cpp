#include "tickmarch/sim/base/key_sort.h"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

namespace tickmarch::sim {
namespace {

constexpr std::size_t kMostToInsert = 32;
// A digit's counts must fit in the first-level cache, and must not outnumber the items by much.
constexpr int kWidestDigit = 11;

}  // namespace

std::span<const KeySort::Item> KeySort::sort() {
  if (std::ranges::is_sorted(items_, {}, &Item::key)) return items_;
  if (items_.size() <= kMostToInsert) {
    sort_by_insertion();
    return items_;
  }
  std::uint32_t least = UINT32_MAX, most = 0;
  for (const Item item : items_) {
    least = std::min(least, item.key);
    most = std::max(most, item.key);
  }
  const auto bits = static_cast<int>(std::bit_width(most - least));
  const int widest = std::min(static_cast<int>(std::bit_width(items_.size())), kWidestDigit);
  const int digits = (bits + widest - 1) / widest, digit_bits = (bits + digits - 1) / digits;
  spare_.reserve(items_.capacity());
  spare_.resize(items_.size());
  for (int shift = 0; shift < bits; shift += digit_bits) sort_by_digit(least, shift, digit_bits);
  return items_;
}

void KeySort::sort_by_insertion() {
  for (std::size_t next = 1; next < items_.size(); ++next) {
    const Item item = items_[next];
    std::size_t place = next;
    for (; place > 0 && items_[place - 1].key > item.key; --place)
      items_[place] = items_[place - 1];
    items_[place] = item;
  }
}

void KeySort::sort_by_digit(std::uint32_t least, int shift, int bits) {
  const std::uint32_t mask = (1U << bits) - 1;
  const auto digit = [=](Item item) { return (item.key - least) >> shift & mask; };
  std::array<std::uint32_t, 1 << kWidestDigit> places;
  std::fill_n(places.begin(), mask + 1, 0);
  for (const Item item : items_) ++places[digit(item)];
  std::exclusive_scan(places.begin(), places.begin() + mask + 1, places.begin(), 0U);
  for (const Item item : items_) spare_[places[digit(item)]++] = item;
  items_.swap(spare_);
}

}  // namespace tickmarch::sim
