// What a mode can do to what teams see: cloaks, reveals, cargo, diplomacy and effects.
#include <gmock/gmock.h>

#include "tickmarch/maps/random.h"
#include "tickmarch/tests/server/game/table.h"

namespace tickmarch::server {
namespace {

using game::Game;
using game::UnitId;
using testing::IsEmpty;
using testing::SizeIs;

constexpr int kTicksToLookRound = 4;

TEST(Cloak, HidesAUnitExceptWhereItIsDetected) {
  Table table(64, 16, true);
  const UnitId watcher = table.spawn(1, Table::kSoldier, place(10.5, 8.5));
  const UnitId spy = table.spawn(2, Table::kSoldier, place(16.5, 8.5));
  const auto is_seen_after = [&](const std::function<void(Game&)>& change) {
    table.act(change);
    table.step(kTicksToLookRound);
    EXPECT_EQ(table.game().sees(1, spy), table.ids_of(2).size() == 1);
    EXPECT_TRUE(table.game().sees(2, spy));
    return table.game().sees(1, spy);
  };
  EXPECT_FALSE(is_seen_after([&](Game& game) { EXPECT_TRUE(game.set_cloaked(spy, true)); }));
  EXPECT_FALSE(is_seen_after([&](Game& game) { game.set_detection(watcher, 4 * kCell); }));
  EXPECT_TRUE(is_seen_after([&](Game& game) { game.set_detection(watcher, 7 * kCell); }));
  EXPECT_FALSE(is_seen_after([&](Game& game) { game.set_sight(watcher, 3 * kCell); }));
  EXPECT_FALSE(is_seen_after([&](Game& game) { (void)game.reveal(1, table.at(spy), kCell, 99); }));
  EXPECT_TRUE(
      is_seen_after([&](Game& game) { (void)game.reveal(1, table.at(spy), kCell, 10, true); }));
  EXPECT_FALSE(is_seen_after([&](Game& /*game*/) {}) && is_seen_after([&](Game& /*game*/) {}));
  EXPECT_TRUE(is_seen_after([&](Game& game) { EXPECT_TRUE(game.set_cloaked(spy, false)); }));
}

// Team 1's crowds mill about. Team 2's cloaked units, which `spy_seed` decides, walk through them,
// hold their ground, change, ride in a bird and show effects.
std::vector<std::string> play_among_spies(std::uint64_t seed, std::uint64_t spy_seed) {
  Table table(48, 32, true);
  Random open(seed), secret(spy_seed);
  const auto spot = [](Random& random) {
    return place(4 + random.below(40), 4 + random.below(24));
  };
  std::vector<UnitId> spies;
  const auto stir_the_spies = [&](Game& game, UnitId bird) {
    if (secret.below(3) == 0) {
      spies.push_back(game.spawn(2, Table::kSoldier, spot(secret)).value());
      EXPECT_TRUE(game.set_cloaked(spies.back(), true));
    }
    std::erase_if(spies, [&](UnitId unit) { return !game.alive(unit); });
    if (spies.empty()) return;
    const UnitId spy = spies[secret.below(static_cast<int>(spies.size()))];
    const int deed = secret.below(12);
    if (deed < 4) game.move(spy, spot(secret));
    if (deed == 4) game.hold(spy);
    if (deed == 5) game.freeze(spy, 30);
    if (deed == 6) game.push(spy, spot(secret).at - table.at(spy), 20);
    if (deed == 7) (void)game.set_type(spy, Table::kGiant);
    if (deed == 8) game.show({.kind = Table::kSpark, .source = spy, .target = bird});
    if (deed == 9 && !game.let_out(spy, spot(secret))) (void)game.stow(spy, bird);
    if (deed == 10) (void)game.teleport(spy, spot(secret));
    if (deed == 11) game.remove(spy);
  };
  const UnitId bird = table.spawn(2, Table::kBird, spot(open));
  for (int tick = 0; tick < 400; ++tick) {
    table.act([&](Game& game) {
      stir_the_spies(game, bird);
      if (tick < 80) (void)game.spawn(1, Table::kSoldier, spot(open));
      // Not to where a spy is sent, since friends with one goal march as a group.
      if (tick % 60 == 0) game.move(bird, {spot(open).at + Vec2{kCell / 2, 0}});
    });
    if (tick % 50 != 49) continue;
    const std::vector<UnitId> army = table.ids_of(1);
    const auto half = army.begin() + std::ssize(army) / 2;
    table.send({.units = {army.begin(), half}, .to = spot(open)});
    table.send({.units = {half, army.end()}, .to = spot(open)});
    for (int i = 0; i < 20; ++i)
      table.send({.kind = Table::kAim, .units = {static_cast<UnitId>(open.below(200))}});
  }
  return table.told;
}

TEST(Cloak, MatchesThatDifferOnlyInCloakedUnitsTellATeamTheSame) {
  // In the last, two units start on one spot as a spy goes by.
  for (const std::uint64_t seed : {0, 1, 2, 3, 4, 11}) {
    const std::vector<std::string> one = play_among_spies(seed, 100),
                                   other = play_among_spies(seed, 200 + seed);
    for (std::size_t i = 0; i < one.size(); ++i)
      ASSERT_EQ(one[i], other[i]) << "seed " << seed << ", line " << i;
  }
  EXPECT_FALSE(play_among_spies(0, 100) == play_among_spies(1, 100));
}

TEST(Sight, ARevealShowsADiscOverAnyGroundForItsTime) {
  Table table(64, 32, true);
  table.scenario.setup.map.terrain.fill({{40, 0}, {63, 31}}, maps::kHill);
  const UnitId inside = table.spawn(2, Table::kSoldier, place(54.5, 16.5));
  const UnitId outside = table.spawn(2, Table::kSoldier, place(54.5, 20.5));
  table.act([](Game& game) { EXPECT_TRUE(game.reveal(1, place(50.5, 16.5).at, 5 * kCell, 20)); });
  ASSERT_THAT(table.view().effects(), SizeIs(1));
  EXPECT_EQ(table.view().effects()[0].kind, game::kRevealEffect);
  table.step(kTicksToLookRound);
  EXPECT_TRUE(table.game().sees(1, inside));
  EXPECT_FALSE(table.game().sees(1, outside));
  table.step(15);
  EXPECT_TRUE(table.game().sees(1, inside));
  table.step(1 + kTicksToLookRound);
  EXPECT_THAT(table.ids_of(2), IsEmpty());

  table.act([](Game& game) {
    for (int i = 0; i < 256; ++i) EXPECT_TRUE(game.reveal(1, {}, kCell, game::kForever));
    EXPECT_EQ(game.reveal(1, {}, kCell, 1).error(), "a team has at most 256 reveals at once");
  });
}

TEST(Sight, CargoIsBlindAndKnownOnlyToItsTeam) {
  Table table(64, 16, true);
  const UnitId own = table.spawn(1, Table::kSoldier, place(10, 8));
  const UnitId enemy = table.spawn(2, Table::kSoldier, place(14, 8));
  const UnitId bird = table.spawn(2, Table::kBird, place(14, 10));
  table.act([&](Game& game) { EXPECT_TRUE(game.stow(enemy, bird)); });
  EXPECT_THAT(table.ids_of(2), SizeIs(1));
  table.act([&](Game& game) { EXPECT_TRUE(game.stow(own, bird)); });
  table.step(kTicksToLookRound);
  EXPECT_THAT(table.ids_of(1), SizeIs(1));
  EXPECT_THAT(table.ids_of(2), IsEmpty());
}

TEST(Sight, ACapturedCarriersCargoDoesNotShowWhereItGoes) {
  Table table(64, 16, true);
  const UnitId own = table.spawn(1, Table::kSoldier, place(10, 8));
  const UnitId bird = table.spawn(1, Table::kBird, place(14, 10));
  table.act([&](Game& game) { EXPECT_TRUE(game.stow(own, bird) && game.set_owner(bird, 2)); });
  table.step(kTicksToLookRound);
  EXPECT_EQ(table.game().owner_of(own), 2);
  EXPECT_FALSE(table.game().sees(1, own));
  EXPECT_TRUE(table.game().sees(2, own));
}

TEST(Sight, AnEffectReachesThoseWhoSeeBothEnds) {
  Table table(64, 16, true);
  const UnitId own = table.spawn(1, Table::kSoldier, place(4, 8));
  const UnitId near = table.spawn(2, Table::kSoldier, place(10, 8));
  const UnitId far = table.spawn(2, Table::kSoldier, place(60, 8));
  table.step(kTicksToLookRound);
  const auto shown = [&](const game::Effect& effect) {
    table.act([&](Game& game) { game.show(effect); });
    return std::vector(table.view().effects().begin(), table.view().effects().end());
  };
  EXPECT_THAT(shown({.source = far, .target = own}), IsEmpty());
  EXPECT_THAT(shown({.source = own, .to = place(40, 8)}), IsEmpty());
  EXPECT_THAT(shown({.source = near, .audience = 1 << 2}), IsEmpty());
  const game::Effect seen = shown({.source = near, .target = own, .values = {1, 2, 3, 4}}).at(0);
  EXPECT_EQ(seen.source, table.ids_of(2).at(0));
  EXPECT_EQ(seen.to, place(4, 8));
  EXPECT_EQ(seen.values[3], 4);
  const game::Effect through = shown({.source = far, .through_fog = true}).at(0);
  EXPECT_EQ(through.source, game::kNoUnit);
  EXPECT_EQ(through.from, place(60, 8));

  table.act([&](Game& game) {
    for (int i = 0; i < 5000; ++i) game.show({.source = own});
  });
  EXPECT_THAT(table.view().effects(), SizeIs(4096));
}

TEST(Diplomacy, SightIsSharedOneWayAndTakenBack) {
  Table table(96, 16, true, {1, 2, 3});
  const UnitId own = table.spawn(1, Table::kSoldier, place(4, 8));
  table.spawn(2, Table::kSoldier, place(80, 8));
  table.spawn(3, Table::kSoldier, place(85, 8));
  table.act([](Game& game) { game.share_sight(2, 1, true); });
  table.step(kTicksToLookRound);
  EXPECT_THAT(table.ids_of(2), SizeIs(1));
  EXPECT_THAT(table.ids_of(3), SizeIs(1));
  EXPECT_FALSE(table.game().sees(2, own));
  table.act([](Game& game) { game.share_sight(2, 1, false); });
  table.step(kTicksToLookRound);
  EXPECT_THAT(table.ids_of(2), IsEmpty());
  EXPECT_THAT(table.ids_of(3), IsEmpty());
}

TEST(Diplomacy, SharedControlGivesOrdersAndSecrets) {
  Table table(32, 16, true);
  table.spawn(1, Table::kSoldier, place(4, 8));
  const UnitId lent = table.spawn(2, Table::kSoldier, place(8, 8));
  table.act([&](Game& game) { game.set_field(lent, Table::kPlan, 7); });
  table.step(kTicksToLookRound);
  const UnitId id = table.ids_of(2).at(0);
  const auto plan = [&] { return table.view().frame().fields[Table::kPlan][id]; };
  const sim::Order order{.units = {table.ids_of(1).at(0), id}, .to = place(12, 8)};
  EXPECT_NE(table.send(order), "");
  EXPECT_EQ(plan(), 0);

  table.act([](Game& game) { game.share_control(2, 1, true); });
  EXPECT_EQ(plan(), 7);
  EXPECT_EQ(table.send(order), "");
  table.step();
  EXPECT_EQ(table.last_order.player, 2);
  EXPECT_TRUE(table.game().busy(lent));

  table.act([](Game& game) { game.share_control(2, 1, false); });
  EXPECT_NE(table.send(order), "");
  EXPECT_EQ(plan(), 0);
}

TEST(Diplomacy, AlliesWinTogether) {
  Table table(16, 16, true, {1, 2, 3});
  table.act([](Game& game) { game.set_allied(1, 3, true); });
  EXPECT_EQ(table.game().enemies_of(3) & 0b1111, 0b0100);
  EXPECT_FALSE(table.simulation().outcome());
  table.act([](Game& game) { game.defeat(2); });
  EXPECT_THAT(table.simulation().outcome().value().winners, testing::ElementsAre(1, 3));
}

TEST(Sides, OwnUnitsButNeitherWinNorKeepAMatchGoing) {
  Table table(16, 16, true, {1, 1});
  table.scenario.mode.sides = {"wolves"};
  table.scenario.mode.co_op = true;
  const sim::PlayerId wolves = table.game().side(0);
  EXPECT_EQ(table.game().player_count(), 2);
  EXPECT_EQ(wolves, 3);
  EXPECT_EQ(table.game().team_of(wolves), 2);
  table.spawn(wolves, Table::kSoldier, place(8, 8));
  table.act([](Game& game) { game.defeat(1); });
  EXPECT_FALSE(table.simulation().outcome());
  table.act([](Game& game) { game.defeat(2); });
  EXPECT_EQ(table.simulation().outcome().value().reason, "defeat");
  EXPECT_THAT(table.simulation().outcome().value().winners, IsEmpty());
}

}  // namespace
}  // namespace tickmarch::server
