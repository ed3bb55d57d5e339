// Rectangles, gates and painted ground.
#include <gmock/gmock.h>

#include "tickmarch/tests/server/game/table.h"

namespace tickmarch::server {
namespace {

using game::Game;
using game::UnitId;
using maps::EditKind;

TEST(Ground, ARectangleBlocksItsOwnCells) {
  Table table(16, 16, false);
  const UnitId gate = table.spawn(1, Table::kGate, place(8.5, 8));
  const Game& game = table.game();
  EXPECT_EQ(game.footprint(Table::kGate, place(8.5, 8).at), (CellRect{{8, 6}, {8, 9}}));
  const auto is_built_on = [](maps::Ground ground) { return (ground & maps::kBuiltOn) != 0; };
  EXPECT_EQ(std::ranges::count_if(game.terrain().cells(), is_built_on), 4);
  EXPECT_EQ(game.distance_to(place(12, 7).at, gate), 3 * kCell);
  EXPECT_EQ(game.distance_to(place(8.5, 13).at, gate), 3 * kCell);
  EXPECT_TRUE(game.has_room(Table::kGate, place(9.5, 8).at));
  EXPECT_FALSE(game.has_room(Table::kGate, place(8.5, 11).at));
}

TEST(Ground, VacatingLeavesWhatWasUnderTheBlock) {
  Table table(16, 16, false);
  table.scenario.setup.map.terrain.fill({{4, 4}, {5, 5}}, maps::kWater);
  const auto after = [&](maps::Edit edit) {
    table.act([&](Game& game) { EXPECT_TRUE(game.edit(edit)); });
    return table.game().terrain().at({4, 4});
  };
  const CellRect cells{{3, 3}, {4, 4}};
  EXPECT_EQ(after({EditKind::Block, cells}), maps::kWater | maps::kBuiltOn);
  EXPECT_EQ(after({EditKind::Vacate, cells}), maps::kWater);
  EXPECT_EQ(after({EditKind::Block, cells}), maps::kWater | maps::kBuiltOn);
  EXPECT_EQ(after({EditKind::Paint, cells, maps::kHill}), maps::kHill | maps::kBuiltOn);
  EXPECT_EQ(after({EditKind::Vacate, cells}), maps::kHill);
  EXPECT_EQ(table.game().map_terrain().at({4, 4}), maps::kWater);
  table.act([&](Game& game) { EXPECT_FALSE(game.edit({EditKind::Paint, cells, 'x'})); });
}

struct Graphs {
  sim::Graph graph;
  bool fog;
};

// A river runs down the map, with a gap in the middle and a ford at the far south.
struct River : testing::TestWithParam<Graphs> {
  River() {
    sim::Setup& setup = table.scenario.setup;
    setup.map.terrain.fill({{20, 0}, {20, 7}}, maps::kWater);
    setup.map.terrain.fill({{20, 12}, {20, 43}}, maps::kWater);
    EXPECT_TRUE(prepare_setup(setup, {GetParam().graph}));
  }
  UnitId set_out(sim::PlayerId player) {
    const UnitId unit = table.spawn(player, Table::kSoldier, place(14.5, 10));
    table.step(8);
    table.act([&](Game& game) { game.move(unit, place(26.5, 10)); });
    return unit;
  }
  // The seconds that a soldier takes from one bank to the other: 3 by the gap, 18 by the ford.
  int crossing_time(sim::PlayerId player) {
    const UnitId unit = set_out(player);
    const int ticks = table.walk(unit);
    EXPECT_TRUE(within(table.at(unit), place(26.5, 10).at, kCell));
    table.act([&](Game& game) { game.remove(unit); });
    return ticks / 20;
  }
  void open_to(UnitId gate, game::Teams teams) {
    table.act([&](Game& game) { EXPECT_TRUE(game.open_gate(gate, teams)); });
  }

  Table table{40, 48, GetParam().fog};
};

TEST_P(River, AGateLetsThroughTheTeamsThatItIsOpenTo) {
  const UnitId gate = table.spawn(1, Table::kGate, place(20.5, 10));
  EXPECT_GT(crossing_time(1), 15);
  open_to(gate, 1 << 1);
  EXPECT_EQ(table.game().open_to(gate), 1 << 1);
  EXPECT_LE(crossing_time(1), 3);
  EXPECT_GT(crossing_time(2), 15);
  open_to(gate, 1 << 2);
  EXPECT_GT(crossing_time(1), 15);
  EXPECT_LE(crossing_time(2), 3);
  table.act([&](Game& game) { game.remove(gate); });
  EXPECT_LE(crossing_time(1), 3);
}

TEST_P(River, AGateThatClosesTurnsBackThoseOnTheirWay) {
  const UnitId gate = table.spawn(1, Table::kGate, place(20.5, 10));
  open_to(gate, 1 << 1);
  const UnitId unit = set_out(1);
  table.step(15);
  open_to(gate, 0);
  EXPECT_GT(table.walk(unit), 14 * 20);
  EXPECT_TRUE(within(table.at(unit), place(26.5, 10).at, kCell));
}

TEST_P(River, NoPushTakesAnEnemyThroughAGate) {
  open_to(table.spawn(1, Table::kGate, place(20.5, 10)), 1 << 1);
  const UnitId own = table.spawn(1, Table::kSoldier, place(18.5, 9));
  const UnitId enemy = table.spawn(2, Table::kSoldier, place(18.5, 11));
  table.step(8);
  table.act([&](Game& game) {
    for (const UnitId unit : {own, enemy}) game.push(unit, {6 * kCell, 0}, 2);
  });
  table.step(10);
  EXPECT_GT(table.at(own).x, 24 * kCell);
  EXPECT_LT(table.at(enemy).x, 20 * kCell);
}

TEST_P(River, PaintedGroundChangesRoutes) {
  const auto paint = [&](maps::Ground ground) {
    table.act([&](Game& game) {
      EXPECT_TRUE(game.edit({EditKind::Paint, {{20, 8}, {20, 11}}, ground}));
    });
  };
  paint(maps::kWater);
  EXPECT_GT(crossing_time(1), 15);
  paint(maps::kPlain);
  EXPECT_LE(crossing_time(1), 3);
}

INSTANTIATE_TEST_SUITE_P(
    Ground, River,
    testing::Values(Graphs{sim::Graph::Grid, false}, Graphs{sim::Graph::Grid, true},
                    Graphs{sim::Graph::Navmesh, false}, Graphs{sim::Graph::Navmesh, true}),
    [](const auto& tested) {
      const bool is_grid = tested.param.graph == sim::Graph::Grid;
      return std::string(is_grid ? "Grid" : "Navmesh") + (tested.param.fog ? "UnderFog" : "");
    });

}  // namespace
}  // namespace tickmarch::server
