#include <gmock/gmock.h>

#include "tickmarch/maps/random.h"
#include "tickmarch/server/modes/modes.h"
#include "tickmarch/tests/server/game/table.h"

namespace tickmarch::server {
namespace {

using game::Game;
using game::UnitId;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(Game, ASlotsNextTenantHasAnotherIdAndNoneOfItsPast) {
  Table table(32, 32, false);
  const UnitId first = table.spawn(1, Table::kSoldier, place(4, 4));
  const UnitId follower = table.spawn(1, Table::kSoldier, place(4, 8));
  table.send({.kind = sim::OrderKind::Follow, .units = {follower}, .target = first});
  table.act([&](Game& game) {
    game.set_field(first, Table::kHealth, 9);
    game.move(first, place(28, 4));
  });
  UnitId second = 0;
  table.act([&](Game& game) {
    game.remove(first);
    second = game.spawn(1, Table::kSoldier, place(20, 28)).value();
  });
  EXPECT_EQ(game::slot_of(second), game::slot_of(first));
  EXPECT_FALSE(table.game().alive(first));
  EXPECT_EQ(table.game().field(second, Table::kHealth), 0);
  table.step(10);
  EXPECT_EQ(table.game().place_of(second), place(20, 28));
  EXPECT_FALSE(table.game().busy(follower));

  EXPECT_EQ(table.send({.units = {first}}), "its units are gone");
  EXPECT_EQ(table.send({.units = {first, follower}}), "");
  EXPECT_THAT(table.input.orders.back().units, ElementsAre(follower));
  EXPECT_EQ(table.send({.units = {follower, 900}}), "unit 900 does not exist");
}

TEST(Game, AModeAsksAboutPathsWithoutChangingAnything) {
  Table table(32, 32, false);
  table.scenario.setup.map.terrain.fill({{10, 0}, {10, 27}}, maps::kCliff);
  const Game& game = table.game();
  const sim::StateHash before = table.simulation().hash();
  const Place from = place(8.5, 2.5);

  const std::array targets{place(12.5, 2.5), place(10.5, 2.5), place(2.5, 20.5)};
  EXPECT_EQ(game.nearest_target(1, Table::kSoldier, from, targets).value(), 2U);
  EXPECT_EQ(game.nearest_target(1, Table::kBird, from, targets).value(), 1U);
  EXPECT_EQ(game.nearest_target(1, Table::kSoldier, from, std::span(targets).subspan(1, 1)).value(),
            std::nullopt);
  EXPECT_NEAR(game.line_of_walk(1, Table::kSoldier, from, targets[0]).at.x, 9.6 * kCell,
              kCell / 16.0);
  EXPECT_THAT(game.within_cost(1, Table::kSoldier, from, kCell).value(),
              testing::UnorderedElementsAre(from, place(7.5, 2.5), place(9.5, 2.5), place(8.5, 1.5),
                                            place(8.5, 3.5)));
  EXPECT_EQ(
      game.flee(1, Table::kSoldier, from, place(8.5, 0.5).at, std::int64_t{6} * kCell).value(),
      place(8.5, 8.5));
  EXPECT_EQ(game.flee(1, Table::kHouse, from, {}, kCell).error(), "a structure cannot move");
  EXPECT_EQ(table.simulation().hash(), before);
}

TEST(Game, AStructureBlocksItsCellsUntilItFalls) {
  Table table(32, 4, false);
  const UnitId house = table.spawn(2, Table::kHouse, place(16.2, 1.9));
  const UnitId walker = table.spawn(1, Table::kSoldier, place(2, 2));
  EXPECT_EQ(table.game().place_of(house), place(16, 2));
  EXPECT_EQ(table.game().distance_to(place(10, 3).at, house), 4 * kCell);
  EXPECT_FALSE(table.game().has_room(Table::kHouse, place(19, 2).at));
  EXPECT_TRUE(table.game().has_room(Table::kHouse, place(20, 2).at));
  table.act([&](Game& game) {
    EXPECT_TRUE(game.edit({maps::EditKind::Clear, {{0, 0}, {31, 3}}}));
    game.move(walker, place(30, 2));
  });
  table.step(200);
  EXPECT_LT(table.game().place_of(walker).at.x, 14 * kCell);
  table.act([&](Game& game) {
    game.remove(house);
    game.move(walker, place(30, 2));
  });
  table.step(200);
  EXPECT_GT(table.game().place_of(walker).at.x, 29 * kCell);
}

TEST(Game, OnlyTheModeHearsOfItsOwnErrands) {
  Table table(16, 16, false);
  const UnitId ordered = table.spawn(1, Table::kSoldier, place(2, 2));
  const UnitId sent = table.spawn(1, Table::kSoldier, place(2, 9));
  table.send({.units = {ordered}, .to = place(5, 2)});
  table.act([&](Game& game) { game.move(sent, place(5, 9)); });
  std::vector<UnitId> told;
  for (int tick = 0; tick < 40; ++tick) {
    table.step();
    for (const game::Event& event : table.view().events()) told.push_back(event.unit);
  }
  EXPECT_THAT(told, ElementsAre(ordered));
  EXPECT_EQ(table.events.size(), 2);
}

TEST(Game, AlliesStepAside) {
  for (const sim::TeamId team : std::array<sim::TeamId, 2>{1, 2}) {
    Table table(32, 3, false, {1, team});
    const UnitId walker = table.spawn(1, Table::kSoldier, place(2, 1.5));
    for (int y = 0; y < 3; ++y) table.spawn(2, Table::kSoldier, place(10, y + 0.5));
    table.send({.units = {walker}, .to = place(30, 1)});
    table.step(240);
    EXPECT_EQ(table.game().place_of(walker).at.x > 20 * kCell, team == 1);
  }
}

TEST(Game, TheLastTeamPlayingWins) {
  Table table(8, 8, false, {1, 2, 2});
  table.act([](Game& game) {
    game.set_player_field(3, 0, 25);
    game.defeat(2);
  });
  EXPECT_FALSE(table.simulation().outcome());
  EXPECT_EQ(table.send({.kind = sim::OrderKind::Surrender}), "");
  table.step();
  EXPECT_EQ(
      table.simulation().result_json(),
      R"({"reason": "victory", "winners": [2, 3], "players": [{"player": 1, "team": 1, "gold": 0}, )"
      R"({"player": 2, "team": 2, "gold": 0}, {"player": 3, "team": 2, "gold": 25}]})");
  EXPECT_EQ(table.send({}), "the match is over");
}

TEST(Game, APlayerWhoSurrenderedDoesNotShareItsTeamsVictory) {
  for (const bool mode_names_winners : {false, true}) {
    Table table(8, 8, false, {1, 1, 1, 2});
    EXPECT_EQ(table.send({.kind = sim::OrderKind::Surrender}), "");
    table.step();
    table.act([&](Game& game) {
      game.defeat(1);
      game.defeat(2);
      mode_names_winners ? game.finish({"victory", {1, 2, 3}}) : game.defeat(4);
    });
    EXPECT_THAT(table.simulation().result_json(), HasSubstr(R"("victory", "winners": [2, 3])"));
  }
}

TEST(Game, ADrawAndATimeLimitHaveNoWinners) {
  Table drawn(8, 8, false), late(8, 8, false);
  drawn.act([](Game& game) {
    game.defeat(1);
    game.defeat(2);
  });
  late.scenario.ticks = 3;
  late.step(3);
  EXPECT_THAT(drawn.simulation().result_json(), HasSubstr(R"("draw", "winners": [])"));
  EXPECT_THAT(late.simulation().result_json(), HasSubstr(R"("time limit", "winners": [])"));
}

TEST(Game, AModesTimeLimitGivesWayToAVictoryOnTheSameTickButItsOtherEndsDoNot) {
  for (const auto& [reason, result] : {std::pair("time limit", R"("victory", "winners": [1])"),
                                       std::pair("draw", R"("draw", "winners": [])")}) {
    Table table(8, 8, false);
    table.act([ending = reason](Game& game) {
      game.finish({ending});
      game.defeat(2);
    });
    EXPECT_THAT(table.simulation().result_json(), HasSubstr(result));
  }
}

// Or check() could change the match through a copy.
static_assert(!std::is_copy_constructible_v<Game>);

TEST(Game, AFieldOfNoUnitOrOfNoSuchIndexThrows) {
  Table table(8, 8, false);
  const UnitId unit = table.spawn(1, Table::kSoldier, place(4, 4));
  EXPECT_THROW((void)table.game().field(game::kNoUnit, 0), std::invalid_argument);
  EXPECT_THROW(table.act([&](Game& game) { game.set_field(unit, 3, 1); }), std::invalid_argument);
}

TEST(Game, BadCommandsAndModesAreRefused) {
  Table table(8, 8, false);
  table.act([](Game& game) {
    EXPECT_EQ(game.spawn(3, 0, {}).error(), "there is no player 3");
    EXPECT_EQ(game.spawn(1, 9, {}).error(), "the unit has an unknown type");
    EXPECT_EQ(game.spawn(1, Table::kHouse, {}).error(), "the unit is outside the map");
    EXPECT_EQ(game.spawn(sim::kNeutral, 0, {}).error(),
              "the unit is neutral, which only a structure can be");
  });
  EXPECT_EQ(table.send({.kind = static_cast<sim::OrderKind>(1025)}),
            "there is no order of kind 1025");
  const auto make = [] { return std::make_unique<game::Mode>(); };
  ModeRegistry modes = built_in_modes();
  EXPECT_EQ(modes.add({.name = "sandbox", .make = make}).error(),
            "the mode 'sandbox': the name 'sandbox' is taken");
  EXPECT_THAT(modes.add({.name = "x", .make = make, .orders = {"=1"}}).error(),
              HasSubstr("the order '=1' must be"));
  EXPECT_THAT(modes.find("chess").error(), HasSubstr("no mode 'chess', only sandbox, skirmish"));
}

// Does all that a mode can, at random.
class Havoc : public game::Mode {
  void tick(Game& game) override {
    const auto below = [&](std::size_t bound) {
      return game.random(1, static_cast<std::uint32_t>(bound));
    };
    const auto spot = [&] {
      return Place{{static_cast<Coord>(below(48 * kCell)), static_cast<Coord>(below(48 * kCell))}};
    };
    const auto type = static_cast<std::uint8_t>(below(16) == 0 ? Table::kHouse : below(2));
    const auto player = static_cast<sim::PlayerId>(1 + below(3));
    if (const Result<UnitId> unit = game.spawn(player, type, spot())) born_.push_back(*unit);
    if (born_.empty()) return;
    const auto anyone = [&] { return born_[below(born_.size())]; };
    game.units_near(spot().at, 9 * kCell, game::Teams{1} << game.team_of(player), near_);
    std::erase_if(near_, [&](UnitId unit) { return game.owner_of(unit) != player; });
    (void)game.command({.player = player,
                        .kind = static_cast<sim::OrderKind>(below(6)),
                        .queued = below(3) == 0,
                        .units = near_,
                        .to = spot(),
                        .target = anyone()});
    if (!near_.empty() && below(2) == 0) game.remove(near_.front());
    if (const UnitId unit = anyone(); game.alive(unit))
      game.set_field(unit, 0, static_cast<std::int32_t>(near_.size()));
    const Cell corner = cell_of(spot().at);
    if (below(20) == 0)
      (void)game.edit(
          {static_cast<maps::EditKind>(below(2)), {corner, {corner.x + 2, corner.y + 3}}});
  }
  void keep(game::Keeper& keeper) override { keeper(born_); }

