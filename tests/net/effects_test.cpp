#include <gmock/gmock.h>

#include <random>
#include <set>

#include "rig.h"
#include "tickmarch/net/replication/effect_batch.h"

namespace tickmarch::net {
namespace {

EffectRecord::End end_at(const Game& game, std::size_t slot) {
  return {game.id(slot), Point{game.x[slot], game.y[slot], game.height[slot]}};
}

std::vector<Effect> taken_by(Guest& guest) {
  std::vector<Effect> effects;
  guest.client->take_effects(effects);
  return effects;
}

// So many shots between random units. The first value numbers them within their tick.
void shoot(Rig& rig, int shots) {
  const auto anyone = [&] {
    return end_at(rig.game, rig.network.below(static_cast<int>(rig.game.x.size())));
  };
  for (int shot = 0; shot < shots; ++shot) {
    rig.game.effects.push_back({kFirstOwnKind, anyone(), anyone(), 5, {shot}});
  }
}

TEST(Effects, AnyComeBackTheSame) {
  std::mt19937 bits(1);
  const auto any = [&](int shift = 0) {
    const auto value = static_cast<std::int32_t>(bits());
    return value >> bits() % 32 >> shift << shift;
  };
  const auto end = [&] {
    EffectRecord::End made;
    if (bits() % 2 == 0) made.unit = static_cast<UnitId>(any());
    if (bits() % 2 == 0) made.place = Point{any(6), any(6), any(6)};
    return made;
  };
  std::vector<EffectRecord> effects, back;
  for (std::uint16_t kind = 0; kind < 60'000; kind += 30) {
    effects.push_back({kind, end(), end(), static_cast<Tick>(any()), {any(), any(), any(), any()}});
  }
  for (const std::vector<std::uint8_t>& batch : encode_effects(effects, {})) {
    ASSERT_LE(batch.size(), kEffectBatchBytes);
    ASSERT_TRUE(read_effects(batch, back));
  }
  EXPECT_TRUE(back == effects);
  EXPECT_FALSE(read_effects(std::vector<std::uint8_t>{1, 0, kEffects, 9, 0, 1}, back));
}

TEST(Effects, TheirEndsHavePlacesAlsoIfTheUnitHasGoneOrMoved) {
  Rig rig;
  Game& game = rig.game;
  game.add_units(4, rig.network);
  game.step_x[0] = 200;
  Guest& guest = rig.seated();
  std::vector<EffectRecord> shown;
  rig.on_tick = [&] {
    if (!shown.empty()) return;
    shown =
        game.effects = {{kRevealEffect, {.place = Point{2048, 4096, 512}}, {}, 100, {7, 0, 0, -1}},
                        {1024, end_at(game, 0), end_at(game, 1), 3},
                        {1025, end_at(game, 0), end_at(game, 2)},
                        {1026, end_at(game, 3)}};
    ++game.generation[2];
    game.x[3] += 9 * kCellSize;
  };
  const Tick tick = game.tick + 1;
  rig.run_for(500ms);
  const std::vector<Effect> effects = taken_by(guest);
  ASSERT_EQ(effects.size(), shown.size());
  for (std::size_t i = 0; i < shown.size(); ++i) {
    const Effect& got = effects[i];
    const auto& [kind, from, to, ticks, values] = shown[i];
    EXPECT_EQ(std::tie(got.tick, got.kind, got.source, got.target, got.ticks, got.values),
              std::tie(tick, kind, from.unit, to.unit, ticks, values));
    EXPECT_EQ(got.has_to, to.exists());
    EXPECT_NEAR(got.x, from.place->x / 1024.0, 0.25) << i;
    EXPECT_NEAR(got.height, from.place->height / 1024.0, 0.25) << i;
    EXPECT_NEAR(got.to_y, to.place.value_or(*from.place).y / 1024.0, 0.25) << i;
  }
  EXPECT_THAT(taken_by(guest), ::testing::IsEmpty());
}

TEST(Effects, OneAtAnUnknownUnitIsDropped) {
  Rig rig;
  rig.game.add_units(1, rig.network);
  Guest& guest = rig.seated();
  rig.game.effects = {{1024, {.unit = 0}, {.unit = 5}},
                      {1025, {.unit = 1 << kSlotBits}},
                      {1026},
                      {1027, {.unit = 0}}};
  rig.run_for(200ms);
  EXPECT_THAT(taken_by(guest), ::testing::ElementsAre(::testing::Field(&Effect::kind, 1027)));
}

TEST(Effects, AShotTakesAFewBytes) {
  Rig rig;
  rig.game.add_units(2000, rig.network);
  Guest& guest = rig.seated();
  rig.on_tick = [&] {
    shoot(rig, 100);
    for (EffectRecord& effect : rig.game.effects) effect.values = {10};
  };
  const std::uint64_t before = rig.host.counters().bytes_sent;
  rig.run_for(5s);
  EXPECT_EQ(taken_by(guest).size(), 10'000);
  EXPECT_LT(rig.host.counters().bytes_sent - before, 10'000 * 4);
}

TEST(Effects, LostOnesAreNotSentAgainAndNoneComesTwice) {
  Rig rig;
  rig.game.add_units(100, rig.network);
  Guest& guest = rig.seated({}, {.loss = 0.2, .jitter = 80ms});
  rig.on_tick = [&] { shoot(rig, 10); };
  rig.run_for(20s);
  rig.on_tick = {};
  rig.run_for(2s);
  std::set<std::pair<Tick, int>> seen;
  for (const Effect& effect : taken_by(guest)) {
    ASSERT_TRUE(seen.emplace(effect.tick, effect.values[0]).second);
  }
  EXPECT_NEAR(static_cast<double>(seen.size()), 4000 * 0.8, 300);
}

TEST(Effects, TakeOnlyWhatTheUnitsLeave) {
  Rig rig({.min_bytes_per_second = 40'000, .max_bytes_per_second = 40'000});
  rig.game.add_units(1000, rig.network);
  Guest& guest = rig.seated();
  rig.turning = 0.1;
  rig.on_tick = [&] { shoot(rig, 1000); };
  rig.run_for(1s);
  taken_by(guest);
  const std::uint64_t before = rig.host.counters().bytes_sent;
  for (int tick = 0; tick < 60; ++tick) {
    rig.run_for(Rig::kTickTime);
    ASSERT_EQ(rig.host.stats(1)->stale_units, 0);
  }
  EXPECT_THAT(taken_by(guest).size(), ::testing::AllOf(::testing::Gt(5000), ::testing::Lt(30'000)));
  EXPECT_LT(rig.host.counters().bytes_sent - before, 3 * 40'000);

  rig.turning = 1;
  rig.run_for(1s);
  taken_by(guest);
  rig.run_for(1s);
  EXPECT_THAT(taken_by(guest), ::testing::IsEmpty());
}

TEST(Effects, AProgramThatTakesNoneKeepsOnlyTheNewest) {
  Rig rig;
  rig.game.add_units(10, rig.network);
  Guest& guest = rig.seated();
  const std::size_t events = guest.events.size();
  rig.on_tick = [&] { shoot(rig, 500); };
  rig.run_for(3s);
  const std::vector<Effect> effects = taken_by(guest);
  ASSERT_EQ(effects.size(), kMaxWaitingEffects);
  EXPECT_EQ(effects.back().tick, guest.client->tick());
  EXPECT_LE(guest.events.size(), events + 1);  // Synced
}

}  // namespace
}  // namespace tickmarch::net
