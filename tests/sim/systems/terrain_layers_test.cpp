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
    std::span<const maps::Edit> changes;
    if (random.below(2) == 0) {
      const maps::Edit edit{random.below(3) == 0 ? maps::EditKind::Block : maps::EditKind::Clear,
                            cells};
      edited.apply(edit);
      changes = layers.edit(edit);
    } else if (random.below(4) >= std::ssize(structures)) {
      changes = layers.set_occupied(structures.emplace_back(cells), true);
    } else {
      changes = layers.set_occupied(structures.front(), false);
      structures.erase(structures.begin());
    }
    for (const maps::Edit& change : changes) copy.apply(change);

    maps::Terrain expected = edited;
    for (const CellRect site : structures) expected.apply({maps::EditKind::Block, site});
    ASSERT_EQ(layers.ground(), edited) << round;
    ASSERT_EQ(layers.combined(), expected) << round;
    ASSERT_EQ(copy, expected) << round;
  }
}

}  // namespace
}  // namespace tickmarch::sim
