#include "tickmarch/maps/geometry.h"

#include <gtest/gtest.h>

#include "tickmarch/maps/random.h"

namespace tickmarch {
namespace {

TEST(Geometry, RootsRoundDownAtEverySize) {
  Random random(1);
  for (std::int64_t i = 0; i < 200'000; ++i) {
    const auto value = i < 70'000 ? i : static_cast<std::int64_t>(random.next() >> (2 + i % 60));
    const std::int64_t root = isqrt(value);
    ASSERT_TRUE(squared(root) <= value && squared(root + 1) > value) << value;
  }
}

TEST(Geometry, CellsOfNegativePointsLieOutsideTheMap) {
  EXPECT_EQ(cell_of({-1, kCell - 1}), (Cell{-1, 0}));
  EXPECT_EQ(cell_of(centre_of({3, 4})), (Cell{3, 4}));
}

TEST(Geometry, NearestPointStaysOnTheSegmentAcrossTheLargestMap) {
  const Vec2 end{4096 * kCell, 0};
  EXPECT_EQ(nearest_on_segment({4000 * kCell, 4096 * kCell}, {}, end), (Vec2{4000 * kCell, 0}));
  EXPECT_EQ(nearest_on_segment({-5, 5}, {}, end), Vec2{});
  EXPECT_EQ(nearest_on_segment({5, 5}, end, end), end);
}

}  // namespace
}  // namespace tickmarch
