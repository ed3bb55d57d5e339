#include "tickmarch/server/game/slots/slot_allocator.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>

#include "tickmarch/maps/random.h"

namespace tickmarch::server {
namespace {

sim::Setup setup_with(std::size_t units, std::vector<sim::TeamId> teams) {
  sim::Setup setup;
  setup.units.resize(units);
  setup.teams = std::move(teams);
  return setup;
}

TEST(SlotAllocator, OnePlayerCanFillTheMatchAndAnotherTakeOverItsSlots) {
  SlotAllocator slots(setup_with(100, {}), 8);
  std::vector<std::uint32_t> taken;
  while (const auto slot = slots.take(3)) taken.push_back(*slot);
  std::vector<std::uint32_t> all(sim::kMaxUnits - 100);
  std::iota(all.begin(), all.end(), 100);
  std::ranges::sort(taken);
  EXPECT_TRUE(taken == all);

  EXPECT_EQ(slots.take(1), std::nullopt);
  slots.give_back(3, 5000);
  EXPECT_EQ(slots.take(1), 5000);
}

TEST(SlotAllocator, KeepsTheSlotsDenseHoweverTheUnitsAreDivided) {
  for (const int owners : {1, 2, 8}) {
    SlotAllocator slots(setup_with(0, {}), 8);
    std::uint32_t highest = 0;
    for (int i = 0; i < 200'000; ++i) {
      highest = std::max(highest, slots.take(static_cast<sim::PlayerId>(1 + i % owners)).value());
    }
    EXPECT_LT(highest, 200'000 + (9 - owners) * 2048 + 4096) << owners;
  }
}

// Players 1 and 2 are allies, and spawn the same while the others' armies depend on the seed.
std::vector<std::uint32_t> slots_of_team_one(std::uint64_t seed) {
  SlotAllocator slots(setup_with(0, {1, 1, 2, 3}), 4);
  Random own(1), others(seed);
  std::vector<std::uint32_t> taken;
  for (int round = 0; round < 100; ++round) {
    for (int i = own.below(1000); i > 0; --i) {
      taken.push_back(slots.take(static_cast<sim::PlayerId>(own.between(1, 2))).value());
    }
    const auto enemy = static_cast<sim::PlayerId>(others.between(3, 4));
    for (int i = others.below(1500); i > 0; --i) (void)slots.take(enemy);
  }
  return taken;
}

TEST(SlotAllocator, OthersChangeNeitherTheOrderOfATeamsUnitsNorTheTicksOfTheirChecks) {
  const std::vector<std::uint32_t> one = slots_of_team_one(2), other = slots_of_team_one(3);
  const std::uint32_t cycle = sim::Setup().tuning.progress_check_ticks * sim::kUnitsCheckedTogether;
  EXPECT_TRUE(one != other);
  EXPECT_TRUE(std::ranges::is_sorted(one) && std::ranges::is_sorted(other));
  for (std::size_t i = 0; i < one.size(); ++i) {
    ASSERT_EQ(one[i] % cycle, other[i] % cycle) << i;
    ASSERT_TRUE(i >= 2048 || one[i] == other[i]) << i;
  }
}

}  // namespace
}  // namespace tickmarch::server
