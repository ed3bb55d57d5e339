#include "tickmarch/server/hosting/room/match_runner.h"

#include <gmock/gmock.h>

#include <future>

#include "tickmarch/tests/server/hosting/hosted.h"

namespace tickmarch::server {
namespace {

using ::testing::HasSubstr;

struct MatchRunnerTest : ::testing::Test, Hosted {
  MatchRunner::Played play(bool steps) {
    runner.play(steps);
    EXPECT_EQ(runner.source(), nullptr);
    for (;; std::this_thread::yield()) {
      if (auto played = runner.collect()) return *played;
    }
  }

  WorkerPool pool{1};
  MatchRunner runner{pool};
};

TEST_F(MatchRunnerTest, PreparesInTheBackgroundWithoutBlocking) {
  std::promise<void> may_finish;
  runner.prepare(
      [&](const Lineup& lineup) {
        may_finish.get_future().wait();
        return sandbox().make_source(lineup);
      },
      {});
  EXPECT_EQ(runner.poll(), false);
  EXPECT_TRUE(runner.is_preparing());
  may_finish.set_value();
  EXPECT_EQ(runner.poll(true), true);
  EXPECT_EQ(runner.info().width, 64);
}

TEST_F(MatchRunnerTest, ATurnThatGetsLittleOfACoreIsNotTakenForBlocked) {
  std::promise<void> computed, may_finish;
  runner.prepare(
      [&](const Lineup& lineup) {
        for (const auto start = std::clock(); std::clock() - start < CLOCKS_PER_SEC / 10;) continue;
        computed.set_value();
        may_finish.get_future().wait();
        return sandbox().make_source(lineup);
      },
      {});
  computed.get_future().wait();
  EXPECT_EQ(runner.time_running(now.steady), 0s);
  EXPECT_LT(runner.time_running(now.steady + 1s), 500ms);
  EXPECT_EQ(runner.time_running(now.steady + 1min), 1min);
  may_finish.set_value();
  EXPECT_EQ(runner.poll(true), true);
}

TEST_F(MatchRunnerTest, RemembersWhyPreparingFailed) {
  using Made = Result<std::unique_ptr<MatchSource>>;
  const std::map<std::string, SourceFactory> factories = {
      {"no map", [](const Lineup&) -> Made { return fail("no map"); }},
      {"no memory", [](const Lineup&) -> Made { throw std::runtime_error("no memory"); }},
      {"an exception of unknown type", [](const Lineup&) -> Made { throw 1; }}};
  for (const auto& [error, factory] : factories) {
    MatchRunner failing(pool);
    failing.prepare(factory, {});
    for (int poll = 0; poll < 2; ++poll) EXPECT_EQ(failing.poll(true), fail(error));
  }
}

TEST_F(MatchRunnerTest, RecordsFromBeginToFinishAndKeepsItsTick) {
  runner.prepare(sandbox().make_source, {});
  ASSERT_EQ(runner.poll(true), true);
  runner.note(NoteKind::Chat, 1, "Ada", "too early");
  runner.begin();
  for (int tick = 0; tick < 3; ++tick) EXPECT_EQ(play(true).first_tick, tick);
  runner.note(NoteKind::Chat, 1, "Ada", "hello");
  ASSERT_TRUE(runner.finish({"stopped"})->wait());
  runner.note(NoteKind::Chat, 1, "Ada", "too late");

  EXPECT_EQ(runner.source(), nullptr);
  EXPECT_EQ(runner.tick(), 3);
  const std::vector<Note> notes = Replay::open(runner.replay_file()).value().timeline().notes;
  ASSERT_EQ(notes.size(), 1);
  EXPECT_EQ(notes[0].text, "hello");
}

TEST_F(MatchRunnerTest, AnOrderWaitsForATurnThatSteps) {
  runner.prepare(sandbox().make_source, {});
  ASSERT_EQ(runner.poll(true), true);
  runner.submit({.player = 1, .order = {.units = {0}, .to = {-1, 0}}});
  EXPECT_TRUE(play(false).orders.empty());
  EXPECT_THAT(play(true).orders.at(0).verdict.error(), HasSubstr("outside the map"));
}

TEST_F(MatchRunnerTest, OnlyASoundMatchThatHasBegunHasAStanding) {
  runner.prepare(skirmish().make_source, {.teams = {1, 2}});
  ASSERT_EQ(runner.poll(true), true);
  EXPECT_EQ(runner.with_standing({"stopped"}).result_json, "");
  runner.begin();
  EXPECT_THAT(runner.with_standing({"stopped"}).result_json, HasSubstr("gold"));
  EXPECT_EQ(runner.with_standing({"victory", "{}"}).result_json, "{}");
  runner.set_failed("broken");
  EXPECT_EQ(runner.with_standing({"error"}).result_json, "");
}

}  // namespace
}  // namespace tickmarch::server
