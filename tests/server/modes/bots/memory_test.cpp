#include <gtest/gtest.h>

#include "tickmarch/maps/random.h"
#include "tickmarch/server/modes/bots/bot_seats.h"
#include "tickmarch/server/modes/rules/default_rules.h"
#include "tickmarch/server/skirmish.h"

namespace tickmarch::server {
namespace {

// The map is too large to survey at once. A long cliff lies between each base and the other, and
// between the first and the mines, so the searches of both its economy and its army take ticks.
struct BotMemory : ::testing::Test {
  static Scenario scenario() {
    Scenario made{.mode = skirmish::skirmish_mode(), .rules = default_rules()};
    sim::Setup& setup = made.setup;
    setup.map.terrain = maps::Terrain(200, 200);
    setup.map.terrain.fill({{100, 0}, {103, 190}}, maps::kCliff);
    setup.movement_classes = made.rules->movement_classes;
    setup.unit_types = made.rules->types;
    const auto add = [&](sim::PlayerId player, std::string_view type, Cell cell) {
      setup.units.push_back({player, made.rules->type_named(type).value_or(0), {centre_of(cell)}});
    };
    for (const int y : {10, 40}) add(sim::kNeutral, "mine", {150, y});
    for (sim::PlayerId player = 1; player <= 2; ++player) {
      const int x = player == 1 ? 60 : 140;
      add(player, "base", {x, 10});
      add(player, "barracks", {x, 30});
      for (int i = 0; i < 4; ++i) add(player, "worker", {x + i, 16});
      for (int i = 0; i < 4; ++i) add(player, "tank", {x + 3 * i, 22});
    }
    return made;
  }
  void step() {
    bots.play(match);
    match.step();
  }
  std::vector<sim::Order> orders_of(BotSeats& seats) const {
    return seats.play(match.simulation(), match.views());
  }

  Match match = Match::create(std::make_shared<Scenario>(scenario()), {}).value();
  BotSeats bots = BotSeats::create(match.simulation(), 2).value();
};

TEST_F(BotMemory, CopiedAndLoadedBotsGiveTheSameOrdersEvenInTheMiddleOfAThought) {
  BotSeats copied = bots, loaded = bots;
  int thoughts_parted = 0;
  while (match.simulation().tick() < 2000) {
    if (bots.is_thinking() || match.simulation().tick() % 97 == 1) {
      thoughts_parted += bots.is_thinking() ? 1 : 0;
      copied = BotSeats(copied);
      loaded = BotSeats::load(match.simulation(), loaded.save());
    }
    const std::vector<sim::Order> orders = orders_of(bots);
    ASSERT_EQ(orders_of(copied), orders) << "at tick " << match.simulation().tick();
    ASSERT_EQ(orders_of(loaded), orders) << "at tick " << match.simulation().tick();
    for (const sim::Order& order : orders) match.submit(order);
    match.step();
  }
  EXPECT_GT(thoughts_parted, 5);
  EXPECT_EQ(copied.save(), bots.save());
  EXPECT_EQ(loaded.save(), bots.save());
}

TEST_F(BotMemory, OtherBytesGiveNoBotsOrOnesThatCanPlay) {
  while (!bots.is_thinking() && match.simulation().tick() < 3000) step();
  ASSERT_TRUE(bots.is_thinking());
  const Buffer good = bots.save();
  const Bytes unsealed = Bytes(good).first(good.size() - sizeof(std::uint64_t));
  const auto sealed = [](Bytes bytes, std::uint64_t version) {
    sim::Writer writer;
    for (const std::uint8_t byte : bytes) writer(byte);
    return std::move(writer).sealed(version);
  };
  const auto loads = [&](const Buffer& bytes) {
    BotSeats seats = BotSeats::load(match.simulation(), bytes);
    for (int tick = 0; tick < 3; ++tick) orders_of(seats);
    return seats.level(1).has_value();
  };
  ASSERT_EQ(sealed(unsealed, kBotMemoryVersion), good);
  EXPECT_TRUE(loads(good));
  EXPECT_FALSE(loads({}));
  EXPECT_FALSE(loads(sealed(unsealed, kBotMemoryVersion + 1)));
  EXPECT_FALSE(loads(sealed(unsealed.first(unsealed.size() - 1), kBotMemoryVersion)));

  // The managers' memory comes first, and the thought last.
  Random random(1);
  int refused = 0;
  for (int round = 0; round < 60; ++round) {
    Buffer damaged(unsealed.begin(), unsealed.end());
    const int offset = random.below(400);
    damaged[round % 2 == 0 ? offset : damaged.size() - 1 - offset] ^= 0x40;
    refused += loads(sealed(damaged, kBotMemoryVersion)) ? 0 : 1;
  }
  EXPECT_GT(refused, 0);
}

}  // namespace
}  // namespace tickmarch::server
