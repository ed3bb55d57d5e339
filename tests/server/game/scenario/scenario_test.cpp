#include "tickmarch/server/game/scenario/scenario.h"

#include <gmock/gmock.h>

#include "tickmarch/server/modes/modes.h"
#include "tickmarch/server/modes/sandbox/sandbox.h"
#include "tickmarch/tests/server/game/scenario/parse_order.h"
#include "tickmarch/tests/support/files.h"

namespace tickmarch::server {
namespace {

using ::testing::HasSubstr;

class ScenarioFile : public ::testing::Test {
 protected:
  // `more` begins on line 3.
  Result<Scenario> load(const std::string& more, const std::string& types = R"({"a": {}})",
                        const LoadOptions& loading = {}) {
    return load_text(R"({"map": "a.map", "ticks": 10, "unit_types": )" + types + R"(,
        "units": [{"player": 1, "type": "a", "at": [0.5, 1.25]}, {"player": 2, "type": "a", "at": [3.9999, 0]}]
        )" + more + "}",
                     loading);
  }
  Result<Scenario> load_text(const std::string& text, const LoadOptions& loading = {}) {
    return load_scenario(folder.write("s.json", text), built_in_modes(), loading);
  }
  static std::string error_of(const Result<Scenario>& result) {
    return result ? "no error" : result.error();
  }

  testing::ScratchFolder folder;
  std::filesystem::path map = folder.write("a.map", "height 2\nwidth 4\nmap\n..S.\n....\n");
};

TEST_F(ScenarioFile, ReadsUnitsAndKeepsEachInItsCell) {
  const Scenario scenario = load("").value();
  EXPECT_EQ(scenario.ticks, 10);
  EXPECT_EQ(scenario.map_name, "a.map");
  EXPECT_EQ(scenario.setup.units,
            (std::vector<sim::Spawn>{{1, 0, {{512, 1280}}}, {2, 0, {{4 * kCell - 1, 0}}}}));
  EXPECT_EQ(scenario.setup.unit_types, std::vector{sim::UnitType{.name = "a"}});
}

TEST_F(ScenarioFile, ReadsTypesClassesAndLinks) {
  const sim::Setup setup =
      load(R"(, "costs": {"S": 3, "W": 5}, "path_budget": 77, "ticks_per_second": 30,
              "movement_classes": {"hover": {"like": "amphibious", "costs": {"H": 0}}},
              "links": [{"from": [0, 0], "to": [3, 1, 2], "cost": 7, "two_way": true}])",
           R"({"a": {"radius": 0.5, "speed": 2, "acceleration": 3, "turn_rate": 90, "mass": 9,
                     "class": "hover"}})")
          .value()
          .setup;
  EXPECT_EQ(setup.unit_types[0], (sim::UnitType{"a", 512, 2048, 3072, 90, 9, 4}));
  EXPECT_EQ(setup.movement_classes[0].costs['W'], 5);
  const maps::Costs& hover = setup.movement_classes[4].costs;
  EXPECT_EQ((std::array{hover['S'], hover['W'], hover['H']}),
            (std::array<std::uint8_t, 3>{3, 1, 0}));
  const Place far{{3072, 1024}, 2048};
  EXPECT_EQ(setup.map.links, (std::vector<maps::Link>{{{}, far, 7}, {far, {}, 7}}));
  EXPECT_EQ(setup.path_budget, 77);
  EXPECT_EQ(setup.ticks_per_second, 30);
}

TEST_F(ScenarioFile, SortsTheScriptByTickAndKeepsItsOrderWithinOne) {
  const Script script = load(R"(, "orders": [
      {"tick": 4, "player": 1, "order": "follow", "units": [0], "target": 1},
      {"tick": 2, "player": 2, "order": "hold", "units": [1]},
      {"tick": 4, "player": 1, "order": "formation", "units": [0], "to": [2, 1], "facing": [0, -0.01], "queued": true}],
      "edits": [{"tick": 2, "edit": "clear", "from": [3, 0], "to": [1, 1]}])")
                            .value()
                            .script;
  using enum sim::OrderKind;
  EXPECT_EQ(script,
            (Script{{2, {{{2, Hold, false, {1}}}, {{maps::EditKind::Clear, {{1, 0}, {3, 1}}}}}},
                    {4,
                     {{{1, Follow, false, {0}, {}, 1},
                       {1, Formation, true, {0}, {{2048, 1024}}, 0, {0, -kCell}}}}}}));
}

