// Matches that go on from a replay's track and log, as those of release 0.1 must.
#include "tickmarch/server/game/replay/rebuild.h"

#include <gmock/gmock.h>

#include <map>

#include "tickmarch/maps/random.h"
#include "tickmarch/server/game/match/match.h"
#include "tickmarch/server/game/match/migration.h"
#include "tickmarch/server/game/replay/track_player.h"
#include "tickmarch/server/modes/bots/audit.h"
#include "tickmarch/server/modes/bots/bot_seats.h"
#include "tickmarch/server/modes/modes.h"
#include "tickmarch/server/skirmish.h"
#include "tickmarch/tests/support/files.h"

namespace tickmarch::server {
namespace {

using game::UnitId;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

Replay kept(const std::string& path) { return Replay::open(testing::fixture(path)).value(); }

Match resumed(const Replay& replay, sim::Tick tick, std::unique_ptr<Sink> sink = nullptr) {
  return Match::resume(replay, built_in_modes(), {.tick = tick, .sink = std::move(sink)})
      .value()
      .match;
}

// From the track, even where the replay could be simulated.
Scenario rebuilt_scenario(const Replay& replay, sim::Tick tick) {
  Scenario earlier = *replay.start()->scenario;
  earlier.rules = rules_from_json(earlier.rules->json).value();
  return migrated(earlier, rebuild_situation(replay, tick).value(),
                  built_in_modes().open(earlier.mode.name).value(), earlier.rules)
      .value();
}

Simulation rebuilt(const Replay& replay, sim::Tick tick) {
  return Simulation::create(std::make_shared<Scenario>(rebuilt_scenario(replay, tick))).value();
}

void expect_as_in_track(const Simulation& match, const Replay& replay) {
  TrackPlayer track(replay);
  ASSERT_TRUE(track.seek(match.tick()));
  EXPECT_EQ(match.ground(), track.ground());
  const UnitTable was = track.units(), is = match.units();
  ASSERT_TRUE(std::ranges::equal(is.player, was.player));
  for (const UnitId unit : match.game().units()) {
    const std::uint32_t slot = game::slot_of(unit);
    EXPECT_EQ(std::pair(unit, is.type[slot]), std::pair(was.id(slot), was.type[slot]));
    EXPECT_TRUE(within(is.at(slot), was.at(slot), kCell / 4)) << unit;
    // The first release had aircraft at a height of 0.
    const sim::Setup& setup = match.scenario().setup;
    const bool flies = setup.movement_classes[setup.unit_types[is.type[slot]].movement_class].flies;
    EXPECT_TRUE(flies || std::abs(is.height[slot] - was.height[slot]) < kCell / 2) << unit;
    for (std::size_t field = 0; field < was.fields.size(); ++field) {
      if (field == skirmish::Doing) continue;  // a unit that is to fight has yet to find its foe
      EXPECT_EQ(is.fields[field][slot], was.fields[field][slot]) << unit << ", field " << field;
    }
  }
  for (sim::PlayerId player = 1; player <= match.game().player_count(); ++player)
    EXPECT_TRUE(std::ranges::equal(match.player_fields(player), track.player_fields(player)));
}

TEST(Rebuild, EachMatchOfTheFirstReleaseGoesOnFromAnyTick) {
  for (const std::string path : {"release/0.1/files/skirmish.tmr", "release/0.1/files/hosted.tmr",
                                 "server/replays/sandbox-1-simulation-1.tmr",
                                 "server/replays/skirmish-1-simulation-1.tmr"}) {
    const Replay replay = kept(path);
    ASSERT_FALSE(can_simulate(replay, built_in_modes()));
    for (sim::Tick tick = 0; tick < replay.last_tick(); tick += replay.last_tick() / 7) {
      SCOPED_TRACE(path + " at " + std::to_string(tick));
      Match match = resumed(replay, tick);
      ASSERT_EQ(match.simulation().tick(), tick);
      expect_as_in_track(match.simulation(), replay);
      Audit audit;
      for (int step = 0; step < 60 && !match.over(); ++step) {
        match.step();
        if (match.scenario().mode.name != "skirmish") continue;
        const Result<void> sound = audit.check(match.simulation());
        ASSERT_TRUE(sound) << sound.error();
      }
    }
  }
}

// In the original, units 0 to 2 had a move and a queued formation, 3 patrolled from (8.5, 8.5) to
// (40.5, 8.5), 4 had a move, 5 followed it, and 6 held its ground.
TEST(Rebuild, ASandboxKeepsEachKindOfOrder) {
  const Replay replay = kept("server/replays/sandbox-1-simulation-1.tmr");
  Simulation match = rebuilt(replay, 40);
  const game::Game& game = match.game();
  const auto kinds_of = [&](UnitId unit) {
    std::vector<sim::OrderKind> kinds(game.order_count(unit));
    for (std::size_t i = 0; i < kinds.size(); ++i) kinds[i] = game.order_at(unit, i).value().kind;
    return kinds;
  };
  using enum sim::OrderKind;
  EXPECT_EQ(kinds_of(0), (std::vector{Move, Formation}));
  EXPECT_EQ(kinds_of(3), (std::vector{Move, Patrol}));
  EXPECT_EQ(game.order_at(3, 0).value().to.at, centre_of({8, 8}));
  EXPECT_EQ(kinds_of(4), (std::vector{Move}));
  EXPECT_EQ(game.order_at(5, 0).value().target, 4);
  EXPECT_FALSE(game.busy(6));
  EXPECT_EQ(rebuilt(replay, 240).game().order_count(3), 0);
}

TEST(Rebuild, ASkirmishFinishesWhatItWasBuildingAndTraining) {
  const Replay replay = kept("server/replays/skirmish-1-simulation-1.tmr");
  TrackPlayer original(replay);
  ASSERT_TRUE(original.seek(400));
  for (const sim::Tick tick : {3, 60, 150}) {
    Match match = resumed(replay, tick);
    while (match.simulation().tick() < 400) match.step();
    for (sim::PlayerId player = 1; player <= 2; ++player) {
      for (const int field : {skirmish::Built, skirmish::Trained, skirmish::Spent}) {
        EXPECT_EQ(match.simulation().player_fields(player)[field],
                  original.player_fields(player)[field])
            << "from " << tick << ", field " << field;
      }
    }
  }
  EXPECT_EQ(
      original.player_fields(1)[skirmish::Built] + original.player_fields(2)[skirmish::Trained], 2);
}

TEST(Rebuild, ItsOwnReplayBeginsAtThatTickVerifiesAndResumes) {
  const testing::ScratchFolder folder;
  const std::filesystem::path file = folder.path() / "new.tmr";
  Match match = resumed(kept("release/0.1/files/hosted.tmr"), 30, create_file(file).value());
  for (int step = 0; step < 50; ++step) match.step();
  ASSERT_TRUE(match.finish("stopped")->wait());

  const Replay replay = Replay::open(file).value();
  const ReplaySummary summary = replay.summarise();
  EXPECT_THAT(summary.damage, IsEmpty());
  EXPECT_EQ(summary.players, kept("release/0.1/files/hosted.tmr").summarise().players);
  EXPECT_EQ(std::pair(replay.first_tick(), summary.ticks), std::pair(30U, 80U));
  EXPECT_EQ(resumed(replay, 80).simulation().hash(), match.simulation().hash());
  expect_as_in_track(rebuilt(replay, 55), replay);
  EXPECT_EQ(Match::resume(replay, built_in_modes(), {.tick = 29}).error(), "it begins at tick 30");
}

TEST(Rebuild, AModeThatIsGoneIsNamed) {
  EXPECT_THAT(
      Match::resume(kept("server/replays/bygone-3-simulation-1.tmr"), built_in_modes(), {.tick = 9})
          .error(),
      HasSubstr("it needs the game mode 'bygone'"));
}

// With today's simulation, the exact match is there to compare with.
TEST(Rebuild, BotsUnderFogAreFoundAtTheSameWorkWithTheSameKnowledge) {
  const testing::ScratchFolder folder;
  const std::filesystem::path file = folder.path() / "bots.tmr";
  const ModeRegistry modes = built_in_modes();
  NamedMap map = open_map({}, 96, 2, 3).value();
  Match played =
      Match::create(std::make_shared<Scenario>(plan_match(std::move(map.map), map.name,
                                                          skirmish::skirmish_mode(),
                                                          modes.default_rules(), {1, 2}, 3)
                                                   .value()),
                    {})
          .value();
  played.record_to(create_file(file).value());
  BotSeats bots = BotSeats::create(played.simulation(), 2).value();
  TeamView view(played.simulation(), 1);
  struct Moment {
    std::vector<std::uint8_t> saved;
    std::ptrdiff_t enemies_known;
  };
  const auto enemies_in = [](const TeamView& of) {
    return std::ranges::count(of.frame().player, 2);
  };
  std::map<sim::Tick, Moment> moments;
  while (played.simulation().tick() < 6000 && !played.over()) {
    bots.play(played);
    played.step();
    view.update(played.simulation());
    if (played.simulation().tick() % 1499 == 0)
      moments[played.simulation().tick()] = {played.simulation().save(), enemies_in(view)};
  }
  ASSERT_TRUE(played.finish("stopped")->wait());
  ASSERT_GE(moments.size(), 3);
  ASSERT_GT(moments.rbegin()->second.enemies_known, 0);

  const Replay replay = Replay::open(file).value();
  for (const auto& [tick, moment] : moments) {
    SCOPED_TRACE(tick);
    Simulation exact =
        Simulation::load(std::make_shared<Scenario>(played.scenario()), moment.saved).value();
    Simulation match = rebuilt(replay, tick);
    expect_as_in_track(match, replay);
    EXPECT_LE(std::abs(enemies_in(TeamView(match, 1)) - moment.enemies_known), 2);
    const auto works_alike = [&](UnitId unit) {
      const auto kind_in = [&](const Simulation& one) {
        return one.game()
            .order_at(unit, 0)
            .value_or(game::Order{.kind = sim::OrderKind::Stop})
            .kind;
      };
      return kind_in(match) == kind_in(exact) ||
             match.game().field(unit, skirmish::Doing) == exact.game().field(unit, skirmish::Doing);
    };
    EXPECT_GE(std::ranges::count_if(match.game().units(), works_alike),
              match.game().units().size() * 95 / 100);
    for (int step = 0; step < 600; ++step) {
      exact.step({});
      match.step({});
    }
    for (sim::PlayerId player = 1; player <= 2; ++player) {
      const auto has = [&](const Simulation& one, int field) {
        return one.player_fields(player)[field];
      };
      // Each worker begins its digging again, which may cost it a load of 10.
      EXPECT_NEAR(has(match, skirmish::Gathered), has(exact, skirmish::Gathered),
                  10 * has(exact, skirmish::Workers));
      EXPECT_EQ(has(match, skirmish::Trained), has(exact, skirmish::Trained));
      EXPECT_EQ(has(match, skirmish::Built), has(exact, skirmish::Built));
    }
  }
}

TEST(Rebuild, AForgedSituationIsRefusedOrPlays) {
  const Scenario honest = rebuilt_scenario(kept("server/replays/skirmish-1-simulation-1.tmr"), 150);
  Random random(1);
  int refused = 0;
  for (int round = 0; round < 300; ++round) {
    Situation forged = *honest.situation;
    const auto any = [&](auto& list) -> auto& {
      return list[random.below(static_cast<int>(list.size()))];
    };
    const auto wild = [&] {
      return std::array{0, 1, 3, 9, 255, -1, 70'000, INT32_MAX, INT32_MIN}[random.below(9)];
    };
    for (int left = 3; left > 0; --left) {
      any(any(forged.fields)) = wild();
      any(any(forged.status)) = wild();
    }
    any(any(forged.players).fields) = wild();
    any(any(forged.players).status) = wild();
    any(forged.orders).kind =
        static_cast<sim::OrderKind>(random.below(16) + 1024 * random.below(2));
    any(forged.orders).target = wild();
    any(forged.orders).to.at.x = wild();
    if (round % 4 == 1) any(forged.slots).unit.type = static_cast<std::uint8_t>(wild());
    if (round % 4 == 2) any(forged.slots).unit.player = static_cast<sim::PlayerId>(wild());
    if (round % 4 == 3) any(forged.slots).unit.place = {{wild(), wild()}, wild()};
    auto scenario = std::make_shared<Scenario>(honest);
    scenario->situation = std::make_shared<Situation>(std::move(forged));
    Result<Simulation> match = Simulation::create(std::move(scenario));
    refused += match ? 0 : 1;
    for (int step = 0; match && step < 20; ++step) match->step({});
  }
  EXPECT_THAT(refused, ::testing::AllOf(::testing::Gt(20), ::testing::Lt(200)));
}

}  // namespace
}  // namespace tickmarch::server
