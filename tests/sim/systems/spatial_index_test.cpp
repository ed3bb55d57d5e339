#include "tickmarch/sim/spatial_index.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "tickmarch/maps/random.h"

namespace tickmarch::sim {
namespace {

TEST(SpatialIndex, AgreesWithAScanAndWithANewIndexWhateverHappenedBefore) {
  constexpr UnitId kCount = 200;
  constexpr Coord kReach = 5 * kCell;
  Random random(1);
  // Half of them in one corner, so that some tiles' lists grow long.
  const auto somewhere = [&] {
    const int shrink = random.below(2) == 0 ? 1 : 8;
    return Vec2{random.below(50 * kCell / shrink), random.below(30 * kCell / shrink)};
  };
  sim::Setup setup{.unit_types = {{}, {.radius = 3 * kCell}, {.size = 5}}};
  setup.map.terrain = maps::Terrain(50, 30);
  Units units(setup);
  units.resize(kCount);
  SpatialIndex index(setup, units);
  ThreadPool threads(3);
  BitSet asleep(kCount);

  for (int round = 0; round < 3000; ++round) {
    const UnitId unit = random.below(kCount);
    if (!units.exists(unit)) {
      units.put(unit, {static_cast<PlayerId>(1 + unit % 3),
                       static_cast<std::uint8_t>(unit % 7 % 3),
                       {somewhere()}});
      index.add(unit);
    } else if (units.mobile(unit) && random.below(3) == 0) {
      asleep.assign(unit, !asleep.test(unit));
      index.set_asleep(unit, asleep.test(unit));
    } else if (random.below(2) == 0) {
      const bool all_move = round % 10 == 0;
      std::vector<SpatialIndex::Crossing> crossings;
      for (UnitId one = 0; one < kCount; ++one) {
        if (!units.exists(one) || (one != unit && !all_move)) continue;
        const Vec2 from = units.at(one);
        units.put(one, {units.player[one], units.type[one], {somewhere()}});
        if (SpatialIndex::leaves_tile(from, units.at(one))) crossings.push_back({one, from});
      }
      index.moved(crossings, threads);
    } else {
      index.remove(unit);
      units.take_away(unit);
      asleep.reset(unit);
    }

    BitSet sleepers(kCount);
    index.find_sleepers(kReach, sleepers);
    for (UnitId other = 0; other < kCount; ++other) {
      const bool is_near = units.mobile(unit) && !asleep.test(unit) &&
                           within(units.at(unit), units.at(other), kReach);
      if (asleep.test(other) && !is_near) continue;
      ASSERT_EQ(sleepers.test(other), asleep.test(other)) << round;
    }
    if (random.below(4) != 0) continue;

    const Vec2 at = somewhere();
    const Coord radius = random.below(10 * kCell);
    const auto teams = static_cast<std::uint32_t>(random.below(16));
    SpatialIndex fresh(setup, units);
    std::vector<UnitId> scanned, found, found_afresh;
    for (UnitId other = 0; other < kCount; ++other) {
      if (!units.exists(other)) continue;
      fresh.add(other);
      const UnitType& type = setup.unit_types[units.type[other]];
      if ((teams >> units.team(other) & 1) != 0 &&
          distance_to_body(at, units.at(other), type) <= radius) {
        scanned.push_back(other);
      }
    }
    index.find(at, radius, teams, found);
    fresh.find(at, radius, teams, found_afresh);
    ASSERT_EQ(found, found_afresh) << round;
    std::ranges::sort(found);
    ASSERT_EQ(found, scanned) << round;
  }
}

}  // namespace
}  // namespace tickmarch::sim
