// What the track keeps of status, effects and choices.
#include <gmock/gmock.h>

#include "tickmarch/server/game/replay/log_player.h"
#include "tickmarch/server/game/replay/track_player.h"
#include "tickmarch/server/modes/modes.h"
#include "tickmarch/tests/server/game/replay/recording.h"
#include "tickmarch/tests/server/game/replay/showcase.h"

namespace tickmarch::server {
namespace {

std::shared_ptr<const Scenario> with_picks() {
  Scenario scenario = showcase_scenario(2, show_everything);
  scenario.choices = {{2, 1}};
  return std::make_shared<const Scenario>(std::move(scenario));
}

const Recording& showcase_recording() {
  static const Recording recording = record(with_picks(), {});
  return recording;
}

TEST(TrackStatus, IsTheSimulationsAtEachTickInAnyOrder) {
  const Replay replay = open_bytes(showcase_recording().bytes).value();
  TrackPlayer track(replay);
  for (sim::Tick step = 0; step <= 120; ++step) {
    const sim::Tick tick = step * 37 % 121;
    ASSERT_TRUE(track.seek(tick));
    ASSERT_EQ(Moment::of(track).others, showcase_recording().moments[tick].others) << tick;
  }
  ASSERT_TRUE(track.seek(70));
  EXPECT_EQ(track.units().status[kFacingStatus][0], 1 + 64);
  EXPECT_EQ(track.units().status[kCarrierStatus][2], 1 + 1);
  EXPECT_EQ(track.units().status[kOpenToStatus][3], 0b110);
  EXPECT_THAT(track.player_status(1), ::testing::ElementsAre(1 << 3, 0, 0));
  EXPECT_THAT(track.player_status(2), ::testing::ElementsAre(0, 1 << 1, 1 << 1));
}

TEST(TrackEffects, HaveTheirPlacesAndTheTeamsThatSawThem) {
  const Replay replay = open_bytes(showcase_recording().bytes).value();
  TrackPlayer track(replay);
  ASSERT_TRUE(track.seek(80));
  ASSERT_EQ(track.effects().size(), 2);
  const ShownEffect bolt = track.effects()[0], blast = track.effects()[1];
  EXPECT_EQ(bolt.effect.from, Place{centre_of({10, 10})});
  EXPECT_EQ(bolt.effect.to, Place{centre_of({14, 10})});
  EXPECT_EQ(bolt.teams, 0b0110);
  // Its unit was removed in the same tick.
  EXPECT_EQ(blast.effect.from, Place{centre_of({40, 40})});
  EXPECT_EQ(blast.effect.to, std::nullopt);
  EXPECT_EQ(blast.teams, 0b1000);
}

TEST(TrackEffects, MalformedOnesAreRefusedAndLaterColumnsAreSkipped) {
  const std::vector<TrackEffect> many(kMaxEffectsInChunk + 1);
  const auto unpacks = [](const Buffer& bytes) {
    std::vector<TrackEffect> effects;
    return unpack_effects(bytes, 0, effects);
  };
  EXPECT_FALSE(unpacks(pack_effects(many, 0)));
  Buffer bytes = pack_effects(std::span(many).first(3), 0);
  bytes.insert(bytes.end(), {1, 2, 3});
  EXPECT_TRUE(unpacks(bytes));
  bytes.resize(bytes.size() - 4);
  EXPECT_FALSE(unpacks(bytes));
  EXPECT_EQ(from_track({.ends = {{{.unit = 7}}}}, {}), std::nullopt);
}

TEST(Replay, KeepsThePicksAndIsSimulatedWithThem) {
  const Replay replay = open_bytes(showcase_recording().bytes).value();
  EXPECT_EQ(replay.start()->scenario->choices, (std::vector<Buffer>{{2, 1}, {1, 1}}));
  ModeRegistry modes = built_in_modes();
  ASSERT_TRUE(modes.add(with_picks()->mode));
  Result<LogPlayer> log = LogPlayer::create(replay, modes);
  ASSERT_TRUE(log) << log.error();
  EXPECT_TRUE(log->seek(120));
  EXPECT_EQ(log->simulation().player_fields(1)[0], 2);
}

}  // namespace
}  // namespace tickmarch::server
