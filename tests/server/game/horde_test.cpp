// Hordes as a mode sees them.
#include <gtest/gtest.h>

#include "tickmarch/tests/server/game/table.h"

namespace tickmarch::server {
namespace {

void hunt_enemies(Table& table, game::UnitId unit) {
  table.act([&](game::Game& game) {
    ASSERT_TRUE(game.join_horde(1, 3, {&unit, 1}));
    ASSERT_TRUE(game.hunt(1, 3, game.enemies_of(1)));
  });
}

TEST(ModeHorde, ChasesAListedUnitAndNotTheNextInItsSlot) {
  Table table(64, 32, false);
  const game::UnitId hunter = table.spawn(1, Table::kSoldier, place(5, 5));
  const game::UnitId house = table.spawn(1, Table::kHouse, place(20, 25));
  table.spawn(2, Table::kSoldier, place(5, 10));
  const game::UnitId prey = table.spawn(2, Table::kSoldier, place(30, 5));
  table.act([&](game::Game& game) {
    ASSERT_TRUE(game.join_horde(1, 0, std::array{hunter, house}));
    ASSERT_TRUE(game.hunt(1, 0, 0, {&prey, 1}));
  });
  EXPECT_EQ(table.game().horde_of(hunter), 0);
  EXPECT_EQ(table.game().horde_of(house), std::nullopt);
  table.step(160);
  EXPECT_LT(table.game().distance_to(table.game().place_of(hunter).at, prey), kCell);
  EXPECT_FALSE(table.game().busy(hunter));
  EXPECT_TRUE(table.events.empty());

  table.act([&](game::Game& game) {
    game.remove(prey);
    // Enough to use the slot again.
    for (int i = 0; i < 200; ++i) ASSERT_TRUE(game.spawn(2, Table::kBird, place(60, 28)));
    EXPECT_EQ(game.hunt(1, 0, 0, {&prey, 1}).error(),
              "unit " + std::to_string(prey) + " does not exist");
    EXPECT_EQ(game.join_horde(1, -1, {}).error(), "a horde's number must be from 0 to 15");
    EXPECT_EQ(game.join_horde(3, 0, {}).error(), "there is no player 3");
  });
  const Place before = table.game().place_of(hunter);
  table.step(60);
  EXPECT_EQ(table.game().place_of(hunter), before);
}

TEST(ModeHorde, SteeringAUnitTakesItOut) {
  Table table(64, 32, false);
  const game::UnitId hunter = table.spawn(1, Table::kSoldier, place(5, 5));
  table.spawn(2, Table::kSoldier, place(60, 5));
  hunt_enemies(table, hunter);
  table.step(20);
  EXPECT_TRUE(table.game().busy(hunter));
  EXPECT_EQ(table.game().order_count(hunter), 0);
  table.act([&](game::Game& game) { game.stop(hunter); });
  table.step(100);
  EXPECT_EQ(table.game().horde_of(hunter), std::nullopt);
  EXPECT_LT(table.game().place_of(hunter).at.x, 11 * kCell);
}

// A bird of its own team sees the far enemy. The near one and the wall may be there, unseen.
std::vector<Place> track_under_fog(bool with_secrets) {
  Table table(96, 64, true);
  const game::UnitId hunter = table.spawn(1, Table::kSoldier, place(5, 30));
  table.spawn(1, Table::kBird, place(85, 30));
  table.spawn(2, Table::kSoldier, place(88, 30));
  if (with_secrets) table.spawn(2, Table::kSoldier, place(5, 45));
  table.act([&](game::Game& game) {
    if (with_secrets) (void)game.edit({maps::EditKind::Block, {{50, 10}, {50, 40}}});
  });
  while (table.game().tick() < 12) table.step();
  hunt_enemies(table, hunter);
  std::vector<Place> track(600);
  for (Place& here : track) {
    table.step();
    here = table.game().place_of(hunter);
  }
  return track;
}

TEST(ModeHorde, UnderFogFollowsOnlyTargetsAndWallsThatItsTeamSees) {
  const std::vector<Place> plain = track_under_fog(false), secret = track_under_fog(true);
  const auto parting = std::ranges::mismatch(plain, secret).in1;
  ASSERT_NE(parting, plain.end());
  EXPECT_GT(parting->at.x, 40 * kCell);
  EXPECT_TRUE(within(secret.back().at, place(88, 30).at, 2 * kCell));
}

}  // namespace
}  // namespace tickmarch::server
