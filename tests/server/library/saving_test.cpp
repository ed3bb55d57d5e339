// Clones, saves and recordings.
#include <thread>

#include "tickmarch/tests/server/library/field.h"

namespace tickmarch::testing {
namespace {

local::Match loaded(const std::vector<std::uint8_t>& bytes, TickmarchLoadOptions options = {}) {
  options.bytes = bytes.data();
  options.byte_count = bytes.size();
  return local::Match::load(options);
}

void expect_copies_to_play_alike(const local::Plan& plan, int rounds, std::uint32_t ticks) {
  local::Match match = Library::two_bots(plan, 3), copy = match.clone();
  for (int round = 0; round < rounds; ++round) {
    copy = round % 2 == 0 ? loaded(copy.save().bytes(), {.plan = plan.handle()}) : copy.clone();
    ASSERT_STREQ(copy.status().lost, "");
    match.step(ticks);
    copy.step(ticks);
    ASSERT_EQ(copy.hash(), match.hash()) << "in round " << round;
  }
  EXPECT_EQ(copy.player(2).bot, TICKMARCH_BOT_EASY);
}

TEST_F(Library, ClonesAndSavesGoOnWithTheSameHashesWhileBotsPlay) {
  expect_copies_to_play_alike(local::Plan({.map_size = 64}), 40, 101);
  expect_copies_to_play_alike(local::Plan({.mode = "sandbox", .map_size = 64, .units = 5}), 6, 151);
}

TEST_F(Library, SoDoThoseOfAModeInLua) {
  SKIP_WITHOUT_LUA();
  expect_copies_to_play_alike(local::Plan({.mode = SOURCE_DIR "/examples/realms/mode.lua"}), 10,
                              133);
}

TEST_F(Library, ACloneHasTheWaitingOrdersAndThenGoesItsOwnWay) {
  local::Match match(two_scouts(), 1);
  move(match, 1, 9, 20);
  move(match, 1, 1, 20);
  local::Match clone = match.clone();
  clone.step(10);
  EXPECT_EQ(clone.verdict(0), "unit 9 does not exist");
  EXPECT_EQ(clone.verdict(1), "");
  EXPECT_EQ(match.status().tick, 0U);
  match.step(10);
  EXPECT_EQ(clone.hash(), match.hash());
  move(clone, 1, 1, 1);
  clone.step(10);
  match.step(10);
  EXPECT_LT(clone.view(1).x[1], match.view(1).x[1]);
}

TEST_F(Library, ASaveIsWrittenOnAnotherThreadWhileTheMatchGoesOn) {
  local::Match match = two_bots(local::Plan({.map_size = 64}), 1);
  match.step(90);
  std::jthread writer([&, save = match.save()]() mutable { save.write(path("é.tmr")); });
  match.step(90);
  writer.join();
  local::Match later = local::Match::load({.path = path("é.tmr").c_str()});
  EXPECT_EQ(later.status().tick, 90U);
  later.step(90);
  EXPECT_EQ(later.hash(), match.hash());
  EXPECT_ERROR(match.save().write(path("no/such.tmr")), "such.tmr");

  for (local::Match* each : {&match, &later}) {
    each->reset(4);
    each->step(90);
  }
  EXPECT_EQ(later.hash(), match.hash());
}

TEST_F(Library, ASaveKeepsTheRestOfAScenariosOrders) {
  local::Match match(two_scouts(R"("orders": [
    {"tick": 30, "player": 1, "order": "move", "units": [1], "to": [9.5, 4.5]}])"),
                     1);
  match.step(10);
  local::Match later = loaded(match.save().bytes());
  match.step(60);
  later.step(60);
  EXPECT_GT(later.view(0).x[1], 9 * TICKMARCH_CELL);
  EXPECT_EQ(later.hash(), match.hash());
}

TEST_F(Library, ASaveGoesOnWithChangedRulesAndSaysWhatWasLost) {
  local::Match match = two_bots(local::Plan({.map_size = 64}), 1);
  match.step(200);
  std::string rules = read_bytes(SOURCE_DIR "/server/modes/rules/default.toml");
  rules.replace(rules.find("speed = 4\n"), 9, "speed = 6");
  local::Match later = loaded(match.save().bytes(), {.rules_text = rules.c_str()});
  EXPECT_EQ(later.unit_type(0).speed, 6);
  EXPECT_EQ(later.status().tick, 200U);
  EXPECT_THAT(later.status().lost, ::testing::HasSubstr("bots"));
  EXPECT_EQ(later.player(1).fields[0], match.player(1).fields[0]);
  EXPECT_NE(later.player(2).bot, TICKMARCH_BOT_NONE);
  EXPECT_EQ(later.step(50), 50U);
}

TEST_F(Library, WhatIsNoSaveGetsAnError) {
  std::vector<std::uint8_t> bytes = local::Match(two_scouts(), 1).save().bytes();
  EXPECT_ERROR(loaded(bytes, {.has_tick = 1, .tick = 5}), "tick");
  EXPECT_ERROR(loaded(bytes, {.path = "a.tmr"}), "either path or bytes");
  EXPECT_ERROR(local::Match::load({.path = "nowhere.tmr"}), "nowhere.tmr");
  bytes.resize(bytes.size() / 2);
  EXPECT_THROW(loaded(bytes), local::Error);
}

TEST_F(Library, RecordsFromAnyTickAReplayThatVerifies) {
  local::Match match = two_bots(local::Plan({.map_size = 64, .ticks = 300}), 1);
  match.record(path("first.tmr"));
  EXPECT_ERROR(match.record(path("other.tmr")), "being recorded already");
  match.step(110);
  match.stop_recording();
  EXPECT_ERROR(match.record(path("first.tmr")), "first.tmr");
  match.record(path("second.tmr"));
  match.step(100);
  const std::uint64_t hash = match.hash();
  match.step(100);
  match.reset(2);
  match.record(path("third.tmr"));
  match.step(30);
  match = match.clone();

  for (const char* file : {"first.tmr", "second.tmr", "third.tmr"}) {
    const Finished verified = run_tickmarch({"replay", "verify", path(file)});
    EXPECT_EQ(verified.exit_code, 0) << file << verified.out << verified.err;
  }
  const std::string info = run_tickmarch({"replay", "info", path("second.tmr")}).out;
  EXPECT_THAT(info,
              ::testing::AllOf(::testing::HasSubstr("bot 2"), ::testing::HasSubstr("time limit")));
  EXPECT_EQ(
      local::Match::load({.has_tick = 1, .tick = 210, .path = path("second.tmr").c_str()}).hash(),
      hash);
}

}  // namespace
}  // namespace tickmarch::testing