TEST_F(ScenarioFile, ErrorsNameTheFileTheLineAndTheKey) {
  const auto order = [](const std::string& rest) {
    return ", \"orders\": [\n{\"tick\": 0, \"player\": 1, " + rest + "}]";
  };
  for (const auto& [more, error] : std::vector<std::pair<std::string, std::string>>{
           {R"(, "order": [])", "s.json:3: order is not a known key; did you mean 'orders'?"},
           {R"(, "ticks": 5)", "s.json:3: ticks is given twice"},
           {",", "s.json:3: not valid JSON: unexpected '}'"},
           {R"(, "path_budget": 1e999)", "s.json:3: not valid JSON: number overflow"},
           {R"(, "path_budget": "5")", "path_budget must be a whole number"},
           {R"(, "path_budget": 1.5)", "path_budget must be a whole number, not 1.5"},
           {R"(, "graph": "mesh")", "graph cannot be 'mesh'; known are 'grid', 'navmesh'"},
           {R"(, "costs": {"S": 17})", "costs.S must be from 0 to 16, not 17"},
           {R"(, "costs": {"swamp": 2})", "costs.swamp is not a kind of terrain"},
           {R"(, "costs": {"S": 2, "S": 3})", "costs.S is given twice"},
           {R"(, "links": )" + std::string(1'000'000, '['), "s.json:3: nested more than 16 deep"},
           {R"(, "edits": [{"tick": 0, "edit": "block", "from": [0, 0], "to": [4, 0]}])",
            "edits[0].to[0] must be from 0 to 3, not 4"},
           {order(R"("order": "mvoe")"),
            "s.json:4: orders[0].order cannot be 'mvoe'; did you mean"},
           {order(R"("order": "move", "units": [0])"), "orders[0] needs 'to'"},
           {order(R"("order": "stop", "units": [1])"),
            "orders[0].units: unit 1 belongs to player 2"},
           {order(R"("order": "stop", "units": [2])"), "orders[0].units: there is no unit 2"},
           {order(R"("order": "stop", "units": [0], "to": [1, 1])"),
            "to has no meaning for a 'stop'"},
           {order(R"("order": "move", "units": [0], "to": [4, 1])"), "to is outside the 4x2 map"},
           {order(R"("order": "move", "units": [0], "to": [-0.0001, 1])"),
            "outside the 4x2 map"}}) {
    EXPECT_THAT(error_of(load(more)), HasSubstr(error));
  }
  EXPECT_THAT(error_of(load("", R"({"b": {}})")),
              HasSubstr("s.json:2: units[0].type cannot be 'a'"));
  EXPECT_THAT(error_of(load("", R"({"a": {"radius": 0}})")),
              HasSubstr("unit_types.a.radius must be from 0.1 to 8, not 0"));
  EXPECT_THAT(error_of(load_text("")), HasSubstr("s.json:1: not valid JSON"));
  EXPECT_THAT(error_of(load_text("[]")), HasSubstr("the top level must be an object"));
  folder.write("a.map", "height 2\nwidth 4\nmap\n....\n");
  EXPECT_THAT(error_of(load("")), HasSubstr("a.map:4: the file ends after 1 of 2 rows"));
}

TEST_F(ScenarioFile, TheGraphOfTheCallOverridesThatOfTheFile) {
  const std::string navmesh = R"(, "graph": "navmesh")";
  EXPECT_FALSE(load(navmesh).value().setup.map.navmesh.empty());
  EXPECT_EQ(load(navmesh, R"({"a": {}})", {sim::Graph::Grid}).value().setup.graph,
            sim::Graph::Grid);
}

