// A skirmish on a 3D level.
#include <gmock/gmock.h>

#include <set>

#include "tickmarch/maps/formats/obj.h"
#include "tickmarch/server/modes/bots/bot_seats.h"
#include "tickmarch/tests/server/modes/skirmish/arena.h"
#include "tickmarch/tests/support/files.h"

namespace tickmarch::testing {
namespace {

using namespace skirmish;

// Ground at height 2, and a ridge 3.2 higher along x = 32.
std::string ridge_text() { return read_bytes(fixture("maps/navmesh/files/ridge.obj")); }

// Ground at height 20. On it stands a box 6 high from x = 40 on, with a ramp along the top edge.
std::string mesa_text() {
  return "v 0 20 0\nv 0 20 64\nv 96 20 64\nv 96 20 0\nf 1 2 3 4\n"
         "v 40 26 0\nv 40 26 64\nv 96 26 64\nv 96 26 0\nf 5 6 7 8\n"
         "v 40 20 0\nv 40 20 64\nf 9 10 6 5\n"
         "v 28 20 0\nv 28 20 8\nv 40 26 8\nf 11 12 13 5\nv 40 20 8\nf 12 14 13\n";
}

// Call once the units have been added.
void play_on(Arena& arena, const std::string& level) {
  arena.scenario.fog = true;
  arena.scenario.setup.map = maps::parse_obj(level, "").value();
  ASSERT_TRUE(server::prepare_setup(arena.scenario.setup, {}));
}

Coord height_of(Arena& arena, UnitId unit) { return arena.game().place_of(unit).height; }

TEST(Heights, ARidgeHidesAHouseUntilAnAircraftSeesIt) {
  Arena arena;
  const UnitId siege = arena.add(1, "siege", 26.5, 30.5), house = arena.add(2, "house", 38, 31);
  const UnitId scout = arena.add(1, "aircraft", 5, 30),
               mine = arena.add(sim::kNeutral, "mine", 9, 9);
  arena.add_homes();
  play_on(arena, ridge_text());
  const int health = arena.field(house, Health);
  arena.run(10);
  EXPECT_EQ(arena.field(house, Health), health);
  for (const UnitId unit : {siege, house, mine}) EXPECT_EQ(height_of(arena, unit), 2 * kCell);
  arena.send(game::OrderKind::Move, {scout}, cells(29, 30));
  arena.run_until([&] { return arena.game().sees(1, house); }, 10);
}

TEST(Heights, ABuildingWithNoHeightStandsOnAMesaUnlessItsInsideIsInUse) {
  for (const bool lived_in : {false, true}) {
    Arena arena;
    const UnitId house = arena.add(1, "house", 60, 30);
    arena.add(2, "worker", lived_in ? 80 : 10, 30);
    play_on(arena, mesa_text());
    EXPECT_EQ(height_of(arena, house), (lived_in ? 20 : 26) * kCell);
  }
  Arena arena;
  const UnitId under_the_bridge = arena.add(1, "house", 24, 16);
  arena.add(2, "house", 3, 3);
  play_on(arena, read_bytes(fixture("release/0.1/files/bridge.obj")));
  EXPECT_EQ(height_of(arena, under_the_bridge), 0);
}

TEST(Heights, AModeCanAskForThem) {
  Arena arena;
  arena.add_homes();
  play_on(arena, mesa_text());
  const game::Game& game = arena.game();
  EXPECT_EQ(game.ground_height(cells(10, 30)), 20 * kCell);
  EXPECT_NEAR(game.ground_height(cells(34, 4)), 23 * kCell, kCell / 8.0);
  EXPECT_EQ(game.ground_height(cells(50, 30)), 26 * kCell);
  EXPECT_EQ(game.floor_height({cells(50, 30)}), 20 * kCell);

  Arena flat;
  flat.add_homes();
  EXPECT_EQ(flat.game().ground_height(cells(10, 30)), 0);
  EXPECT_EQ(flat.game().floor_height({cells(10, 30), kCell}), 0);
}

TEST(Heights, AnAircraftClimbsSmoothlyOverACliffAndIsAsHighAfterALoad) {
  Arena arena;
  const UnitId plane = arena.add(1, "aircraft", 10, 30);
  arena.add(1, "house", 4, 60);
  arena.add(2, "house", 4, 4);
  play_on(arena, mesa_text());
  EXPECT_EQ(height_of(arena, plane), 23 * kCell);
  arena.send(game::OrderKind::Move, {plane}, cells(60, 30));
  Coord last = height_of(arena, plane);
  arena.run_until(
      [&] {
        const Coord height = height_of(arena, plane);
        EXPECT_GE(height, arena.game().ground_height(arena.at(plane)) + 3 * kCell);
        EXPECT_LT(std::abs(height - std::exchange(last, height)), kCell);
        return within(arena.at(plane), cells(60, 30), kCell);
      },
      20);
  EXPECT_EQ(last, 29 * kCell);
  const auto loaded = server::Simulation::load(
      std::make_shared<const server::Scenario>(arena.scenario), arena.simulation().save());
  EXPECT_EQ(loaded.value().game().place_of(plane).height, 29 * kCell);
}

TEST(Heights, AircraftAndThoseBelowChaseAndHitEachOther) {
  for (const bool from_the_air : {true, false}) {
    Arena arena;
    const UnitId hunter = arena.add(1, from_the_air ? "aircraft" : "ranger", 20, 30);
    const UnitId prey = arena.add(2, from_the_air ? "worker" : "aircraft", 28.5, 30);
    arena.add(1, "house", 4, 60);
    arena.add(2, "house", 4, 4);
    play_on(arena, mesa_text());
    const int health = arena.field(prey, Health);
    arena.send(game::OrderKind::Hold, {prey}, {});
    EXPECT_EQ(arena.aim(kAttack, {hunter}, prey), "");
    arena.run_until([&] { return arena.field(prey, Health) < health; }, 5);
  }
}

TEST(Heights, AWorkerBuildsOnTopOfAMesaButNotAcrossItsEdge) {
  Arena arena;
  const UnitId worker = arena.add(1, "worker", 34, 30);
  arena.add(1, "house", 4, 60);
  arena.add(2, "house", 4, 4);
  arena.add(1, "aircraft", 40, 30);
  play_on(arena, mesa_text());
  EXPECT_THAT(arena.make(kBuild, {worker}, "house", cells(40, 30)),
              ::testing::HasSubstr("no room"));
  EXPECT_EQ(arena.make(kBuild, {worker}, "house", cells(46, 30)), "");
  arena.run_until([&] { return arena.all(1, "house").size() == 2; }, 40);
  EXPECT_EQ(height_of(arena, arena.all(1, "house").back()), 26 * kCell);
}

TEST(Heights, BotsStartGatherAndBuildOnTheGround) {
  const auto plan = std::make_shared<const server::Scenario>(
      server::plan_match(maps::parse_obj(mesa_text(), "").value(), "mesa",
                         skirmish::skirmish_mode(), server::default_rules(), {1, 2}, 1)
          .value());
  server::Simulation match = server::Simulation::create(plan).value();
  server::BotsWithViews bots = server::BotsWithViews::create(match, 2).value();
  while (match.tick() < 150 * 20) match.step({bots.play(match)});
  const game::Game& game = match.game();
  std::set<Coord> heights;
  for (const UnitId unit : game.units()) {
    if (game.types()[game.type_of(unit)].size == 0) continue;
    const Place place = game.place_of(unit);
    EXPECT_EQ(place.height, game.ground_height(place.at));
    heights.insert(place.height);
  }
  EXPECT_THAT(heights, ::testing::IsSupersetOf({20 * kCell, 26 * kCell}));
  for (const sim::PlayerId player : {sim::PlayerId{1}, sim::PlayerId{2}}) {
    EXPECT_GT(match.player_fields(player)[Gathered], 500);
    EXPECT_GT(match.player_fields(player)[Built], 1);
  }
}

}  // namespace
}  // namespace tickmarch::testing
