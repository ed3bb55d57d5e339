// Hordes on 3D levels.
#include <gtest/gtest.h>

#include <numeric>

#include "tickmarch/sim/world/world.h"
#include "tickmarch/tests/sim/path/mesh/harness.h"

namespace tickmarch::sim {
namespace {

// Nine units at `start` hunt units that stand at `targets`. It is saved and loaded on the way, and
// must end as a world that was not. Returns where the nine are after 40 seconds.
std::vector<Place> chase_on(const LevelMaker& level, Place start, const std::vector<Place>& targets,
                            std::uint8_t movement_class = 0) {
  sim::Setup setup{.graph = Graph::Navmesh,
                   .unit_types = {{.name = "hunter", .movement_class = movement_class}, {"prey"}}};
  setup.map = baked(level.map(), profiles_of(setup));
  std::vector<UnitId> members(9);
  std::iota(members.begin(), members.end(), 0);
  for (int i = 0; i < 9; ++i)
    setup.units.push_back({1, 0, {start.at + Vec2{i % 3 * kCell, i / 3 * kCell}, start.height}});
  for (const Place target : targets) setup.units.push_back({2, 1, target});
  World world = World::create(setup).value();
  EXPECT_TRUE(world.join_horde(1, 0, members));
  EXPECT_TRUE(world.hunt(1, 0, 1U << 2, {}));
  world.step({});
  World copy = World::load(setup, world.save()).value();
  while (world.tick() < 800) {
    world.step({});
    copy.step({});
  }
  EXPECT_EQ(copy.hash(), world.hash());
  std::vector<Place> ends;
  ends.reserve(members.size());
  for (const UnitId unit : members) {
    EXPECT_FALSE(world.busy(unit)) << "unit " << unit;
    ends.push_back({world.units().at(unit), world.units().height[unit]});
  }
  return ends;
}

void expect_round(const std::vector<Place>& ends, Place target) {
  for (const Place end : ends) {
    EXPECT_LT(distance(end.at, target.at), cells(4));
    EXPECT_EQ(end.height, target.height);
  }
}

TEST(HordeOnLevel, CrossesTheBridgeOverATargetThatItCannotReach) {
  expect_round(chase_on(bridge_level(), at(2, 3), {at(24, 16, 0), at(45, 28)}), at(45, 28));
}

TEST(HordeOnLevel, PassesUnderATargetOnTheBridge) {
  expect_round(chase_on(bridge_level(), at(23, 2), {at(24, 16, 4), at(24, 29)}), at(24, 29));
}

TEST(HordeOnLevel, ClimbsToATargetOnTheBridge) {
  expect_round(chase_on(bridge_level(), at(2, 27), {at(24, 16, 4)}), at(24, 16, 4));
}

TEST(HordeOnLevel, DropsFromTheBridge) {
  expect_round(chase_on(bridge_level().drop(at(24, 17, 4), at(24, 20)), at(2, 3), {at(24, 28)}),
               at(24, 28));
}

TEST(HordeOnLevel, FliesStraight) {
  for (const Place end : chase_on(bridge_level(), at(2, 3), {at(24, 4)}, 3))
    EXPECT_LT(distance(end.at, at(24, 4).at), cells(4));
}

TEST(HordeOnLevel, FindsANarrowDoorWhereverItIsInItsCell) {
  for (const double top : {10.0, 10.25, 10.5, 10.75}) {
    SCOPED_TRACE(top);
    LevelMaker level;
    level.floor(at(0, 0), at(32, 24)).box(15, 0, 16, top, 3).box(15, top + 1.5, 16, 24, 3);
    expect_round(chase_on(level, at(3, 3), {at(27, 5)}), at(27, 5));
  }
}

}  // namespace
}  // namespace tickmarch::sim
