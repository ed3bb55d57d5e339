#include "tickmarch/sim/nav/terrain_layers.h"

#include <gtest/gtest.h>

#include "tickmarch/maps/random.h"

namespace tickmarch::sim {
namespace {

TEST(TerrainLayers, NeitherLayerUndoesTheOtherAndTheChangesKeepACopyUpToDate) {
  Random random(1);
  const maps::Terrain map(12, 12, maps::kTrees);
  TerrainLayers layers(map);
  maps::Terrain edited = map, copy = map;
  std::vector<CellRect> structures;
  for (int round = 0; round < 2000; ++round) {
    const Cell low{random.below(8), random.below(8)};
    const CellRect cells{low, {low.x + random.below(5), low.y + random.below(5)}};
    maps::Edit made;
    if (random.below(2) == 0) {
      made = {static_cast<maps::EditKind>(random.below(4)), cells};
      if (made.kind == maps::EditKind::Paint)
        made.ground = random.below(2) == 0 ? std::uint32_t{'W'} : std::uint32_t{'H'};
      edited.apply(made);
      layers.edit(made);
    } else if (random.below(4) >= std::ssize(structures)) {
      made = layers.set_occupied(structures.emplace_back(cells), true);
    } else {
      made = layers.set_occupied(structures.front(), false);
      structures.erase(structures.begin());
    }
    for (const maps::Edit& change : layers.changes_for(made, 0)) copy.apply(change);

    maps::Terrain expected = edited;
    for (const CellRect site : structures) expected.apply({maps::EditKind::Block, site});
    ASSERT_EQ(layers.ground(), edited) << round;
    ASSERT_EQ(layers.combined(), expected) << round;
    ASSERT_EQ(copy, expected) << round;
  }
}

}  // namespace
}  // namespace tickmarch::sim
