#include "tickmarch/sim/orders/crowd_layout.h"

#include <gtest/gtest.h>

#include "tickmarch/sim/base/archive.h"
#include "tickmarch/tests/sim/systems/field.h"

namespace tickmarch::sim {
namespace {

class LayingOut : public ::testing::Test, public Field {
 protected:
  LayingOut() : Field(a_wall_in_the_open()) {}

  static Scene a_wall_in_the_open() {
    Scene scene(128, 128);
    scene.fill({70, 40}, {70, 80});
    scene.spawn(point(2.5, 2.5));
    return scene;
  }
  static std::vector<std::uint8_t> saved(const CrowdLayout& crowd) {
    Writer writer;
    writer(crowd);
    return std::move(writer).sealed(0);
  }
  // Ends the search that is under way, and saves and loads the layout after each slice.
  int finish(CrowdLayout& crowd, Work slice) {
    int slices = 0;
    for (; crowd.is_busy(); ++slices) {
      EXPECT_LT(crowd.advance(graphs[0], slice) - slice, kMaxStepWork);
      const std::vector<std::uint8_t> bytes = saved(crowd);
      Reader reader(bytes);
      reader(crowd = {});
    }
    return slices;
  }
  // For 3,000 units that come from the west and from the north, and then for half as many again.
  CrowdLayout laid_out(Work slice, int& slices) {
    const std::int64_t area = 3000 * squared(units.body(0).radius);
    CrowdLayout crowd;
    crowd.reset(1, units.body(0), {point(64.5, 64.5)}, area, 60 * kCell);
    slices = finish(crowd, slice);
    for (const Vec2 entry : {point(40.5, 64.5), point(64.5, 40.5)}) {
      crowd.add_entry(crowd.plot_near(entry));
      slices += finish(crowd, slice);
    }
    Vec2 rim = point(20.5, 64.5);
    while (crowd.plot_near(rim) == kNone) rim.x += kCell;
    crowd.extend(crowd.plot_near(rim), area * 3 / 2);
    slices += finish(crowd, slice);
    return crowd;
  }
};

TEST_F(LayingOut, ALargeCrowdComesOutTheSameHoweverItsWorkIsSliced) {
  int whole = 0, sliced = 0;
  EXPECT_EQ(saved(laid_out(kUnlimitedWork, whole)), saved(laid_out(2'000, sliced)));
  EXPECT_EQ(whole, 4);
  EXPECT_GT(sliced, 50);
}

TEST_F(LayingOut, DepthIsTheWalkFromTheNearestEntryAndAllRoomIsGivenOut) {
  int slices = 0;
  CrowdLayout crowd = laid_out(kUnlimitedWork, slices);
  EXPECT_EQ(crowd[crowd.plot_near(point(50.5, 64.5))].depth, 10 * kCell);
  EXPECT_EQ(crowd[crowd.plot_near(point(64.5, 45.5))].depth, 5 * kCell);
  int placed = 0;
  for (Work work = 0; !crowd.is_full(); ++placed) {
    const std::uint32_t plot = crowd.choose(point(30, 64), INT32_MAX, work);
    ASSERT_GT(crowd[plot].room, 0);
    crowd.take(plot, units.body(0).radius, work);
  }
  EXPECT_NEAR(placed, 4500, 250);
}

}  // namespace
}  // namespace tickmarch::sim
