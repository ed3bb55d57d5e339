// The "movement" key of rules and scenarios.
#include "tickmarch/server/game/rules/movement.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tickmarch/maps/generate/generate.h"
#include "tickmarch/server/game/simulation.h"
#include "tickmarch/server/modes/bots/match_info.h"
#include "tickmarch/server/modes/modes.h"
#include "tickmarch/sim/tuning_keys.h"
#include "tickmarch/tests/support/files.h"

namespace tickmarch::server {
namespace {

using ::testing::HasSubstr;

const std::string kPawnRules = "units.pawn = {health = 1}\n";

class MovementKey : public ::testing::Test {
 protected:
  MovementKey() {
    const auto make = [] { return std::make_unique<game::Mode>(); };
    EXPECT_TRUE(modes.add({.name = "phalanx", .make = make, .split_armies = false}));
    folder.write("a.map", "height 1\nwidth 2\nmap\n..\n");
  }

  // Both are on line 2 of their files.
  Result<Scenario> load(const std::string& in_rules, const std::string& in_scenario,
                        const std::string& mode = "sandbox") {
    folder.write("r.toml", kPawnRules + "movement = " + in_rules);
    const std::string text = fmt::format(
        R"({{"map": "a.map", "ticks": 1, "units": [], "rules": "r.toml", "mode": "{}",
             "movement": {}}})",
        mode, in_scenario);
    return load_scenario(folder.write("s.json", text), modes);
  }

  testing::ScratchFolder folder;
  ModeRegistry modes = built_in_modes();
};

TEST_F(MovementKey, ReadsEachKeyFromEitherFile) {
  sim::MovementTuning wanted;
  EXPECT_EQ(load("{}", R"({"max_wait": null})").value().setup.tuning, wanted);
  wanted.give_up_ms = 7'500;
  wanted.settle_ms = 300;
  wanted.avoid_traffic = wanted.split_armies = 0;
  wanted.bypass_cells = 40;
  wanted.bypass_radii = 2;
  wanted.min_gain_ms = 1'250;
  wanted.max_wait_ms = 0;
  const std::string toml =
      "{give_up_time = 7.5, settle_time = 0.3, avoid_traffic = false, split_armies = false, "
      "bypass_cells = 40, bypass_radii = 2, min_gain = 1.25, max_wait = 0}";
  const std::string json =
      R"({"give_up_time": 7.5, "settle_time": 0.3, "avoid_traffic": false, "split_armies": false,
          "bypass_cells": 40, "bypass_radii": 2, "min_gain": 1.25, "max_wait": 0})";
  EXPECT_EQ(load(toml, "null").value().setup.tuning, wanted);
  EXPECT_EQ(load("{}", json).value().setup.tuning, wanted);
}

TEST_F(MovementKey, TheScenarioOverridesTheRulesAndTheRulesTheMode) {
  const sim::MovementTuning both =
      load("{max_wait = 1, min_gain = 3}", R"({"max_wait": 2})", "phalanx").value().setup.tuning;
  EXPECT_EQ(both.split_armies, 0);
  EXPECT_EQ(both.min_gain_ms, 3'000);
  EXPECT_EQ(both.max_wait_ms, 2'000);
  EXPECT_EQ(load("{split_armies = true}", "{}", "phalanx").value().setup.tuning.split_armies, 1);
}

TEST_F(MovementKey, ReachesAMatchFromALobbyButNotItsClients) {
  const SharedRules rules = rules_from_toml("movement.max_wait = 4\n" + kPawnRules, "").value();
  const auto scenario = std::make_shared<Scenario>(
      plan_match(maps::generate_map({48, 2}).value(), "", **modes.find("phalanx"), rules, {1, 2}, 1)
          .value());
  const Simulation simulation = Simulation::create(scenario).value();
  EXPECT_EQ(simulation.world().setup().tuning.max_wait_ms, 4'000);
  EXPECT_EQ(simulation.world().setup().tuning.split_armies, 0);
  EXPECT_EQ(match_info(simulation).rules, R"({"units":{"pawn":{"health":1}}})");
  EXPECT_EQ(rules_for_clients("[damaged"), "[damaged");
}

TEST_F(MovementKey, ErrorsNameTheFileAndTheKey) {
  const auto error_in = [](const Result<Scenario>& read) { return read ? "none" : read.error(); };
  for (const auto& [key, value, error] : std::vector<std::array<std::string, 3>>{
           {"give_up_time", "4.9", "must be from 5 to 600, not 4.9"},
           {"settle_time", "0", "must be from 0.1 to 4, not 0"},
           {"avoid_traffic", "1", "must be true or false"},
           {"bypass_cells", "257", "must be from 0 to 256, not 257"},
           {"bypass_radii", "1.5", "must be a whole number"},
           {"min_gain", "601", "must be from 0.1 to 600, not 601"},
           {"max_wait", "-1", "must be from 0 to 600, not -1"},
           {"split_army", "true", "is not a known key; did you mean 'split_armies'?"}}) {
    EXPECT_THAT(error_in(load(fmt::format("{{{} = {}}}", key, value), "{}")),
                HasSubstr(fmt::format("r.toml:2: movement.{} {}", key, error)));
    EXPECT_THAT(error_in(load("{}", fmt::format(R"({{"{}": {}}})", key, value))),
                HasSubstr(fmt::format("s.json:2: movement.{} {}", key, error)));
  }
  EXPECT_THAT(error_in(load("{}", "true")), HasSubstr("movement must be an object"));
}

// A replay's values come to the simulation without passing a reader.
TEST_F(MovementKey, TheSimulationRefusesWhatIsOutOfRange) {
  sim::Setup setup = load("{}", "{}").value().setup;
  for (const sim::TuningKey& key : sim::kTuningKeys) {
    for (const int value : {key.low - 1, key.high + 1}) {
      setup.tuning.*key.member = value;
      const Result<void> valid = sim::validate(setup);
      ASSERT_FALSE(valid) << key.name;
      EXPECT_THAT(valid.error(), HasSubstr(fmt::format("movement.{} must be from", key.name)));
    }
    setup.tuning.*key.member = key.high;
    EXPECT_TRUE(sim::validate(setup));
  }
}

}  // namespace
}  // namespace tickmarch::server
