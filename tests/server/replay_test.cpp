#include <gmock/gmock.h>

#include "tickmarch/maps/random.h"
#include "tickmarch/tests/server/recording.h"

namespace tickmarch::server {
namespace {

using namespace std::chrono_literals;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

// The last tick, or why it stopped before.
std::string simulate(const Replay& replay) {
  Result<LogPlayer> log = LogPlayer::create(replay);
  if (!log) return log.error();
  Result<bool> more = true;
  while (more.value_or(false)) more = log->step();
  return more ? std::to_string(log->world().tick()) : more.error();
}

std::vector<sim::Tick> shown_ticks(const Replay& replay) {
  std::vector<sim::Tick> ticks;
  TrackPlayer track(replay);
  for (bool more = track.seek(0); more; more = track.next()) ticks.push_back(track.tick());
  return ticks;
}

void expect_close(const Sample& shown, const Sample& truth) {
  ASSERT_EQ(shown[kState], truth[kState]);
  for (const Channel channel : {kX, kY, kHeight}) {
    for (std::size_t unit = 0; unit < truth[channel].size(); ++unit) {
      ASSERT_NEAR(shown[channel][unit], truth[channel][unit], kTrackTolerance) << "unit " << unit;
    }
  }
}

template <class Condition>
bool eventually(Condition holds) {
  for (int i = 0; i < 10'000 && !holds(); ++i) std::this_thread::sleep_for(1ms);
  return holds();
}

TEST(Replay, HoldsTheWholeMatch) {
  const Replay replay = open_bytes(golden_recording().bytes).value();
  EXPECT_EQ(replay.start()->scenario->setup, golden_scenario()->setup);
  EXPECT_EQ(replay.start()->scenario->script, golden_scenario()->script);
  const ReplaySummary summary = replay.summarise();
  EXPECT_EQ(summary.ticks, 250);
  EXPECT_EQ(summary.hash, golden_recording().hash);
  EXPECT_EQ(summary.orders, 7);
  EXPECT_EQ(summary.edits, 2);
  EXPECT_EQ(summary.players, (std::vector<Note>{{0, NoteKind::Joined, 1, "Ada"}}));
  EXPECT_EQ(summary.end_reason, "time limit");
  EXPECT_THAT(summary.damage, IsEmpty());
  EXPECT_EQ(simulate(replay), "250");
}

TEST(Replay, TheTrackSeeksToAnyTickInAnyOrder) {
  const Replay replay = open_bytes(golden_recording().bytes).value();
  TrackPlayer track(replay);
  Random random(1);
  for (int i = 0; i < 600; ++i) {
    const sim::Tick tick = i <= 250 ? i : random.between(0, 250);
    ASSERT_TRUE(track.seek(tick));
    ASSERT_EQ(track.tick(), tick);
    expect_close(track.sample(), golden_recording().samples[tick]);
    EXPECT_EQ(track.players()[4], 2);
  }
  EXPECT_FALSE(track.seek(251));
}

TEST(Track, FollowsJitterAndJumpsAndIsSilentAtRest) {
  Random random(2);
  TrackCodec encoder, decoder;
  TrackPiece piece;
  std::vector<Sample> truth(kMaxStretchSteps + 1), shown(truth.size());
  truth.back().fill(std::vector<std::int32_t>(50));
  for (int round = 0; round < 40; ++round) {
    truth.front() = truth.back();
    for (std::size_t step = 1; step < truth.size(); ++step) {
      truth[step] = truth[step - 1];
      for (int unit = 0; unit < 50 && round < 37; ++unit) {
        truth[step][kX][unit] += random.between(-unit * 9, unit * 10);
        truth[step][kY][unit] += unit * 7;
        if (random.below(20) == 0) truth[step][kHeight][unit] = random.between(-(1 << 22), 1 << 22);
        if (random.below(9) == 0) truth[step][kState][unit] = random.below(64);
      }
    }
    encoder.encode(truth, round % 25 == 0, piece);
    ASSERT_TRUE(decoder.decode(piece, round % 25 == 0, shown));
    for (std::size_t step = 0; step < truth.size(); ++step) expect_close(shown[step], truth[step]);
  }
  for (const auto& channel : piece.channels) EXPECT_THAT(channel.changes, IsEmpty());
}

TEST(Replay, CutAtAnyByteItOpensUpToTheCut) {
  const testing::ScratchFolder folder;
  const auto file = folder.write("cut.tmr", golden_recording().bytes);
  std::set<sim::Tick> lengths;
  for (std::size_t size = golden_recording().bytes.size(); size-- > 0;) {
    std::filesystem::resize_file(file, size);
    const Replay replay = Replay::open(file).value();
    const ReplaySummary summary = replay.summarise();
    ASSERT_THAT(summary.damage, IsEmpty()) << size;
    ASSERT_FALSE(summary.end_reason) << size;
    if (lengths.insert(summary.ticks).second) {
      EXPECT_EQ(simulate(replay), std::to_string(summary.ticks));
    }
  }
  EXPECT_EQ(lengths.size(), 14);
}

TEST(Replay, AFlippedBitInAnyByteIsReported) {
  const testing::ScratchFolder folder;
  for (std::size_t at = 0; at < golden_recording().bytes.size(); ++at) {
    std::string bytes = golden_recording().bytes;
    bytes[at] = static_cast<char>(bytes[at] ^ (1 << at % 8));
    const Result<Replay> replay = Replay::open(folder.write("flipped.tmr", bytes));
    ASSERT_TRUE(!replay || !replay->summarise().damage.empty()) << at;
    std::filesystem::remove(folder.path() / "flipped.tmr");
  }
}

TEST(Replay, ZerosAtTheEndAreACutAndJunkIsDamage) {
  const std::string& bytes = golden_recording().bytes;
  const std::string cut = bytes.substr(0, open_bytes(bytes)->stretches()[3].offset);
  EXPECT_THAT(open_bytes(cut + std::string(5000, '\0'))->summarise().damage, IsEmpty());
  EXPECT_EQ(open_bytes(bytes + "x")->summarise().damage.size(), 1);
}

TEST(Replay, AfterDamageTheTrackGoesOnAtTheNextFullFrame) {
  for (const int into_chunk : {5, 50}) {  // its header, and its payload
    std::string bytes = golden_recording().bytes;
    bytes[open_bytes(bytes)->stretches()[2].offset + into_chunk] ^= 1;
    const Replay replay = open_bytes(bytes).value();
    EXPECT_THAT(simulate(replay), HasSubstr("ticks 40 to 60"));
    const std::vector<sim::Tick> ticks = shown_ticks(replay);
    ASSERT_EQ(ticks.size(), 41 + 51);
    EXPECT_EQ(ticks[41], 200);
  }
}

TEST(Replay, VerifyingNamesTheFirstTickAndThePartThatDiffer) {
  const std::string bytes =
      rewritten(golden_recording().bytes, [](ChunkLabel& label, Buffer& payload) {
        if (label.kind != ChunkKind::Stretch || label.first_tick != 20) return;
        Stretch stretch = decode_stretch(label, payload).value();
        stretch.inputs.at(30).edits[0].cells.high.x += 1;
        payload = encode_stretch(stretch);
      });
  EXPECT_THAT(simulate(open_bytes(bytes).value()), HasSubstr("differs at tick 31, in: terrain"));
}

TEST(Replay, ChunksOfALaterReleaseAreSkipped) {
  const std::string& bytes = golden_recording().bytes;
  const Buffer chunk = pack_chunk({static_cast<ChunkKind>(99)}, Buffer{1, 2, 3}).value();
  const std::size_t at = open_bytes(bytes)->stretches()[1].offset;
  const Replay replay =
      open_bytes(bytes.substr(0, at) + std::string(chunk.begin(), chunk.end()) + bytes.substr(at))
          .value();
  EXPECT_THAT(replay.summarise().damage, IsEmpty());
  EXPECT_EQ(simulate(replay), "250");
}

TEST(Replay, HostileChunksWithGoodChecksumsAreRefusedOrPlayed) {
  Random random(3);
  int refused = 0;
  for (int round = 0; round < 300; ++round) {
    int victim = random.below(3) == 0 ? 0 : random.below(15);
    const auto spoil = [&](ChunkLabel&, Buffer& payload) {
      for (int i = victim-- == 0 ? random.between(1, 8) : 0; i > 0; --i) {
        payload[random.below(static_cast<int>(payload.size()))] =
            static_cast<std::uint8_t>(random.next());
      }
    };
    const Replay replay = open_bytes(rewritten(golden_recording().bytes, spoil)).value();
    refused += replay.summarise().damage.empty() ? 0 : 1;
    EXPECT_LE(shown_ticks(replay).size(), 251);
    simulate(replay);
  }
  EXPECT_GT(refused, 30);
}

// If this fails, behaviour has changed: docs/contributing.md says what to do.
TEST(GoldenReplay, VerifiesWithThisSimulation) {
  const std::string name = "simulation-" + std::to_string(sim::kSimulationVersion) + ".tmr";
  const Result<Replay> replay = Replay::open(testing::fixture("server/replays/" + name));
  ASSERT_TRUE(replay) << replay.error();
  EXPECT_EQ(simulate(*replay), "250");
}

TEST(GoldenReplay, OneFromAnotherSimulationStillPlays) {
  const Replay replay = Replay::open(testing::fixture("server/replays/simulation-0.tmr")).value();
  EXPECT_THAT(simulate(replay), HasSubstr("needs simulation version 0"));
  EXPECT_EQ(replay.summarise().orders, 7);
  EXPECT_EQ(replay.start()->scenario->setup.unit_types[1].turn_rate, 120);
  EXPECT_EQ(shown_ticks(replay).size(), 251);
  TrackPlayer track(replay);
  ASSERT_TRUE(track.seek(40));
  // The plane has flown east for two seconds, at 8 cells a second from x = 8.5.
  EXPECT_NEAR(track.sample()[kX][3], 24.5 * kCell, kCell / 2.0);
  EXPECT_NEAR(track.sample()[kY][3], 8.5 * kCell, kTrackTolerance);
}

TEST(Recorder, NeverOverwrites) {
  const testing::ScratchFolder folder;
  const auto file = folder.write("taken.tmr", "mine");
  EXPECT_THAT(create_file(file).error(), HasSubstr("never overwritten"));
  EXPECT_FALSE(create_file_later(file)->write(file_signature()));
  EXPECT_EQ(testing::read_bytes(file), "mine");
}

TEST(Recorder, NoticesThatItsFileWasDeleted) {
  const testing::ScratchFolder folder;
  const auto sink = create_file(folder.path() / "a.tmr").value();
  EXPECT_TRUE(sink->sync());
  std::filesystem::remove(folder.path() / "a.tmr");
  EXPECT_THAT(sink->sync().error(), HasSubstr("was deleted"));
}

class TroubledDisk : public ::testing::Test {
 protected:
  void play_to(sim::Tick tick) {
    while (match.world().tick() < tick) match.step();
  }
  SpoolHealth health() { return match.recorder()->health(); }

  std::shared_ptr<Disk> disk = std::make_shared<Disk>();
  Match match = Match::create(golden_scenario(), {}).value();
};

TEST_F(TroubledDisk, AFullOneRaisesTheAlarmAndLosesNothingOnceItHasRoom) {
  disk->full = true;
  match.record_to(Disk::sink(disk), {.live = true, .retry_interval = 1ms});
  play_to(250);
  ASSERT_TRUE(eventually([&] { return health().trouble == "no space left"; }));
  disk->full = false;
  ASSERT_TRUE(eventually([&] { return health().trouble.empty(); }));
  ASSERT_TRUE(match.finish("time limit")->wait());
  EXPECT_EQ(simulate(open_bytes(disk->bytes).value()), "250");
}

TEST_F(TroubledDisk, AStuckOneStallsNothingAndCostsOnlyWhatOverflowsTheQueue) {
  disk->stuck = true;
  match.record_to(Disk::sink(disk), {.live = true, .max_queued_bytes = 2500});
  play_to(200);
  ASSERT_TRUE(eventually([&] { return health().lost; }));
  disk->stuck = false;
  disk->stuck.notify_all();
  ASSERT_TRUE(eventually([&] { return disk->size >= 2500; }));
  play_to(250);
  EXPECT_THAT(match.finish("time limit")->wait().error(), HasSubstr("dropped"));
  const Replay replay = open_bytes(disk->bytes).value();
  EXPECT_THAT(replay.summarise().damage, ::testing::Contains(HasSubstr("are missing")));
  TrackPlayer track(replay);
  ASSERT_TRUE(track.seek(220));
  ASSERT_EQ(track.tick(), 220);
  expect_close(track.sample(), golden_recording().samples[220]);
}

TEST_F(TroubledDisk, OfflineTheFirstFailureIsFinal) {
  disk->full = true;
  match.record_to(Disk::sink(disk));
  play_to(250);
  EXPECT_EQ(match.finish("time limit")->wait().error(), "no space left");
}

TEST(Match, ResumedFromAReplayItEndsAsTheOriginalDid) {
  const auto disk = std::make_shared<Disk>();
  const Replay replay = open_bytes(golden_recording().bytes).value();
  Match match = Match::resume(replay, 111, {}, Disk::sink(disk), {}).value();
  EXPECT_EQ(match.world().tick(), 111);
  while (!match.over()) match.step();
  EXPECT_EQ(match.world().hash().whole, golden_recording().hash);
  ASSERT_TRUE(match.finish("time limit")->wait());
  const Replay again = open_bytes(disk->bytes).value();
  EXPECT_EQ(simulate(again), "250");
  EXPECT_EQ(again.summarise().players, replay.summarise().players);
}

}  // namespace
}  // namespace tickmarch::server
