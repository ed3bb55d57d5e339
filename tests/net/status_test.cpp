// The status of units and players, facing, and units that change their owner or type.
#include <gmock/gmock.h>

#include <cmath>
#include <numbers>

#include "rig.h"

namespace tickmarch::net {
namespace {

constexpr double kHalfTurn = std::numbers::pi;

Unit unit_at(const Client& client, Tick tick, std::size_t index = 0) {
  std::vector<Unit> units;
  client.units_at(tick, units);
  return units.at(index);
}

double facing_of(const Guest& guest) { return unit_at(*guest.client, guest.client->tick()).facing; }

TEST(Status, ZeroIsTheTypesAndEachColumnHasItsMeaning) {
  Rig rig;
  rig.game.add_units(2, rig.network);
  rig.game.type = {0, 0};
  const StatusRow row = {65, kCloakedBit | kStowedBit, 512, 1, 3072, 1, 0b110};
  for (std::size_t column = 0; column < row.size(); ++column)
    rig.game.status[column][1] = row[column];
  const Client& client = *rig.seated().client;
  EXPECT_EQ(client.unit_status(0), (UnitStatus{.speed = 4}));
  EXPECT_EQ(client.unit_status(1), (UnitStatus{true, false, true, 0.5, 0, 3, 0, 0b110}));
  EXPECT_NEAR(unit_at(client, client.tick(), 1).facing, kHalfTurn / 2, 1e-6);
  EXPECT_EQ(client.unit_status(2), std::nullopt);
  EXPECT_EQ(client.unit_status(1 << kSlotBits), std::nullopt);
}

TEST(Status, ComesRightThroughLossShortBudgetsAndReusedSlots) {
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    const int budget = seed % 2 == 0 ? 6000 : 500'000;
    Rig rig({.min_bytes_per_second = budget, .max_bytes_per_second = budget}, seed);
    Game& game = rig.game;
    game.add_units(300, rig.network);
    rig.on_tick = [&] {
      rig.flushes = !rig.network.chance(0.1);
      for (int change = 0; change < 60; ++change) {
        const int slot = rig.network.below(300), what = rig.network.below(6);
        if (what == 0) ++game.generation[slot];
        if (what == 1) game.player[slot] = static_cast<PlayerId>(rig.network.below(3));
        if (what == 2) ++game.health[slot];
        if (what > 2 || rig.network.chance(0.5))
          game.status[kOpenToColumn][slot] = rig.network.below(2) * rig.network.below(1000);
      }
    };
    const Conditions bad{.loss = 0.3, .jitter = 120ms};
    rig.seated({}, bad);
    rig.run_for(2s);
    rig.join({}, bad);
    rig.run_for(2s);
    rig.on_tick = {};
    rig.flushes = true;
    rig.run_for(10s);
    for (const Guest& guest : rig.players) {
      for (std::size_t slot = 0; slot < 300; ++slot) {
        const std::optional<UnitStatus> status = guest.client->unit_status(game.id(slot));
        ASSERT_EQ(status.has_value(), game.player[slot] != 0) << seed << " " << slot;
        if (!status) continue;
        ASSERT_EQ(status->open_to, game.status[kOpenToColumn][slot]) << seed << " " << slot;
      }
    }
  }
}

TEST(Status, ZerosOfANewUnitAndAnythingOfAHiddenOneCostNothing) {
  const auto bytes = [](bool with_status) {
    Rig rig;
    rig.game.add_units(10, rig.network);
    rig.game.player[3] = 0;
    rig.game.status[kFlagsColumn][4] = kFrozenBit;
    const Client& client = *rig.seated().client;
    if (!with_status) rig.game.status[kFlagsColumn][4] = 0;
    rig.run_for(1s);
    const std::uint64_t before = rig.host.counters().bytes_sent;
    rig.on_tick = [&] {
      ++rig.game.generation[4];
      rig.game.status[kFlagsColumn][4] = 0;
      if (with_status) ++rig.game.status[kSpeedColumn][3];
    };
    rig.run_for(1s);
    EXPECT_FALSE(client.unit_status(rig.game.id(4)).value().frozen);
    return rig.host.counters().bytes_sent - before;
  };
  EXPECT_EQ(bytes(true), bytes(false));
}

TEST(Status, ColumnsOfALaterReleaseAreSkipped) {
  BatchBuffer batch(kStatus);
  GolombContext gaps(3);
  RowCoder rows;
  for (const std::int32_t value : {7, -9}) {
    batch.bits().number(0, gaps);
    rows.write(batch.bits(), std::vector(RowCoder::kColumns, value));
    ASSERT_TRUE(batch.keep(1000));
  }
  std::vector<std::uint8_t> bytes;
  batch.finish(bytes);
  BatchReader reader(bytes, 0, 0);
  for (const std::int32_t value : {7, -9}) {
    const UnitRecord* record = reader.next();
    ASSERT_NE(record, nullptr);
    EXPECT_THAT(record->status, ::testing::Each(value));
  }
}

TEST(Facing, FollowsTheVelocityUnlessTheUnitIsTurned) {
  Rig rig;
  Game& game = rig.game;
  game.add_units(1, rig.network);
  const Guest& guest = rig.seated();
  game.step_y[0] = -200;
  rig.run_for(1s);
  EXPECT_NEAR(facing_of(guest), -kHalfTurn / 2, 0.01);

  // It still points that way once every keyframe that moved has left the history.
  game.halt();
  for (int jump = 0; jump < 10; ++jump) {
    rig.run_for(200ms);
    game.x[0] += 6 * kCellSize;
  }
  rig.run_for(200ms);
  EXPECT_NEAR(facing_of(guest), -kHalfTurn / 2, 0.01);

  const Tick before = game.tick;
  game.status[kFacingColumn][0] = 1 + 32;
  rig.run_for(200ms);
  EXPECT_NEAR(facing_of(guest), kHalfTurn / 4, 1e-6);
  EXPECT_NEAR(unit_at(*guest.client, before).facing, -kHalfTurn / 2, 0.01);

  // It sets out too slowly for a keyframe to come at once, and does not swing back meanwhile.
  game.status[kFacingColumn][0] = 0;
  game.step_x[0] = 20;
  rig.run_for(200ms);
  EXPECT_NEAR(facing_of(guest), kHalfTurn / 4, 1e-6);
  rig.run_for(1s);
  std::vector<Unit> drawn;
  guest.client->smooth_units_at(guest.client->render_tick(), drawn);
  EXPECT_NEAR(drawn.at(0).facing, 0, 0.01);

  // The slot's next unit inherits nothing.
  game.halt();
  game.status[kFacingColumn][0] = 100;
  rig.run_for(200ms);
  ++game.generation[0];
  game.status[kFacingColumn][0] = 0;
  rig.run_for(200ms);
  EXPECT_EQ(facing_of(guest), 0);
}

TEST(Drawing, AUnitWalksOnEvenlyThroughANewOwnerAndType) {
  Rig rig;
  Game& game = rig.game;
  game.add_units(1, rig.network);
  game.step_x[0] = 200;
  game.status[kFlagsColumn][0] = kCloakedBit;
  const Client& client = *rig.seated().client;
  rig.run_for(1s);
  const Tick before = game.tick;
  const float was_at = unit_at(client, before).x;
  game.player[0] = 2;
  game.type[0] ^= 1;
  rig.run_for(300ms);
  EXPECT_EQ(unit_at(client, before).x, was_at);
  EXPECT_TRUE(client.unit_status(0).value().cloaked);
  for (Tick tick = before; tick <= game.tick; ++tick) {
    const Unit unit = unit_at(client, tick);
    EXPECT_EQ(std::tie(unit.player, unit.type), std::tie(game.player[0], game.type[0]));
    EXPECT_NEAR(unit.velocity_x, 200 * 20 / 1024.0, 0.1) << tick;
  }
}

TEST(PlayerStatus, IsSentOnlyWhenItChanges) {
  Rig rig;
  const Guest& guest = rig.seated({}, {.loss = 0.2});
  Rig silent;
  silent.seated({}, {.loss = 0.2});
  rig.on_tick = [&] { rig.host.tell_status(1, rig.game.tick, 2, {}); };
  rig.run_for(1s);
  silent.run_for(1s);
  EXPECT_EQ(rig.host.counters().bytes_sent, silent.host.counters().bytes_sent);

  rig.on_tick = [&] { rig.host.tell_status(1, rig.game.tick, 2, {2, 4, 8}); };
  rig.run_for(2s);
  EXPECT_EQ(guest.client->player_status(2), (PlayerStatus{2, 4, 8}));
  for (const int other : {0, 1, 17}) {
    EXPECT_EQ(guest.client->player_status(static_cast<PlayerId>(other)), PlayerStatus());
  }
  rig.on_tick = {};
  rig.host.show(1, rig.view);
  rig.run_for(2s);
  EXPECT_EQ(guest.client->player_status(2), PlayerStatus());
}

}  // namespace
}  // namespace tickmarch::net
