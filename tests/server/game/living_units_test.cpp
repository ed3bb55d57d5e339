// Game's calls that change a living unit.
#include <gmock/gmock.h>

#include <set>

#include "tickmarch/tests/server/game/table.h"

namespace tickmarch::server {
namespace {

using game::Game;
using game::kNoUnit;
using game::UnitId;
using testing::ElementsAre;
using testing::IsEmpty;

// A soldier of player 1 with two moves to make: east along the middle, and then south.
struct OnTheMarch : testing::Test {
  OnTheMarch() {
    for (const Place to : {place(40.5, 10.5), place(40.5, 20.5)})
      table.input.orders.push_back({.player = 1, .queued = true, .units = {unit}, .to = to});
    table.step(10);
  }
  Coord covered_in(int ticks) {
    const Vec2 before = table.at(unit);
    table.step(ticks);
    return distance(before, table.at(unit));
  }
  void expect_it_to_finish() {
    EXPECT_EQ(table.game().order_count(unit), 2);
    table.walk(unit);
    EXPECT_TRUE(within(table.at(unit), place(40.5, 20.5).at, kCell));
  }

  Table table{48, 32, false};
  UnitId unit = table.spawn(1, Table::kSoldier, place(4.5, 10.5));
};

TEST_F(OnTheMarch, ASlowedUnitKeepsItsOrders) {
  table.act([&](Game& game) { game.set_speed(unit, kCell); });
  EXPECT_EQ(table.game().speed_of(unit), kCell);
  EXPECT_NEAR(covered_in(40), 2 * kCell, kCell / 16.0);
  table.act([&](Game& game) { game.set_speed(unit, 8 * kCell); });
  EXPECT_NEAR(covered_in(20), 8 * kCell, kCell / 4.0);
  expect_it_to_finish();
}

TEST_F(OnTheMarch, ANewTypeBringsItsSpeedAndSight) {
  table.act([&](Game& game) {
    game.set_field(unit, Table::kHealth, 7);
    game.set_speed(unit, kCell);
    EXPECT_EQ(game.set_type(unit, Table::kHouse).error(),
              "a unit stays a unit, and a structure a structure");
    EXPECT_TRUE(game.set_type(unit, Table::kGiant));
  });
  EXPECT_EQ(table.game().sight_of(unit), 14 * kCell);
  EXPECT_EQ(table.game().field(unit, Table::kHealth), 7);
  table.step(2);
  EXPECT_NEAR(covered_in(20), 2 * kCell, kCell / 8.0);
  expect_it_to_finish();
}

TEST_F(OnTheMarch, ANewOwnerGetsTheUnitWithItsOrders) {
  table.act([&](Game& game) { EXPECT_TRUE(game.set_owner(unit, 2)); });
  EXPECT_EQ(table.send({.kind = sim::OrderKind::Stop, .units = {unit}}),
            "unit 0 belongs to player 2");
  expect_it_to_finish();
  EXPECT_EQ(table.events.back().player, 2);
}

TEST_F(OnTheMarch, ATeleportedUnitFindsItsWayFromThere) {
  table.act([&](Game& game) {
    EXPECT_TRUE(game.edit({maps::EditKind::Block, {{20, 24}, {47, 25}}}));
    EXPECT_FALSE(game.teleport(unit, place(50, 1)));
    EXPECT_TRUE(game.teleport(unit, place(44.5, 29.5)));
  });
  EXPECT_EQ(table.at(unit), place(44.5, 29.5).at);
  expect_it_to_finish();
}

TEST_F(OnTheMarch, AFrozenUnitStandsInACrowdAndThenGoesOn) {
  table.act([&](Game& game) {
    game.freeze(unit, 60);
    for (int i = 0; i < 9; ++i)
      game.move(game.spawn(1, Table::kGiant, place(2, 8.5 + i % 3 * 2)).value(), place(20, 10.5));
  });
  EXPECT_EQ(covered_in(59), 0);
  EXPECT_TRUE(table.game().frozen(unit));
  EXPECT_GT(covered_in(10), 0);
  EXPECT_FALSE(table.game().frozen(unit));
  expect_it_to_finish();
}

TEST_F(OnTheMarch, APushIsEvenAndSlidesAlongAWall) {
  table.act([&](Game& game) {
    EXPECT_TRUE(game.teleport(unit, place(10.5, 10.5)));
    EXPECT_TRUE(game.edit({maps::EditKind::Block, {{0, 5}, {47, 5}}}));
    game.push(unit, {5 * kCell, -10 * kCell}, 10);
  });
  table.step(2);
  EXPECT_TRUE(within(table.at(unit), place(11.5, 8.5).at, kCell / 16));
  table.step(8);
  EXPECT_TRUE(within(table.at(unit), place(15.5, 6.4).at, kCell / 4));
  expect_it_to_finish();
}

TEST_F(OnTheMarch, CargoGoesWithItsCarrierAndThenOnWithItsOrders) {
  const UnitId bird = table.spawn(1, Table::kBird, place(10.5, 28.5));
  table.act([&](Game& game) {
    EXPECT_TRUE(game.stow(unit, bird));
    EXPECT_EQ(game.stow(bird, unit).error(), "cargo cannot hold cargo");
    EXPECT_EQ(game.teleport(unit, {}).error(), "the unit is stowed");
    game.move(bird, place(30.5, 28.5));
  });
  table.walk(bird);
  EXPECT_EQ(table.at(unit), table.at(bird));
  EXPECT_EQ(table.game().carrier_of(unit), bird);
  EXPECT_THAT(table.game().cargo_of(bird), ElementsAre(unit));
  std::vector<UnitId> near;
  table.game().units_near(table.at(bird), 4 * kCell, game::kAllTeams, near);
  EXPECT_THAT(near, ElementsAre(bird));

  table.act([&](Game& game) { EXPECT_TRUE(game.let_out(unit, place(31.5, 28.5))); });
  EXPECT_THAT(table.game().cargo_of(bird), IsEmpty());
  expect_it_to_finish();
}

TEST_F(OnTheMarch, CargoComesOutOfWhatIsRemoved) {
  const UnitId house = table.spawn(1, Table::kHouse, place(20, 26));
  table.act([&](Game& game) { EXPECT_TRUE(game.stow(unit, house)); });
  table.step(20);
  table.act([&](Game& game) { game.remove(house); });
  EXPECT_EQ(table.game().carrier_of(unit), kNoUnit);
  EXPECT_EQ(table.at(unit), place(20, 26).at);
  expect_it_to_finish();
}

TEST_F(OnTheMarch, AUnitFacesItsWayUnlessItIsTurned) {
  EXPECT_TRUE(within(table.game().facing_of(unit), {kCell, 0}, kCell / 16));
  table.walk(unit);
  table.step(10);
  EXPECT_TRUE(within(table.game().facing_of(unit), {0, kCell}, kCell / 8));
  table.act([&](Game& game) { game.face(unit, {-3, 0}); });
  table.step(10);
  EXPECT_TRUE(within(table.game().facing_of(unit), {-kCell, 0}, kCell / 32));
  EXPECT_EQ(table.view().frame().status[kFacingStatus][unit], 1 + 128);
}

std::string error_of(const std::function<void()>& call) {
  try {
    call();
  } catch (const std::invalid_argument& error) {
    return error.what();
  }
  return "no error";
}

TEST(Mistakes, NameTheCallAndTheValue) {
  Table table(8, 8, true);
  const UnitId unit = table.spawn(1, Table::kSoldier, place(4, 4));
  table.act([&](Game& game) {
    const std::vector<std::pair<std::function<void()>, std::string>> cases = {
        {[&] { (void)game.place_of(kNoUnit); }, "place_of: there is no unit 4294967295"},
        {[&] { (void)game.owner_of(7); }, "owner_of: there is no unit 7"},
        {[&] { (void)game.field(unit, 3); }, "field: there is no unit field 3"},
        {[&] { game.set_field(unit, -1, 0); }, "set_field: there is no unit field -1"},
        {[&] { (void)game.player_field(1, 1); }, "player_field: there is no player field 1"},
        {[&] { game.set_player_field(3, 0, 0); }, "set_player_field: there is no player 3"},
        {[&] { (void)game.random(0, 2); }, "random: there is no player 0"},
        {[&] { (void)game.footprint(9, {}); }, "footprint: there is no type 9"},
        {[&] { (void)game.sees(99, unit); }, "sees: there is no team 99"},
        {[&] { game.set_allied(1, 5, true); }, "set_allied: there is no team 5"},
        {[&] { (void)game.side(0); }, "side: there is no side 0"},
        {[&] { (void)game.choice(1, 0); }, "choice: there is no choice 0"},
        {[&] { game.freeze(kNoUnit); }, "freeze: there is no unit 4294967295"},
        {[&] { game.show({.kind = 1025}); }, "show: there is no effect of kind 1025"},
        {[&] { (void)game.nearest_reachable(1, 9, {}, {}); },
         "nearest_reachable: there is no type 9"}};
    for (const auto& [call, error] : cases) EXPECT_EQ(error_of(call), error);
  });
}

TEST(Ids, ADeadOneNeverComesAlive) {
  Table table(8, 8, false);
  table.act([&](Game& game) {
    std::set<UnitId> had;
    // A freed slot may wait its turn, so this goes round many times over.
    for (int i = 0; i < 40'000; ++i) {
      const UnitId unit = game.spawn(1, Table::kSoldier, place(4, 4)).value();
      ASSERT_TRUE(had.insert(unit).second) << "after " << i;
      game.remove(unit);
    }
    EXPECT_GT(std::ranges::count(had, 0U, game::slot_of), 4000);
  });
}

}  // namespace
}  // namespace tickmarch::server
