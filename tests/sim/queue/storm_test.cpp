// The queue with real searches and real units.
#include <gtest/gtest.h>

#include "tickmarch/maps/generate/generate.h"
#include "tickmarch/maps/random.h"
#include "tickmarch/tests/sim/support/scene.h"

namespace tickmarch::sim {
namespace {

class Storm {
 public:
  Storm(const std::vector<int>& units_by_player, Work budget) {
    setup_.map = maps::generate_map({.size = 256, .players = 4}).value();
    setup_.unit_types = {{"soldier"}};
    setup_.path_budget = budget;
    for (std::size_t player = 0; player < units_by_player.size(); ++player) {
      for (int i = 0; i < units_by_player[player]; ++i) {
        setup_.units.push_back({static_cast<PlayerId>(player + 1), 0, {open_place()}});
      }
    }
    world.emplace(World::create(setup_).value());
  }

  // Sends each unit of the players for which `retargets` holds to a place of its own.
  void step(const auto& retargets) {
    TickInput input;
    for (UnitId unit = 0; unit < setup_.units.size(); ++unit) {
      const PlayerId player = setup_.units[unit].player;
      if (retargets(player))
        input.orders.push_back({.player = player, .units = {unit}, .to = {open_place()}});
    }
    world->step(input);
  }
  std::size_t longest_wait(PlayerId player) const {
    return world->path_stats(player).waits.size() - 1;
  }

  std::optional<World> world;

 private:
  Vec2 open_place() {
    for (;;) {
      const Cell cell{random_.below(256), random_.below(256)};
      if (setup_.map.terrain.factor(maps::land_costs(), cell) != 0) return centre_of(cell);
    }
  }

  Setup setup_;
  Random random_{1};
};

TEST(Storm, OnePlayerReorderingEverythingDelaysOthersByATickAtMost) {
  std::size_t waits[2] = {};
  for (const bool attack : {false, true}) {
    Storm storm({5000, 200, 200, 200}, kDefaultPathBudget);
    for (int tick = 0; tick < 24; ++tick) {
      storm.step([&](PlayerId player) { return player == 1 ? attack : tick % 8 == 3; });
      ASSERT_LE(storm.world->path_stats().work_last_tick, kDefaultPathBudget + 4 * kMaxStepWork);
    }
    waits[attack ? 1 : 0] =
        std::max({storm.longest_wait(2), storm.longest_wait(3), storm.longest_wait(4)});
    // The attack is real: the attacker's own units wait.
    if (attack) {
      EXPECT_GT(storm.longest_wait(1), 2);
    }
  }
  EXPECT_LE(waits[1], waits[0] + 1);
}

TEST(Storm, EveryUnitWalksAtOnceThoughNoRouteIsReady) {
  Storm storm({300}, 100);
  std::vector<Vec2> before(300);
  for (UnitId unit = 0; unit < 300; ++unit) before[unit] = storm.world->units().at(unit);
  storm.step([](PlayerId) { return true; });
  EXPECT_GT(storm.world->path_stats().queue_depth, 290);
  for (UnitId unit = 0; unit < 300; ++unit)
    EXPECT_NE(storm.world->units().at(unit), before[unit]) << unit;
}

}  // namespace
}  // namespace tickmarch::sim
