// The modes in examples/, played to their end.
#include <gmock/gmock.h>

#include <algorithm>
#include <set>

#include "tickmarch/server/game/simulation.h"
#include "tickmarch/server/modes/bots/audit.h"
#include "tickmarch/server/modes/bots/bot_seats.h"
#include "tickmarch/server/modes/modes.h"
#include "tickmarch/server/skirmish.h"
#include "tickmarch/tests/support/files.h"

namespace tickmarch::script {
namespace {

using ::testing::ElementsAre;

server::Simulation start_example(const std::string& name) {
  const server::ModeRegistry modes = server::built_in_modes();
  const game::ModeInfo mode =
      modes.open(testing::fixture("../examples/" + name + "/mode.lua")).value();
  server::NamedMap map = server::open_map(mode.default_map, 64, 2, 1).value();
  return server::Simulation::create(
             std::make_shared<const server::Scenario>(
                 server::plan_match(std::move(map.map), map.name, mode,
                                    modes.rules_for(mode, {}).value(), {1, 2}, 1)
                     .value()))
      .value();
}

std::vector<game::UnitId> units_of(const game::Game& game, game::PlayerId player,
                                   std::string_view type) {
  std::vector<game::UnitId> found;
  for (const game::UnitId unit : game.units()) {
    if (game.owner_of(unit) == player && game.types()[game.type_of(unit)].name == type) {
      found.push_back(unit);
    }
  }
  return found;
}

void play_until(server::Simulation& simulation, sim::Tick tick) {
  while (simulation.tick() < tick && !simulation.outcome()) simulation.step({});
}

TEST(HillExample, TheTeamThatIsAloneOnTheHillWins) {
  server::Simulation hill = start_example("hill");
  const game::Game& game = hill.game();
  play_until(hill, 400);
  const int points = game.player_field(1, 0);
  play_until(hill, 440);
  EXPECT_EQ(game.player_field(1, 0), points);

  const std::vector<game::UnitId> squad = units_of(game, 1, "infantry");
  const sim::Order shout{.player = 1, .kind = game::own_order(0), .units = {squad.front()}};
  hill.step({.orders = {shout, shout}});
  EXPECT_TRUE(hill.verdicts()[0]);
  EXPECT_EQ(hill.verdicts()[1].error(), "your units are hoarse");
  const std::vector<game::UnitId> enemies = units_of(game, 2, "infantry");
  EXPECT_TRUE(std::ranges::any_of(enemies, [&](game::UnitId unit) { return game.busy(unit); }));

  hill.step({.orders = {{.player = 2, .units = enemies, .to = {centre_of(game.starts()[1])}}}});
  play_until(hill, 2000);
  EXPECT_THAT(hill.outcome().value().winners, ElementsAre(1));
  EXPECT_EQ(game.player_field(1, 0), 60);
}

TEST(RealmsExample, BotsUseItsResourcesUpgradeSpellsAndCloakToTheEnd) {
  server::Simulation realms = start_example("realms");
  const game::Game& game = realms.game();
  EXPECT_EQ(units_of(game, game.side(0), "wolf").size(), 6);
  server::BotsWithViews bots = server::BotsWithViews::create(realms, 2).value();
  server::Audit audit;
  std::set<std::string> seen;
  while (!realms.outcome()) {
    realms.step({.orders = bots.play(realms)});
    const Result<void> sound = audit.check(realms);
    ASSERT_TRUE(sound) << sound.error();
    for (const auto& [effect, teams] : realms.effects())
      seen.insert(game.info().effects.at(effect.kind - game::own_effect(0)));
    for (const game::Event& event : realms.events()) {
      if (event.kind == skirmish::kResearched) seen.insert("researched");
      if (event.kind == skirmish::kTrained && game.cloaked(event.unit)) seen.insert("cloaked");
    }
  }
  EXPECT_EQ(realms.outcome()->reason, "victory");
  EXPECT_THAT(seen, ElementsAre("cloaked", "gust", "researched", "shot", "slow"));
  EXPECT_LT(std::ranges::count(game.terrain().cells(), maps::kTrees),
            std::ranges::count(game.map_terrain().cells(), maps::kTrees) - 20);
}

TEST(RealmsExample, ABalloonTakesAPeasantToTheShrineAndAnotherWalksThroughItsGate) {
  server::Simulation realms = start_example("realms");
  const game::Game& game = realms.game();
  const std::vector<game::UnitId> peasants = units_of(game, 1, "peasant");
  const auto order = [&](sim::OrderKind kind, game::UnitId unit, Cell to, game::UnitId target) {
    realms.step({.orders = {{1,
                             kind,
                             false,
                             {unit},
                             {centre_of(to)},
                             target,
                             {},
                             {game.rules().type_named("balloon").value()}}}});
    EXPECT_TRUE(realms.verdicts()[0]) << realms.verdicts()[0].error();
  };
  constexpr int kCrystal = skirmish::kPlayerFields + 1;
  order(skirmish::kTrain, units_of(game, 1, "castle").at(0), {}, game::kNoUnit);
  order(sim::OrderKind::Move, peasants[1], {40, 40}, game::kNoUnit);
  play_until(realms, 8 * 20);
  EXPECT_EQ(cell_of(game.place_of(peasants[1]).at), (Cell{40, 40}));

  play_until(realms, 21 * 20);
  const game::UnitId balloon = units_of(game, 1, "balloon").at(0);
  order(skirmish::kBoard, peasants[0], {}, balloon);
  play_until(realms, 27 * 20);
  order(skirmish::kUnload, balloon, {60, 40}, game::kNoUnit);
  EXPECT_FALSE(game.sees(1, units_of(game, 2, "den").at(0)));
  play_until(realms, 38 * 20);
  EXPECT_EQ(game.player_field(1, kCrystal), 200);
  EXPECT_TRUE(game.sees(1, units_of(game, 2, "den").at(0)));
}

TEST(SurvivalExample, BotsHoldOutUntilDawnAgainstTwentyThousand) {
  server::Simulation survival = start_example("survival");
  const game::Game& game = survival.game();
  server::BotsWithViews bots = server::BotsWithViews::create(survival, 2).value();
  int most_attackers = 0, explosions = 0;
  while (!survival.outcome()) {
    survival.step({.orders = bots.play(survival)});
    most_attackers = std::max(most_attackers, game.player_field(1, skirmish::kPlayerFields));
    for (const auto& shown : survival.effects()) {
      explosions += shown.effect.kind == game::own_effect(skirmish::kEffects) ? 1 : 0;
    }
  }
  EXPECT_EQ(survival.outcome()->reason, "victory");
  EXPECT_THAT(survival.outcome()->winners, ElementsAre(1, 2));
  EXPECT_EQ(survival.tick(), 300 * 20);
  EXPECT_GE(most_attackers, 20'000);
  EXPECT_EQ(explosions, 4);
  for (game::PlayerId player = 1; player <= 2; ++player) {
    EXPECT_GT(game.player_field(player, skirmish::Kills), 1000);
    EXPECT_GT(game.player_field(player, skirmish::Trained), 20);
    EXPECT_GT(game.player_field(player, skirmish::Losses), 0);
  }
}

TEST(SurvivalExample, PlayersWhoDoNothingLose) {
  server::Simulation survival = start_example("survival");
  play_until(survival, 300 * 20);
  EXPECT_EQ(survival.outcome().value().reason, "defeat");
  EXPECT_THAT(survival.outcome()->winners, ElementsAre());
}

TEST(SurvivalExample, ATombWakesItsWaveAndACacheGivesItsGoldOnce) {
  server::Simulation survival = start_example("survival");
  const game::Game& game = survival.game();
  const sim::Order stop{
      .player = 1, .kind = sim::OrderKind::Stop, .units = units_of(game, 1, "worker")};
  survival.step(
      {.orders = {stop,
                  {.player = 1, .units = {stop.units.front()}, .to = {centre_of({37, 37})}}}});
  const int gold = game.player_field(1, skirmish::Gold);
  play_until(survival, 34 * 20);
  EXPECT_EQ(game.player_field(1, skirmish::Gold), gold + 2000);
  EXPECT_EQ(units_of(game, game.side(0), "ghoul").size(), 80);
}

}  // namespace
}  // namespace tickmarch::script
