#include <gtest/gtest.h>

#include "tickmarch/sim/base/archive.h"

namespace tickmarch::sim {
namespace {

struct Nested {
  std::vector<std::uint8_t> list = std::vector<std::uint8_t>(70);

  static void fields(auto& self, auto& archive) { archive(self.list); }
};

TEST(Hasher, EachByteIsInExactlyOneSlice) {
  constexpr std::uint32_t kSlices = 7;
  std::uint8_t single = 0;
  std::vector<std::uint8_t> few(5), many(5000);
  std::vector<Nested> few_nested(2), many_nested(65);
  const auto hash_slices = [&] {
    std::array<std::uint64_t, kSlices> hashes{};
    for (std::uint32_t slice = 0; slice < kSlices; ++slice) {
      Hasher hasher(slice, kSlices);
      hasher(few, many, few_nested, many_nested, single);
      hashes[slice] = hasher.hash();
    }
    return hashes;
  };
  const auto before = hash_slices();
  std::array<int, kSlices> bytes_in{};
  const auto try_each = [&](std::span<std::uint8_t> bytes) {
    for (std::uint8_t& byte : bytes) {
      byte = 1;
      const auto after = hash_slices();
      byte = 0;
      int differing = 0;
      for (std::uint32_t slice = 0; slice < kSlices; ++slice) {
        if (after[slice] != before[slice]) ++differing, ++bytes_in[slice];
      }
      ASSERT_EQ(differing, 1);
    }
  };
  try_each({&single, 1});
  try_each(few);
  try_each(many);
  for (Nested& nested : few_nested) try_each(nested.list);
  for (Nested& nested : many_nested) try_each(nested.list);
  for (const int bytes : bytes_in) EXPECT_NEAR(bytes, 1385, 70);
}

}  // namespace
}  // namespace tickmarch::sim
