#include "tickmarch/sim/path/mesh/polygon.h"

#include <gtest/gtest.h>

#include "tickmarch/maps/navmesh/tile_polygons.h"
#include "tickmarch/maps/random.h"

namespace tickmarch::sim::mesh {
namespace {

Polygon polygon_of(std::span<const Vec2> corners) {
  Polygon polygon{.corners = corners, .box = {corners[0], corners[0]}};
  for (const Vec2 corner : corners) polygon.box.include(corner);
  return polygon;
}

TEST(Polygon, TheNearestPointIsInsideEvenOnASlantedEdge) {
  const std::array<Vec2, 3> corners{{{0, 0}, {7001, 0}, {0, 3003}}};
  const Polygon triangle = polygon_of(corners);
  Random random(1);
  for (int i = 0; i < 2000; ++i) {
    const Vec2 point{random.between(-2000, 9000), random.between(-2000, 5000)};
    const Vec2 nearest = triangle.nearest(point);
    ASSERT_TRUE(triangle.contains(nearest));
    ASSERT_EQ(nearest == point, triangle.contains(point));
    for (int edge = 0; edge < 3; ++edge) {
      const Vec2 on_edge = nearest_on_segment(point, corners[edge], corners[(edge + 1) % 3]);
      ASSERT_LE(distance(point, nearest), distance(point, on_edge) + 4);
    }
  }
}

TEST(Polygon, SharesOnlyTheOverlapOfAnEdgeAndNeverACorner) {
  const auto square = maps::rectangle({0, 0}, {10, 10});
  const auto beside = maps::rectangle({10, 4}, {20, 30});
  const auto diagonal = maps::rectangle({10, 10}, {20, 20});
  EXPECT_EQ(shared_edge(polygon_of(square), polygon_of(beside)),
            (std::array{Vec2{10, 4}, Vec2{10, 10}}));
  EXPECT_FALSE(shared_edge(polygon_of(square), polygon_of(diagonal)));
}

TEST(Polygon, TheApproximateLengthIsWithinOnePercent) {
  for (Coord y = -100 * kCell; y <= 100 * kCell; y += 97) {
    const Vec2 v{50 * kCell, y};
    ASSERT_NEAR(approximate_length(v), length(v), length(v) / 100.0) << y;
  }
}

}  // namespace
}  // namespace tickmarch::sim::mesh