  std::vector<UnitId> born_, near_;
};

std::shared_ptr<const Scenario> havoc(std::uint64_t seed) {
  Scenario scenario = Table(48, 48, seed % 3 != 0, {1, 2, 1}).scenario;
  scenario.mode = {
      .name = "havoc", .make = [] { return std::make_unique<Havoc>(); }, .unit_fields = {{"mark"}}};
  scenario.seed = seed;
  scenario.setup.map.terrain.fill({{20, 8}, {24, 30}}, maps::kCliff);
  if (seed % 2 == 0) scenario.setup.path_budget = 1500;
  return std::make_shared<Scenario>(std::move(scenario));
}

TEST(Simulation, ALoadedCopyOnOtherThreadsCarriesOnAlike) {
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    const auto scenario = havoc(seed);
    Simulation simulation = Simulation::create(scenario).value(),
               copy = Simulation::create(scenario).value();
    Random random(seed);
    std::vector<UnitId> found;
    for (int tick = 0; tick < 600; ++tick) {
      if (random.below(40) == 0) copy = Simulation::load(scenario, copy.save(), {3, false}).value();
      // Asking changes nothing.
      copy.game().units_near({}, kCell, game::kAllTeams, found);
      (void)copy.game().path(2, Table::kSoldier, place(1, 1), place(40, 20));
      simulation.step({});
      copy.step({});
      ASSERT_EQ(copy.hash().parts, simulation.hash().parts) << "seed " << seed << ", tick " << tick;
    }
    EXPECT_GT(simulation.game().units().size(), 100);
    EXPECT_FALSE(Simulation::load(havoc(seed + 1), simulation.save()));
  }
}

TEST(Simulation, TheHashFollowsEachFieldAtOnceAndForgetsHowItGotThere) {
  std::array tables{Table(32, 32, false), Table(32, 32, false)};
  std::array<UnitId, 2> units{};
  for (Table& table : tables) {
    units = {table.spawn(1, Table::kSoldier, place(4, 4)),
             table.spawn(1, Table::kSoldier, place(8, 8))};
  }
  const auto agree_after = [&](UnitId unit, int field, int value) {
    tables[0].act([&](Game& game) { game.set_field(units[0], Table::kHealth, 5); });
    tables[1].act([&](Game& game) {
      for (const UnitId each : units) {
        for (const int index : {Table::kHealth, Table::kPlan}) game.set_field(each, index, 0);
      }
      game.set_field(unit, field, value);
    });
    return tables[0].simulation().hash() == tables[1].simulation().hash();
  };
  EXPECT_FALSE(agree_after(units[1], Table::kHealth, 5));
  EXPECT_FALSE(agree_after(units[0], Table::kPlan, 5));
  EXPECT_FALSE(agree_after(units[0], Table::kHealth, 6));
  EXPECT_TRUE(agree_after(units[0], Table::kHealth, 5));
}

TEST(Game, UnitsNearAgreesWithLookingAtEach) {
  Simulation simulation = Simulation::create(havoc(1)).value();
  const Game& game = simulation.game();
  Random random(1);
  std::vector<UnitId> found, expected;
  for (int tick = 0; tick < 500; ++tick) {
    simulation.step({});
    const Vec2 at{random.between(-kCell, 50 * kCell), random.below(48 * kCell)};
    const Coord radius = random.below(12 * kCell);
    expected.clear();
    for (const UnitId unit : game.units()) {
      if (game.owner_of(unit) != 2 && game.distance_to(at, unit) <= radius)
        expected.push_back(unit);
    }
    game.units_near(at, radius, game.enemies_of(2), found);
    std::ranges::sort(found, {}, game::slot_of);
    ASSERT_EQ(found, expected);
  }
}

}  // namespace
}  // namespace tickmarch::server
