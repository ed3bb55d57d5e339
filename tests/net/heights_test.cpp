// The ground's heights on their way to a client.
#include "tickmarch/net/replication/heights.h"

#include <gtest/gtest.h>

#include <cmath>

#include "rig.h"

namespace tickmarch::net {
namespace {

std::int16_t sample_at(int column, int row) {
  return column == 7 ? HeightMap::kNoGround : static_cast<std::int16_t>(column * 9 - row * 13);
}

// Several tiles, of which the last ones are not whole.
HeightMap sample_heights() {
  std::vector<std::int16_t> samples(280 * 160);
  for (int i = 0; i < std::ssize(samples); ++i) samples[i] = sample_at(i % 280, i / 280);
  return {{200, 10, 70, 40}, 4, std::make_shared<const std::vector<std::int16_t>>(samples)};
}

MatchInfo sample_level() {
  return {"level", Game::kWidth, Game::kHeight, 20, {{"foot"}, {"cart"}}, {"health"}};
}

TEST(Heights, AllArriveBeforeSyncedAndGoWithTheirMatch) {
  Rig rig;
  rig.open_match(sample_level(), sample_heights());
  const Client& client = *rig.seated().client;
  for (int i = 0; i < 280 * 160; ++i) {
    const int column = i % 280, row = i / 280;
    ASSERT_DOUBLE_EQ(client.ground_height(200 + column / 4.0, 10.24 + row / 4.0),
                     column == 7 ? 0 : sample_at(column, row) / 16.0);
  }
  for (const double off : {199.9, 270.0, -1e300, 1e300, double{NAN}})
    EXPECT_DOUBLE_EQ(client.ground_height(off, 20), 0) << off;

  rig.open_match();
  rig.host.show(rig.events_of(HostEventKind::Joining).at(0).peer, rig.view);
  ASSERT_TRUE(rig.run_until([&] { return client.match().map_name == "field"; }));
  EXPECT_DOUBLE_EQ(client.ground_height(220, 20), 0);
}

TEST(Heights, ThoseThatDoNotFitAreRefusedAtBothEnds) {
  HeightMap too_few = sample_heights();
  too_few.level.height += 1;
  EXPECT_FALSE(encode_heights(too_few, sample_level()));

  const auto tile = std::get<message::Heights>(
      decode(*encode_heights(sample_heights(), sample_level())->at(0)).value());
  HeightReplica replica;
  ASSERT_TRUE(replica.apply(tile, sample_level()));
  using Tile = message::Heights;
  for (const auto damage :
       {+[](Tile& t) { t.level.x = 231; }, +[](Tile& t) { t.level.y = 11; },
        +[](Tile& t) { t.level.width = INT32_MAX; }, +[](Tile& t) { t.samples_per_cell = 0; },
        +[](Tile& t) { t.samples_per_cell = 255; }, +[](Tile& t) { t.area.x = 153; },
        +[](Tile& t) { t.area.y = -1; }, +[](Tile& t) { t.area.width = 127; },
        +[](Tile& t) { t.compressed.pop_back(); }}) {
    Tile damaged = tile;
    damage(damaged);
    EXPECT_FALSE(replica.apply(damaged, sample_level()));
  }
}

}  // namespace
}  // namespace tickmarch::net
