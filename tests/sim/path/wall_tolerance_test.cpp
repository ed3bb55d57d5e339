#include "tickmarch/sim/path/wall_tolerance.h"

#include <gtest/gtest.h>

#include "tickmarch/sim/setup.h"

namespace tickmarch::sim {
namespace {

TEST(WallTolerance, LineChecksAcceptEveryOverlapThatMovementAllows) {
  for (Coord radius = kMinRadius; radius <= kMaxRadius; ++radius) {
    ASSERT_GT(movement_tolerance(radius), 0) << radius;
    ASSERT_LE(movement_tolerance(radius), line_check_tolerance(radius)) << radius;
    ASSERT_LE(line_check_tolerance(radius), grid_line_check_tolerance(radius)) << radius;
    ASSERT_LT(grid_line_check_tolerance(radius), radius / 16) << radius;
  }
}

}  // namespace
}  // namespace tickmarch::sim