TEST_F(ScenarioFile, TakesItsDefaultsAndItsRulesOfPlayFromTheRegistry) {
  const auto make = [] { return std::make_unique<game::Mode>(); };
  const SharedRules rules = rules_from_toml("[units.pawn]\nhealth = 1", "").value();
  ModeRegistry modes({.name = "drill", .make = make, .movement_only = true}, rules);
  ASSERT_TRUE(modes.add({.name = "sandbox", .make = make}));
  const auto load_with = [&](const std::string& keys) {
    return load_scenario(
        folder.write("s.json", R"({"map": "a.map", "ticks": 1, "units": [], )" + keys + "}"),
        modes);
  };
  const std::string own_types = R"("unit_types": {"a": {}})";
  const std::string order =
      R"("orders": [{"tick": 0, "player": 1, "order": "stop", "units": [5]}])";

  const Scenario drill = load_with(own_types).value();
  EXPECT_EQ(drill.mode.name, "drill");
  EXPECT_EQ(drill.rules, rules);
  EXPECT_THAT(error_of(load_with(own_types + ", " + order)), HasSubstr("there is no unit 5"));

  // The name "sandbox" means nothing to the engine.
  EXPECT_THAT(error_of(load_with(R"("mode": "sandbox", )" + own_types)),
              HasSubstr("the rules define the types"));
  EXPECT_EQ(load_with(R"("mode": "sandbox", )" + order).value().setup.unit_types, rules->types);
}

TEST_F(ScenarioFile, MayOrderAUnitThatItsModeCouldHandOver) {
  ModeRegistry modes({.name = "trade", .make = [] { return std::make_unique<game::Mode>(); }},
                     rules_from_toml("[units.pawn]\nhealth = 1", "").value());
  const Result<Scenario> scenario = load_scenario(folder.write("s.json", R"({"map": "a.map",
      "ticks": 9, "units": [{"player": 1, "type": "pawn", "at": [0.5, 0.5]}],
      "orders": [{"tick": 5, "player": 2, "order": "stop", "units": [0]}]})"),
                                                  modes);
  EXPECT_TRUE(scenario) << scenario.error();
}

TEST(OrderJson, TakesNoTickOrPlayer) {
  EXPECT_EQ(parse_order(R"({"order": "move", "units": [3, 1], "to": [1.5, 2, -1]})").value(),
            (sim::Order{.units = {3, 1}, .to = {{1536, 2048}, -1024}}));
  EXPECT_THAT(parse_order(R"({"order": "stop", "units": [], "player": 2})").error(),
              HasSubstr("player is not a known key"));
  EXPECT_THAT(parse_order("\xFF").error(), HasSubstr("\\xff"));
}

TEST_F(ScenarioFile, SandboxArmiesNeverShareACell) {
  const Scenario full = make_sandbox({.map = map, .players = 2, .units = 4}).value();
  std::set<std::pair<int, int>> cells;
  for (const sim::Spawn& spawn : full.setup.units)
    cells.emplace(spawn.place.at.x, spawn.place.at.y);
  EXPECT_EQ(cells.size(), 8);
  EXPECT_EQ(std::ranges::count(full.setup.units, 2, &sim::Spawn::player), 4);
  EXPECT_EQ(error_of(make_sandbox({.map = map, .players = 3, .units = 3})),
            "a.map: there is no room for 3 armies of 3 units");
}

TEST(Sandbox, EachArmyStandsAtItsStart) {
  const sim::Setup setup = make_sandbox({.map_size = 96, .players = 3, .units = 25}).value().setup;
  ASSERT_EQ(setup.units.size(), 75);
  for (const sim::Spawn& spawn : setup.units) {
    EXPECT_LE(distance(spawn.place.at, centre_of(setup.map.starts[spawn.player - 1])), 3 * kCell);
  }
}

}  // namespace
}  // namespace tickmarch::server
