// Random maps with links, mixed sizes and classes, and walls that come and go for a while.
#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>

#include "tickmarch/maps/navmesh/bake.h"
#include "tickmarch/sim/path/queries/path_queries.h"
#include "tickmarch/tests/sim/support/chaos.h"

namespace tickmarch::sim {
namespace {

constexpr UnitId kMembers = 12, kTargets = 2;

sim::Setup scattered_setup(std::uint64_t seed) {
  sim::Setup setup = chaos_setup(seed, kMembers + kTargets, kDefaultPathBudget);
  Random random(~seed);
  setup.ticks_per_second = random.between(kMinTicksPerSecond, 40);
  for (UnitId unit = 0; unit < setup.units.size(); ++unit) {
    setup.units[unit] = {static_cast<PlayerId>(unit < kMembers ? 1 : 2),
                         static_cast<std::uint8_t>(std::max(random.between(-3, 4), 0)),
                         {centre_of({random.below(setup.map.terrain.width()),
                                     random.below(setup.map.terrain.height())})}};
  }
  if (seed % 4 == 0) {
    setup.graph = Graph::Navmesh;
    EXPECT_TRUE(maps::bake(setup.map, profiles_of(setup)));
  }
  return setup;
}

TEST(RandomHordes, EveryMemberThatCanReachATargetRestsNearOne) {
  int reaching = 0;
  for (std::uint64_t seed = 0; seed < 400; ++seed) {
    const sim::Setup setup = scattered_setup(seed);
    World world = World::create(setup).value();
    std::vector<UnitId> members(kMembers);
    std::iota(members.begin(), members.end(), 0);
    ASSERT_TRUE(world.join_horde(1, 0, members) && world.hunt(1, 0, 1U << 2, {}));
    while (world.tick() < setup.ticks_in(5000))
      world.step({.edits = chaos_input(setup, seed, world.tick()).edits});
    while (world.tick() < setup.ticks_in(90'000)) world.step({});

    const UnitsView units = world.units();
    const std::array targets = {Place{units.at(kMembers)}, Place{units.at(kMembers + 1)}};
    // Fields have the grid's clearance on either graph.
    sim::Setup on_grid{.map = {world.terrain(), {}, {}, setup.map.links},
                       .unit_types = setup.unit_types};
    const World judge = World::create(on_grid).value();
    for (const UnitId unit : members) {
      EXPECT_EQ(units.move_state[unit], MoveState::WaitingForPath)
          << "seed " << seed << ", unit " << unit;
      const UnitType& type = setup.unit_types[units.type[unit]];
      PathQueries queries(judge.navigator(), profile_id(setup, type), type.radius, setup.map.links);
      const auto nearest = queries.nearest_target({units.at(unit)}, targets).value();
      if (!nearest) continue;
      ++reaching;
      // It may be at a target on whose place it could not stand, and the others may be in front.
      EXPECT_TRUE(std::ranges::any_of(
          targets, [&](Place target) { return within(target.at, units.at(unit), 10 * kCell); }))
          << "seed " << seed << ", " << type.name << " " << unit << " is "
          << name_of(units.path_state[unit]) << " at " << units.x[unit] << ", " << units.y[unit];
    }
  }
  EXPECT_GT(reaching, 400 * kMembers / 2);
}

}  // namespace
}  // namespace tickmarch::sim
