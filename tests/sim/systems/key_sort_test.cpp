#include "tickmarch/sim/base/key_sort.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <vector>

#include "tickmarch/maps/random.h"

namespace tickmarch::sim {
namespace {

TEST(KeySort, AgreesWithAStableSortAtEverySizeAndSpreadOfKeys) {
  Random random(1);
  KeySort sorter;
  for (const std::uint32_t count : {0, 1, 2, 32, 33, 500, 5'000}) {
    for (const int shift : {0, 1, 9, 20, 31}) {
      std::vector<KeySort::Item> items;
      sorter.clear();
      for (std::uint32_t i = 0; i < count; ++i) {
        const auto bits = static_cast<std::uint32_t>(random.below(1 << 16)) << 16 |
                          static_cast<std::uint32_t>(random.below(1 << 16));
        items.push_back({KeySort::signed_key(static_cast<std::int32_t>(bits) >> shift), i});
        sorter.add(items.back().key, i);
      }
      std::ranges::stable_sort(items, {}, &KeySort::Item::key);
      EXPECT_TRUE(std::ranges::equal(sorter.sort(), items, {}, &KeySort::Item::value,
                                     &KeySort::Item::value))
          << count << " keys, shifted by " << shift;
    }
  }
  EXPECT_LT(KeySort::signed_key(-1), KeySort::signed_key(0));
}

}  // namespace
}  // namespace tickmarch::sim
