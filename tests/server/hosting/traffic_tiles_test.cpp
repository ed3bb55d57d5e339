// Who gets a live match's traffic costs, and how many.
#include "tickmarch/server/hosting/source/traffic_tiles.h"

#include <gmock/gmock.h>

#include <set>

#include "tickmarch/tests/server/hosting/hosted.h"

namespace tickmarch::server {
namespace {

// Player n's units stand at x = 16 n. Player 1 is alone, and 2 and 3 are allies.
Scenario three_camps(int units_each) {
  Scenario scenario{.mode = sandbox_mode(), .rules = default_rules(), .fog = true};
  scenario.setup.map.terrain = maps::Terrain(64, 64);
  scenario.setup.unit_types = {{.name = "soldier"}, {.name = "house", .speed = 0, .size = 1}};
  scenario.setup.teams = {1, 2, 2};
  for (sim::PlayerId player = 1; player <= 3; ++player) {
    for (int i = 0; i < units_each; ++i)
      scenario.setup.units.push_back({player, 0, {centre_of({16 * player + i % 4, i / 4})}});
  }
  return scenario;
}

TEST(TrafficTiles, APlayerGetsNoTrafficButItsOwnAndASpectatorAny) {
  Hosted hosted;
  hosted.settings.plan.policy.debug = true;
  hosted.host(scenario_entry(three_camps(1), hosted.live), 3);
  Guest &alone = hosted.join(), &allied = hosted.join(), &eve = hosted.join({.spectate = true});
  const auto columns = [&](Guest& guest, std::uint8_t team, net::Area area = {0, 0, 64, 64}) {
    EXPECT_EQ(hosted.ask(guest, {.kind = net::RequestKind::Inspect, .team = team, .traffic = area}),
              "");
    std::set<int> found;
    for (const net::TrafficTile& tile : guest.client->inspection().traffic) found.insert(tile.x);
    return found;
  };
  EXPECT_EQ(columns(alone, 0), std::set{16});
  EXPECT_EQ(columns(alone, 2), std::set{16});
  EXPECT_EQ(columns(alone, 1, {}), std::set<int>());
  EXPECT_EQ(columns(allied, 2), std::set<int>());
  EXPECT_EQ(columns(eve, 0), (std::set{16, 32, 48}));
  EXPECT_EQ(columns(eve, 2), (std::set{32, 48}));
  EXPECT_EQ(columns(eve, 255), std::set<int>());
  EXPECT_EQ(columns(eve, 0, {35, 0, INT32_MAX, INT32_MAX}), (std::set{32, 48}));
}

TEST(TrafficTiles, PastTheLimitThoseNearestTheMiddleAreKept) {
  std::vector<net::TrafficTile> tiles;
  for (std::uint16_t y = 0; y < 400; y += 4) {
    for (std::uint16_t x = 0; x < 400; x += 4) tiles.push_back({x, y, 4});
  }
  const std::vector<net::TrafficTile> kept = traffic_tiles_in({0, 0, 400, 400}, tiles);
  EXPECT_EQ(kept.size(), net::kMaxTrafficTiles);
  for (const net::TrafficTile& tile : kept)
    ASSERT_LE(std::max(std::abs(tile.x - 200), std::abs(tile.y - 200)), 92);
}

TEST(TrafficTiles, AskingChangesNothingEvenIfAHouseHasTakenASoldiersSlot) {
  const sim::Setup setup = three_camps(20).setup;
  sim::Order march{.player = 1, .to = {centre_of({18, 60})}};
  for (sim::UnitId unit = 0; unit < 20; ++unit) march.units.push_back(unit);
  sim::World world = sim::World::create(setup).value();
  world.step({{march}});
  world.step({});
  world.remove(7);
  world.spawn(7, {1, 1, {centre_of({60, 60})}});
  const std::vector<std::uint8_t> before = world.save();
  EXPECT_GT(world.traffic_costs(1).size(), 10);
  EXPECT_TRUE(world.save() == before);
}

}  // namespace
}  // namespace tickmarch::server
