// Random matches in which units also join hordes, change their prey, die and come back.
#include <gtest/gtest.h>

#include "tickmarch/maps/navmesh/bake.h"
#include "tickmarch/tests/sim/support/chaos.h"

namespace tickmarch::sim {
namespace {

// Leaves waves unfinished at the end of most ticks.
constexpr Work kSmallBudget = 30'000;

TEST(Hordes, HashIsTheSameAtAnyThreadCount) {
  for (const Work budget : {kDefaultPathBudget, kSmallBudget}) {
    const sim::Setup setup = chaos_setup(1, 1200, budget);
    std::vector<World> worlds;
    for (const Execution& execution : {Execution{1, true}, {2, true}, {7, false}})
      worlds.push_back(World::create(setup, execution).value());
    for (Tick tick = 0; tick < 80; ++tick) {
      for (World& world : worlds) {
        step_with_hordes(world, 1);
        ASSERT_EQ(world.hash().parts, worlds[0].hash().parts) << "tick " << tick;
      }
    }
  }
}

TEST(Hordes, ALoadedCopyCarriesOnAlike) {
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    sim::Setup setup = chaos_setup(seed, 200, seed % 2 == 0 ? kSmallBudget : kDefaultPathBudget);
    if (seed >= 4) {
      setup.graph = Graph::Navmesh;
      EXPECT_TRUE(maps::bake(setup.map, profiles_of(setup)));
    }
    World world = World::create(setup).value(), copy = World::create(setup).value();
    Random random(seed);
    for (Tick tick = 0; tick < 300; ++tick) {
      if (random.below(40) == 0) copy = World::load(setup, copy.save()).value();
      step_with_hordes(world, seed);
      step_with_hordes(copy, seed);
      ASSERT_EQ(copy.hash().parts, world.hash().parts) << "seed " << seed << ", tick " << tick;
    }
    EXPECT_TRUE(copy.save() == world.save());
  }
}

TEST(Hordes, WhatAHordeHuntsIsInTheHash) {
  const sim::Setup setup = chaos_setup(1, 50, kSmallBudget);
  World first = World::create(setup).value(), second = World::create(setup).value();
  EXPECT_TRUE(first.hunt(1, 0, 1U << 2, {}));
  EXPECT_TRUE(second.hunt(1, 0, 1U << 3, {}));
  EXPECT_NE(first.hash(), second.hash());
}

}  // namespace
}  // namespace tickmarch::sim
