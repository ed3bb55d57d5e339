// This program links the game and modes libraries and no network library, so it also proves that
// a whole match needs none.
#include "tickmarch/server/modes/modes.h"

#include <gmock/gmock.h>

#include "tickmarch/maps/generate/generate.h"
#include "tickmarch/server/game/match/match.h"
#include "tickmarch/server/modes/bots/bot_seats.h"
#include "tickmarch/server/modes/bots/match_info.h"
#include "tickmarch/server/modes/sandbox/sandbox.h"
#include "tickmarch/server/skirmish.h"
#include "tickmarch/tests/support/files.h"

namespace tickmarch::server {
namespace {

using ::testing::ElementsAre;

std::shared_ptr<const Scenario> short_skirmish(const ModeRegistry& modes) {
  Scenario scenario = plan_match(maps::generate_map({64, 2, 1}).value(), "test",
                                 *modes.find("skirmish").value(), modes.default_rules(), {1, 2}, 1)
                          .value();
  scenario.ticks = 1200;
  return std::make_shared<const Scenario>(std::move(scenario));
}

TEST(BuiltInModes, BotsPlayASkirmishWhoseReplayVerifies) {
  const ModeRegistry modes = built_in_modes();
  const testing::ScratchFolder folder;
  Match match = Match::create(short_skirmish(modes), {}).value();
  match.record_to(create_file(folder.path() / "m.tmr").value());
  BotSeats bots = BotSeats::create(match.simulation(), 2).value();
  std::uint64_t accepted = 0;
  while (!match.over()) {
    bots.play(match);
    match.step();
    for (const Result<void>& verdict : match.verdicts()) accepted += verdict ? 1 : 0;
  }
  ASSERT_TRUE(match.finish("time limit")->wait());
  for (sim::PlayerId player = 1; player <= 2; ++player) {
    EXPECT_GT(match.simulation().player_fields(player)[skirmish::Gathered], 0);
    EXPECT_GT(match.simulation().player_fields(player)[skirmish::Trained], 0);
  }

  const Replay replay = Replay::open(folder.path() / "m.tmr").value();
  EXPECT_EQ(replay.summarise().orders, accepted);
  LogPlayer log = LogPlayer::create(replay, modes).value();
  ASSERT_TRUE(log.seek(1200));
  EXPECT_EQ(log.simulation().hash(), match.simulation().hash());
}

TEST(BuiltInModes, EachOrderOfABurstIsJudgedAfterThoseBeforeIt) {
  const ModeRegistry modes = built_in_modes();
  const testing::ScratchFolder folder;
  Match match = Match::create(short_skirmish(modes), {}).value();
  match.record_to(create_file(folder.path() / "m.tmr").value());
  const game::Game& game = match.simulation().game();
  const game::UnitId base = game.units().front();
  const std::uint8_t worker = game.rules().traits[game.type_of(base)].makes.front();
  const int gold = game.player_field(1, skirmish::Gold), cost = game.rules().traits[worker].cost;
  for (int i = 0; i < 10; ++i)
    match.submit({.kind = skirmish::kTrain, .units = {base}, .data = {worker}});
  match.step();

  const int accepted = std::min(gold / cost, skirmish::kMaxTraining);
  ASSERT_EQ(match.verdicts().size(), 10);
  for (int i = 0; i < 10; ++i) EXPECT_EQ(match.verdicts()[i].has_value(), i < accepted) << i;
  EXPECT_THAT(match.verdicts().back().error(), ::testing::HasSubstr("not enough gold"));
  EXPECT_EQ(game.player_field(1, skirmish::Gold), gold - accepted * cost);

  ASSERT_TRUE(match.finish("stopped")->wait());
  const Replay replay = Replay::open(folder.path() / "m.tmr").value();
  EXPECT_EQ(replay.summarise().orders, accepted);
  EXPECT_TRUE(LogPlayer::create(replay, modes).value().seek(1));
}

TEST(BuiltInModes, EachRegistryIsItsOwn) {
  ModeRegistry modes = built_in_modes();
  ASSERT_TRUE(modes.add({.name = "chess", .make = sandbox_mode().make}));
  EXPECT_THAT(modes.names(), ElementsAre("sandbox", "skirmish", "chess"));
  EXPECT_THAT(built_in_modes().names(), ElementsAre("sandbox", "skirmish"));
}

TEST(BuiltInModes, AScenarioWithoutAModeOrRulesIsRefused) {
  Scenario no_mode = *short_skirmish(built_in_modes()), no_rules = no_mode;
  no_mode.mode = {};
  no_rules.rules = nullptr;
  EXPECT_FALSE(Simulation::create(std::make_shared<Scenario>(no_mode)));
  EXPECT_FALSE(Simulation::create(std::make_shared<Scenario>(no_rules)));
}

TEST(MatchInfo, HasTheRulesUnlessUnitsOnlyMoveBothLiveAndInAReplay) {
  const ModeRegistry modes = built_in_modes();
  const auto sandbox =
      std::make_shared<const Scenario>(make_sandbox({.map_size = 48, .units = 1}).value());
  for (const auto& scenario : {sandbox, short_skirmish(modes)}) {
    const Simulation simulation = Simulation::create(scenario).value();
    const net::MatchInfo live = match_info(simulation);
    EXPECT_EQ(simulation.game().rules().json, modes.default_rules()->json);
    EXPECT_EQ(live.rules, scenario == sandbox ? "" : modes.default_rules()->json);
    EXPECT_EQ(match_info(decode_start(encode_start({simulation.shared_scenario(),
                                                    simulation.game().player_count()}))
                             .value(),
                         modes),
              live);
  }
}

}  // namespace
}  // namespace tickmarch::server
