// SCENE_COUNT=10000 runs the long version, and SCENE_SEED sets the first scene.
#include <gtest/gtest.h>

#include <cstdlib>
#include <iostream>
#include <optional>

#include "tickmarch/tests/sim/random/random_scene.h"

namespace tickmarch::sim {
namespace {

std::uint64_t setting(const char* variable, std::uint64_t fallback) {
  const char* text = std::getenv(variable);
  return text == nullptr ? fallback : std::stoull(text);
}

TEST(RandomScenes, EveryUnitThatCanArriveDoesAndThenAllStandStill) {
  const std::uint64_t first = setting("SCENE_SEED", 0), count = setting("SCENE_COUNT", 400);
  std::uint64_t failed = 0;
  for (std::uint64_t seed = first; seed < first + count; ++seed) {
    const std::string fault = play_and_judge(random_scene(seed));
    EXPECT_EQ(fault, "") << "again: SCENE_SEED=" << seed << " SCENE_COUNT=1";
    failed += fault.empty() ? 0 : 1;
  }
  std::cout << failed << " of " << count << " scenes failed\n";
}

TEST(RandomScenes, ASavedWorldGoesOnAsTheOriginalDoes) {
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    const RandomScene scene = random_scene(seed);
    std::optional<World> copy;
    play_and_judge(scene, [&](const World& world) {
      if (copy) {
        copy->step({});
        ASSERT_EQ(copy->hash(), world.hash()) << "seed " << seed << ", tick " << world.tick();
      }
      // All orders come in the first three seconds.
      if (world.tick() >= scene.setup.ticks_in(3000) && world.tick() % 101 == 0) {
        copy = World::load(scene.setup, world.save(), {.vectorised = false}).value();
      }
    });
  }
}

}  // namespace
}  // namespace tickmarch::sim
