#include "tickmarch/sim/world/world.h"

#include <gtest/gtest.h>

#include <numeric>

#include "tickmarch/tests/sim/support/chaos.h"
#include "tickmarch/tests/sim/support/scene.h"

namespace tickmarch::sim {
namespace {

// The sliver leaves searches and repairs unfinished at the end of most ticks.
constexpr Work kSliver = 1500;

TEST(World, HashIsTheSameAtAnyThreadCountAndVectorWidth) {
  for (const Work budget : {kDefaultPathBudget, kSliver}) {
    const sim::Setup setup = chaos_setup(1, 1500, budget);
    std::vector<World> worlds;
    for (const Execution& execution : {Execution{1, true}, {2, true}, {7, true}, {1, false}}) {
      worlds.push_back(World::create(setup, execution).value());
    }
    for (Tick tick = 0; tick < 100; ++tick) {
      for (World& world : worlds) {
        world.step(chaos_input(setup, 1, tick));
        ASSERT_EQ(world.hash().parts, worlds[0].hash().parts) << "tick " << tick;
      }
    }
  }
}

TEST(World, ALoadedCopyCarriesOnAlike) {
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    const sim::Setup setup = chaos_setup(seed, 200, seed % 2 == 0 ? kSliver : kDefaultPathBudget);
    World world = World::create(setup).value(), copy = World::create(setup).value();
    Random random(seed);
    for (Tick tick = 0; tick < 400; ++tick) {
      if (random.below(25) == 0) copy = World::load(setup, copy.save()).value();
      world.step(chaos_input(setup, seed, tick));
      copy.step(chaos_input(setup, seed, tick));
      ASSERT_EQ(copy.hash().parts, world.hash().parts) << "seed " << seed << ", tick " << tick;
    }
    EXPECT_EQ(copy.save(), world.save());
  }
}

// What a save leaves out, such as the working arrays of a finished repair, must not be in a later
// one. Replays are verified by the bytes of their snapshots.
TEST(World, ALoadedCopySavesTheSameBytesAtEveryStepOfARepair) {
  sim::Setup setup{.path_budget = kSliver, .unit_types = {{.name = "soldier"}}};
  setup.map.terrain = maps::Terrain(48, 48);
  World world = World::create(setup).value();
  for (Tick tick = 0; tick < 400; ++tick) {
    // A wall across the map comes and goes in bursts. Between them the repairs finish.
    TickInput input;
    if (tick % 100 < 20) {
      input.edits.push_back(
          {tick % 2 == 0 ? maps::EditKind::Block : maps::EditKind::Clear, {{20, 0}, {20, 47}}});
    }
    World copy = World::load(setup, world.save()).value();
    world.step(input);
    copy.step(input);
    ASSERT_TRUE(copy.save() == world.save()) << "tick " << tick;
  }
}

TEST(World, ADamagedOrForeignSaveIsRefused) {
  const sim::Setup setup = chaos_setup(1, 50, kSliver);
  std::vector<std::uint8_t> saved = World::create(setup)->save();
  EXPECT_TRUE(World::load(setup, saved));
  EXPECT_FALSE(World::load(chaos_setup(2, 50, kSliver), saved));
  EXPECT_FALSE(World::load(setup, std::span(saved).first(5)));
  saved[saved.size() / 2] ^= 1;
  EXPECT_FALSE(World::load(setup, saved));
}

TEST(World, EachPartOfTheHashFollowsItsPart) {
  Scene idle(16, 16), ordered(16, 16), edited(16, 16);
  for (Scene* scene : {&idle, &ordered, &edited}) scene->spawn(point(2, 2));
  ordered.move({0}, point(9, 9));
  edited.edit(maps::EditKind::Block, {12, 12}, {13, 13});
  for (Scene* scene : {&idle, &ordered, &edited}) scene->step();
  const StateHash base = idle.world().hash();
  for (std::size_t part = 0; part < kStateParts.size(); ++part) {
    EXPECT_EQ(ordered.world().hash().parts[part] == base.parts[part],
              kStateParts[part] == "terrain" || kStateParts[part] == "game");
  }
  EXPECT_NE(edited.world().hash().parts[0], base.parts[0]);
  EXPECT_EQ(edited.world().hash().parts[1], base.parts[1]);
}

// After random orders and edits, everything that can end does, with nobody left in a wall.
TEST(World, ChaosSettles) {
  int gave_up = 0;
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    SCOPED_TRACE(seed);
    Scene scene(1, 1);
    scene.setup = chaos_setup(seed, 200, kDefaultPathBudget);
    const sim::Setup& setup = scene.setup;
    for (Tick tick = 0; tick < 300; ++tick) scene.world().step(chaos_input(setup, seed, tick));
    // Patrols and follows never end by themselves.
    Random random(seed);
    for (UnitId first = 0; first < 200; first += 20) {
      Group group(20);
      std::iota(group.begin(), group.end(), first);
      const Cell goal{random.below(70), random.below(70)};
      scene.order(first % 60 == 0 ? OrderKind::Formation : OrderKind::Move, group, centre_of(goal));
    }
    scene.step(20);
    scene.worst_wall_depth = 0;
    ASSERT_TRUE(scene.run_until_rest(6000));
    EXPECT_EQ(scene.event_count(EventKind::Arrived) + scene.event_count(EventKind::GaveUp), 200);
    gave_up += scene.event_count(EventKind::GaveUp);
    EXPECT_LT(scene.worst_wall_depth, 0.03);
    EXPECT_EQ(scene.world().path_stats().queue_depth, 0);
  }
  // Three players' crowds on one small map shut some units out, but few.
  EXPECT_LT(gave_up, 12 * 200 / 20);
}

TEST(World, ASetupPastALimitIsRefusedByName) {
  Scene scene(8, 8);
  scene.setup.unit_types[0].radius = kMaxRadius + 1;
  EXPECT_EQ(World::create(scene.setup).error(),
            "unit type 'soldier': radius must be from 0.10 to 8");
  scene.setup.unit_types[0].radius = kCell;
  scene.spawn(point(8, 1));
  EXPECT_EQ(World::create(scene.setup).error(), "unit 0 is outside the map");
}

}  // namespace
}  // namespace tickmarch::sim
