#include "tickmarch/sim/nav/unseen_edits.h"

#include <gtest/gtest.h>

#include "tickmarch/maps/random.h"

namespace tickmarch::sim {
namespace {

using maps::EditKind;

constexpr std::array kEverywhere{CellRect{{0, 0}, {maps::kMaxMapSide - 1, maps::kMaxMapSide - 1}}};

std::vector<maps::Edit> take_all(UnseenEdits& unseen) {
  std::vector<maps::Edit> found;
  unseen.take_seen(kEverywhere, [](CellRect) { return true; }, found);
  return found;
}

TEST(UnseenEdits, WhatIsUndoneOrRepeatedUnseenNeverShows) {
  constexpr CellRect kHouse{{14, 30}, {17, 33}}, kFarHouse{{1038, 30}, {1041, 33}};
  constexpr CellRect kStake{{17, 33}, {17, 33}};
  UnseenEdits unseen;
  unseen.add({EditKind::Block, kHouse});
  unseen.add({EditKind::Block, kFarHouse});
  unseen.add({EditKind::Block, kFarHouse});
  unseen.add({EditKind::Vacate, kHouse});
  EXPECT_EQ(take_all(unseen), (std::vector<maps::Edit>{{EditKind::Block, kFarHouse}}));

  const std::vector<maps::Edit> layered = {
      {EditKind::Block, kHouse}, {EditKind::Clear, kStake}, {EditKind::Vacate, kHouse}};
  for (const maps::Edit& edit : layered) unseen.add(edit);
  EXPECT_EQ(take_all(unseen), layered);
}

TEST(UnseenEdits, AnEditIsAskedAboutOnlyWhenItIsNewOrSightIsGainedOverIt) {
  UnseenEdits unseen;
  for (int i = 0; i < 500; ++i) unseen.add({EditKind::Block, {{4 * i, 40}, {4 * i + 1, 41}}});
  std::vector<maps::Edit> found;
  const auto asked = [&](std::vector<CellRect> newly_seen) {
    int count = 0;
    unseen.take_seen(newly_seen, [&](CellRect) { return ++count < 0; }, found);
    return count;
  };
  EXPECT_EQ(asked({}), 500);
  EXPECT_EQ(asked({}), 0);
  EXPECT_EQ(asked({{{0, 50}, {2000, 60}}}), 0);
  EXPECT_EQ(asked({{{41, 41}, {44, 50}}}), 2);
}

TEST(UnseenEdits, ATeamsMapEndsUpAsTheMapInWhateverOrderItIsSeen) {
  Random random(1);
  maps::Terrain map(64, 64, maps::kTrees), known = map;
  UnseenEdits unseen;
  std::vector<maps::Edit> found;
  for (int round = 1; round <= 2000; ++round) {
    const Cell low{7 * random.below(6), 7 * random.below(6)};
    const int side = 1 + 10 * random.below(3);
    const maps::Edit edit{random.below(2) == 0 ? EditKind::Block : EditKind::Clear,
                          {low, {low.x + side, low.y + side}}};
    map.apply(edit);
    unseen.add(edit);
    if (random.below(4) != 0 && round % 50 != 0) continue;
    const Cell eye{random.below(64), random.below(64)};
    const CellRect sight = round % 50 == 0 ? kEverywhere[0] : CellRect{eye, eye};
    unseen.take_seen(
        {&sight, 1}, [&](CellRect cells) { return maps::overlap(cells, sight); }, found);
    for (const maps::Edit& seen : found) known.apply(seen);
    ASSERT_TRUE(round % 50 != 0 || known == map) << round;
  }
}

}  // namespace
}  // namespace tickmarch::sim
