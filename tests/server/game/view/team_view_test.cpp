#include <gmock/gmock.h>

#include "tickmarch/maps/random.h"
#include "tickmarch/tests/server/game/table.h"

namespace tickmarch::server {
namespace {

using game::Game;
using game::UnitId;
using testing::IsEmpty;
using testing::SizeIs;

sim::Order move_to(std::vector<game::UnitId> units, Place to) {
  return {.units = std::move(units), .to = to};
}

TEST(Fog, HighGroundHidesWhatIsOnAndBehindItFromBelow) {
  Table table(40, 40, true);
  table.scenario.setup.map.terrain.fill({{14, 0}, {15, 39}}, maps::kHill);
  const UnitId below = table.spawn(1, Table::kSoldier, place(10.5, 20.5));
  const UnitId on_top = table.spawn(2, Table::kSoldier, place(14.5, 20.5));
  const UnitId behind = table.spawn(2, Table::kSoldier, place(17.5, 20.5));
  const UnitId flying = table.spawn(2, Table::kBird, place(17.5, 22.5));
  const UnitId near = table.spawn(2, Table::kSoldier, place(10.5, 29.5));
  const UnitId far = table.spawn(2, Table::kSoldier, place(10.5, 10.5));
  table.step(4);
  EXPECT_FALSE(table.game().sees(1, on_top));
  EXPECT_FALSE(table.game().sees(1, behind));
  EXPECT_FALSE(table.game().sees(1, far));
  EXPECT_TRUE(table.game().sees(1, flying));
  EXPECT_TRUE(table.game().sees(1, near));
  EXPECT_TRUE(table.game().sees(2, below));
  EXPECT_THAT(table.ids_of(2), SizeIs(2));

  table.spawn(1, Table::kBird, place(10.5, 19.5));
  table.step(4);
  EXPECT_TRUE(table.game().sees(1, behind));
}

TEST(Fog, AlliesShareSight) {
  Table table(64, 16, true, {1, 2, 1});
  table.spawn(3, Table::kSoldier, place(50, 8));
  table.spawn(2, Table::kSoldier, place(55, 8));
  table.step(4);
  EXPECT_THAT(table.ids_of(2), SizeIs(1));
  EXPECT_EQ(table.send(move_to(table.ids_of(3), place(1, 1))), "unit 1 belongs to player 3");
}

TEST(Fog, AStructureIsRememberedAsLastSeenUntilItsSiteIsSeenAgain) {
  Table table(64, 16, true);
  const UnitId house = table.spawn(2, Table::kHouse, place(50, 8));
  table.spawn(1, Table::kSoldier, place(44, 8));
  table.act([&](Game& game) { game.set_field(house, Table::kHealth, 90); });
  table.step(4);
  const std::vector<game::UnitId> seen = table.ids_of(2);
  ASSERT_THAT(seen, SizeIs(1));

  table.send(move_to(table.ids_of(1), place(20, 8)));
  table.step(140);
  table.act([&](Game& game) { game.set_field(house, Table::kHealth, 5); });
  table.act([&](Game& game) { game.remove(house); });
  table.step(8);
  EXPECT_EQ(table.ids_of(2), seen);
  EXPECT_EQ(table.view().frame().fields[Table::kHealth][seen[0]], 90);

  EXPECT_EQ(table.send({.kind = Table::kAim, .target = seen[0]}), "");
  table.step();
  EXPECT_EQ(table.last_order.target, game::kNoUnit);
  EXPECT_EQ(table.last_order.to, place(50, 8));

  table.send(move_to(table.ids_of(1), place(44, 8)));
  table.step(140);
  EXPECT_THAT(table.ids_of(2), IsEmpty());
}

TEST(Fog, SecretFieldsAndUnseenTargetsStayHidden) {
  Table table(64, 16, true);
  const UnitId own = table.spawn(1, Table::kSoldier, place(4, 8));
  const UnitId enemy = table.spawn(2, Table::kSoldier, place(10, 8));
  const UnitId hidden = table.spawn(2, Table::kSoldier, place(60, 8));
  table.act([&](Game& game) {
    for (const UnitId unit : {own, enemy}) game.set_field(unit, Table::kPlan, 7);
    game.set_field(own, Table::kTarget, static_cast<std::int32_t>(enemy));
    game.set_field(enemy, Table::kTarget, static_cast<std::int32_t>(hidden));
  });
  const UnitFrame frame = table.view().frame();
  const game::UnitId mine = table.ids_of(1).at(0), theirs = table.ids_of(2).at(0);
  EXPECT_EQ(frame.fields[Table::kPlan][mine], 7);
  EXPECT_EQ(frame.fields[Table::kPlan][theirs], 0);
  EXPECT_EQ(frame.fields[Table::kTarget][mine], theirs);
  EXPECT_EQ(frame.fields[Table::kTarget][theirs], -1);
  EXPECT_EQ(table.send({.kind = sim::OrderKind::Follow, .units = {mine}, .target = theirs}),
            "under fog, a unit can only follow one of its own team");
}

// Both walk the same way until the wall comes into sight, and then one goes round it.
TEST(Fog, AnUnseenWallBendsNoRoute) {
  std::array tables{Table(96, 48, true), Table(96, 48, true)};
  for (Table& table : tables) {
    const UnitId scout = table.spawn(1, Table::kSoldier, place(4.5, 24.5));
    table.act([&](Game& game) {
      if (&table != &tables[1]) return;
      for (int y = 10; y < 40; y += 4) game.spawn(2, Table::kHouse, place(50, y)).value();
      EXPECT_TRUE(game.edit({maps::EditKind::Block, {{70, 4}, {71, 47}}}));
    });
    table.step(2);
    EXPECT_THAT(table.game().path(1, Table::kSoldier, place(4, 24), place(90, 24)).value(),
                SizeIs(2));
    table.send(move_to(table.ids_of(1), place(90.5, 24.5)));
    while (table.game().place_of(scout).at.x < 38 * kCell) table.step();
  }
  EXPECT_EQ(tables[0].told, tables[1].told);
  tables[1].step(900);
  ASSERT_THAT(tables[1].events, SizeIs(1));
  EXPECT_EQ(tables[1].events[0].kind, game::EventKind::Arrived);
  EXPECT_EQ(tables[1].game().place_of(tables[1].events[0].unit).at.x / kCell, 90);
  EXPECT_NE(tables[1].view().terrain().at({70, 5}), maps::kPlain);
  EXPECT_EQ(tables[1].view().terrain().at({70, 47}), maps::kPlain);
}

TEST(Fog, AUnitDoesNotMakeRoomForAnEnemyThatItCannotSee) {
  std::array tables{Table(64, 16, true), Table(64, 16, true)};
  for (Table& table : tables) {
    table.scenario.setup.unit_types[Table::kSoldier].sight = 3 * kCell;
    table.spawn(1, Table::kSoldier, place(4.5, 8.5));
    const UnitId enemy = table.spawn(2, Table::kSoldier, place(60.5, 8.5));
    table.send(move_to(table.ids_of(1), place(60.5, 8.5)));
    table.act([&](Game& game) {
      if (&table == &tables[1]) game.move(enemy, place(4.5, 8.5));
    });
    table.step(128);
  }
  EXPECT_EQ(tables[0].told, tables[1].told);
  tables[1].step(10);
  EXPECT_THAT(tables[1].ids_of(2), SizeIs(1));
}

// Team 1's crowds mill about in the west, and meet some enemies. The east is out of their sight.
std::vector<std::string> play_in_the_west(std::uint64_t west_seed, std::uint64_t east_seed) {
  Table table(160, 64, true, {1, 2, 3});
  Random west(west_seed), east(east_seed);
  const auto spot = [](Random& random, int left) {
    return place(left + random.below(50), 4 + random.below(56));
  };
  std::vector<UnitId> unseen;
  const auto stir_the_east = [&](Game& game) {
    const Result<UnitId> unit =
        game.spawn(2, static_cast<std::uint8_t>(east.below(3)), spot(east, 100));
    if (unit) unseen.push_back(*unit);
    if (unseen.empty()) return;
    const UnitId some = unseen[east.below(static_cast<int>(unseen.size()))];
    game.move(some, spot(east, 100));
    game.notify(game::own_notice(0), some);
    if (east.below(3) == 0) game.remove(some);
    const Cell corner = cell_of(spot(east, 100).at);
    if (east.below(9) == 0)
      (void)game.edit({static_cast<maps::EditKind>(east.below(2)), {corner, corner}});
  };
  for (int tick = 0; tick < 500; ++tick) {
    table.act([&](Game& game) {
      for (int i = east.below(3); i > 0; --i) stir_the_east(game);
      if (tick < 150) (void)game.spawn(1, Table::kSoldier, spot(west, 4));
      if (tick % 80 == 0) (void)game.spawn(2, Table::kHouse, spot(west, 4));
      if (tick % 20 == 0)
        game.move(game.spawn(3, Table::kSoldier, spot(west, 4)).value(), spot(west, 4));
    });
    if (tick % 50 != 49) continue;
    const std::vector<game::UnitId> army = table.ids_of(1);
    const auto half = army.begin() + std::ssize(army) / 2;
    table.send(move_to({army.begin(), half}, spot(west, 4)));
    table.send(move_to({half, army.end()}, spot(west, 4)));
    // Guessing ids must tell nothing either.
    for (int i = 0; i < 20; ++i) {
      const auto guess = static_cast<game::UnitId>(west.below(600));
      table.send({.kind = sim::OrderKind::Stop, .queued = true, .units = {guess}});
      table.send(
          {.kind = sim::OrderKind::Follow, .queued = true, .units = {army[0]}, .target = guess});
    }
  }
  return table.told;
}

TEST(Fog, MatchesThatDifferOnlyOutOfSightTellATeamTheSame) {
  // In the last three, a unit guesses its way while its graph is still being improved.
  for (const std::uint64_t seed : {0, 1, 2, 3, 4, 41, 43, 60}) {
    const std::vector<std::string> one = play_in_the_west(seed, 100),
                                   other = play_in_the_west(seed, 200 + seed);
    for (std::size_t i = 0; i < one.size(); ++i)
      ASSERT_EQ(one[i], other[i]) << "seed " << seed << ", line " << i;
  }
  EXPECT_FALSE(play_in_the_west(0, 100) == play_in_the_west(1, 100));
}

// A view copies only what has changed.
TEST(TeamView, HasTheCurrentStateOfAllThatItsTeamSees) {
  Table table(64, 64, true);
  Random random(2);
  const auto spot = [&] { return place(4 + random.below(56), 4 + random.below(56)); };
  int enemies_checked = 0;
  for (int tick = 0; tick < 600; ++tick) {
    table.act([&](game::Game& game) {
      (void)game.spawn(random.below(6) == 0 ? 1 : 2, static_cast<std::uint8_t>(random.below(3)),
                       spot());
      const auto any = [&] {
        return game.units()[random.below(static_cast<int>(game.units().size()))];
      };
      game.move(any(), spot());
      game.set_field(any(), random.below(2) == 0 ? Table::kHealth : Table::kPlan, tick);
      game.set_field(any(), Table::kTarget, static_cast<std::int32_t>(any()));
      if (game.units().size() > 40) game.remove(any());
    });
    const game::Game& game = table.game();
    const UnitFrame frame = table.view().frame();
    std::ptrdiff_t in_sight = 0;
    for (std::uint32_t slot = 0; slot < frame.player.size(); ++slot) {
      const auto real = table.view().slot_behind(id_of(slot, frame.generation[slot]));
      if (!real) continue;
      const game::UnitId unit = table.simulation().units().id(*real);
      const bool own = game.owner_of(unit) == 1;
      ++in_sight;
      enemies_checked += own ? 0 : 1;
      ASSERT_EQ((Vec2{frame.x[slot], frame.y[slot]}), game.place_of(unit).at);
      ASSERT_EQ(frame.fields[Table::kHealth][slot], game.field(unit, Table::kHealth));
      ASSERT_EQ(frame.fields[Table::kPlan][slot], own ? game.field(unit, Table::kPlan) : 0);
      const game::UnitId target = game.field(unit, Table::kTarget);
      ASSERT_EQ(table.view().slot_behind(frame.fields[Table::kTarget][slot]),
                game.sees(1, target) ? std::optional(game::slot_of(target)) : std::nullopt);
    }
    ASSERT_EQ(in_sight, std::ranges::count_if(
                            game.units(), [&](game::UnitId unit) { return game.sees(1, unit); }));
  }
  EXPECT_GT(enemies_checked, 1000);
}

}  // namespace
}  // namespace tickmarch::server
