// What rules alone can add to the skirmish.
#include "tickmarch/tests/server/modes/full_rules.h"

#include <gmock/gmock.h>

#include "tickmarch/tests/server/modes/skirmish/arena.h"

namespace tickmarch::testing {
namespace {

using namespace skirmish;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::SizeIs;

struct FullRules : ::testing::Test {
  FullRules() { arena.add_homes(); }
  maps::Terrain& map() { return arena.scenario.setup.map.terrain; }
  bool is_aboard(UnitId unit) { return arena.game().carrier_of(unit) != game::kNoUnit; }
  std::ptrdiff_t trees() {
    return std::ranges::count(arena.game().terrain().cells(), maps::kTrees);
  }

  Arena arena{server::rules_from_toml(kFullRules, "full.toml").value()};
};

constexpr int kSteel = 0, kChivalry = 1;

TEST_F(FullRules, CustomValuesKeepTheirKinds) {
  const game::Rules& rules = *arena.scenario.rules;
  EXPECT_EQ(rules.custom, (game::Custom{{"level", 3}}));
  EXPECT_EQ(rules.properties.member("share").number(100), 25);
  EXPECT_EQ(rules.properties.member("motto").text, "onward");
  EXPECT_EQ(rules.properties.member("waves").members.at(1).text, "2.5");
  EXPECT_EQ(rules.properties.member("boss").member("fast").flag(), true);
  EXPECT_EQ(server::rules_from_json(rules.json).value()->properties, rules.properties);
}

TEST(FullRulesFile, AMistakeIsNamedWithItsLine) {
  const auto error_with = [](std::string_view text, std::string_view replacement) {
    std::string toml(kFullRules);
    toml.replace(toml.find(text), text.size(), replacement);
    const Result<server::SharedRules> rules = server::rules_from_toml(toml, "full.toml");
    return rules ? "no error" : rules.error();
  };
  EXPECT_EQ(error_with("wood = 100", "wod = 100"),
            "full.toml:3: start.resources.wod is not a resource; did you mean 'wood'?");
  for (const auto& [text, replacement, error] : std::vector<std::array<std::string_view, 3>>{
           {"\"crystal\"]", "\"Crystal\"]", "resources[1]: the name must be a small letter"},
           {"\"crystal\"]", "\"wood\"]", "resources[1] is listed twice"},
           {"\"crystal\"]", R"("a","b","c","d","e","f","g"])", "at most 8 resources"},
           {"amount = 25", "amount = 25, leaves = \"trees\"", "must leave another kind"},
           {"amount = 15", "gold = 15", "geode.gold cannot stand beside"},
           {"[3, 2]", "[3, 2, 1]", "mill.size must be one number, or [x, y]"},
           {"[3, 2]", "[3, 17]", "mill.size[1]"},
           {"depot = [\"wood\"]", "depot = []", "mill.depot is empty"},
           {"improves = [\"soldier\"], ", "", "upgrades.steel must say what it \"improves\""},
           {"steel = {", "guard = {", "upgrades.guard: a type has this name"},
           {"{ guard = \"knight\" }", "{ base = \"knight\" }", "becomes.base is not a unit"},
           {"\"steel\", \"house\"", "\"stel\"", "did you mean 'steel'?"},
           {"aim = \"friend\"", "aim = \"ally\"", "abilities.mend.aim cannot be 'ally'"},
           {"holds = 3", "holds = 1001", "ferry.holds"}}) {
    EXPECT_THAT(error_with(text, replacement), HasSubstr(error));
  }
}

TEST_F(FullRules, EachPlayerStartsWithItsFaction) {
  sim::Setup& setup = arena.scenario.setup;
  setup.units.clear();
  setup.teams = {1, 2};
  setup.map.starts = {{10, 10}, {50, 50}};
  arena.scenario.choices = {{1}, {0}};
  EXPECT_THAT(arena.game().info().choices.at(0).options, ElementsAre("north", "south"));
  EXPECT_THAT(arena.all(1, "spy"), SizeIs(1));
  EXPECT_THAT(arena.all(1, "guard"), SizeIs(0));
  EXPECT_THAT(arena.all(2, "guard"), SizeIs(2));
  EXPECT_THAT(arena.all(2, "worker"), SizeIs(1));
  EXPECT_EQ(arena.has(2, "wood"), 100);
}

TEST_F(FullRules, WorkersFellAWoodFromItsEdgeAndThenStop) {
  arena.scenario.fog = true;
  map().fill({{30, 30}, {33, 32}}, maps::kTrees);
  map().fill({{40, 36}, {40, 36}}, maps::kTrees);
  arena.add(1, "base", 10.5, 10.5);
  arena.add(1, "mill", 24.5, 31);
  const Units workers = {arena.add(1, "worker", 20, 28), arena.add(1, "worker", 20, 29),
                         arena.add(1, "worker", 20, 30)};
  EXPECT_EQ(arena.send(kGather, workers, cells(32.5, 31.5)), "");
  // A trip to the base would take 12 seconds, and there are 39 loads.
  EXPECT_LT(arena.run_until([&] { return arena.notices(kNoMine) == 3; }, 150), 100);
  EXPECT_EQ(trees(), 0);
  EXPECT_EQ(arena.has(1, "wood"), 100 + 13 * 25);
  EXPECT_EQ(arena.has(1, Gold), 500);
}

TEST_F(FullRules, AWorkerLearnsOnlyOnTheSpotThatAnEnemyHasFelledItsTree) {
  arena.scenario.fog = true;
  map().fill({{50, 30}, {50, 30}}, maps::kTrees);
  arena.add(1, "base", 4.5, 30.5);
  arena.add(2, "base", 56.5, 30.5);
  const UnitId late = arena.add(1, "worker", 8, 30), early = arena.add(2, "worker", 53, 30);
  arena.send(kGather, {early}, cells(50.5, 30.5));
  arena.run_until([&] { return trees() == 0; }, 20);
  arena.run(5);
  arena.send(kGather, {late}, cells(50.5, 30.5));
  arena.run_until([&] { return arena.notices(kNoMine) == 2; }, 20);
  EXPECT_GT(arena.at(late).x, 38 * kCell);
}

TEST_F(FullRules, ALoadGoesToADepotThatTakesItAndAMinerKeepsToItsResource) {
  arena.add(1, "base", 10.5, 30.5);
  arena.add(1, "mill", 26.5, 33);
  const UnitId geode = arena.add(sim::kNeutral, "geode", 30, 30);
  arena.add(sim::kNeutral, "mine", 30, 26);
  const UnitId miner = arena.add(1, "miner", 27, 30);
  arena.aim(kGather, {miner}, geode);
  EXPECT_GT(arena.run_until([&] { return arena.has(1, "crystal") == 10; }, 10), 4);
  arena.run_until([&] { return arena.notices(kNoMine) == 1; }, 20);
  EXPECT_EQ(arena.has(1, "crystal"), 15);
  EXPECT_EQ(arena.has(1, Gold), 500);
}

TEST_F(FullRules, APriceTakesEachResourceAndARefundGivesThemBack) {
  const UnitId base = arena.add(1, "base", 10.5, 30.5), worker = arena.add(1, "worker", 20, 30);
  EXPECT_EQ(arena.make(kTrain, {base}, "archer"), "not enough wood: it costs 200");
  arena.make(kBuild, {worker}, "mill", cells(24.5, 30));
  arena.run_until([&] { return !arena.all(1, "mill").empty(); }, 5);
  EXPECT_EQ(arena.has(1, "wood"), 60);
  arena.give({.kind = kCancel, .units = arena.all(1, "mill")});
  arena.run(0.1);
  EXPECT_EQ(arena.has(1, "wood"), 90);
}

TEST_F(FullRules, AnUpgradeIsResearchedOnceAndImprovesOldAndNewUnits) {
  const UnitId base = arena.add(1, "base", 10.5, 30.5), guard = arena.add(1, "guard", 30, 30);
  const UnitId enemy = arena.add(2, "guard", 50, 30);
  EXPECT_EQ(arena.make(kTrain, {base}, "knight"), "it needs steel");
  EXPECT_EQ(arena.set(kResearch, {base}, kChivalry), "it needs steel");
  EXPECT_EQ(arena.set(kResearch, {base}, 2), "the order must name an upgrade");
  arena.set(kResearch, {base}, kSteel);
  arena.run(1);
  EXPECT_EQ(arena.set(kResearch, {base}, kSteel), "steel is researched already, or in a queue");
  arena.give({.kind = kCancel, .units = {base}});
  arena.run(0.1);
  EXPECT_EQ(arena.has(1, Gold), 500);
  EXPECT_EQ(arena.set(kResearch, {base}, kSteel), "");
  arena.make(kTrain, {base}, "guard");
  EXPECT_NEAR(arena.run_until([&] { return arena.notices(kResearched) == 1; }, 5), 2, 0.1);
  EXPECT_EQ(arena.has(1, "upgrades"), 1);
  arena.run(1.5);
  ASSERT_THAT(arena.all(1, "guard"), SizeIs(2));
  for (const UnitId unit : arena.all(1, "guard")) {
    EXPECT_EQ(arena.game().speed_of(unit), 5 * kCell);
    EXPECT_EQ(arena.game().sight_of(unit), 12 * kCell);
  }
  arena.aim(kAttack, {guard}, enemy);
  arena.run_until(
      [&] { return std::max(arena.field(guard, Health), arena.field(enemy, Health)) < 100; }, 10);
  EXPECT_EQ(arena.field(enemy, Health), 85);
  EXPECT_EQ(arena.field(guard, Health), 92);
}

TEST_F(FullRules, AnUpgradeTurnsUnitsIntoOthersOnTheMarch) {
  const UnitId base = arena.add(1, "base", 10.5, 30.5), guard = arena.add(1, "guard", 14, 10);
  arena.set(kResearch, {base}, kSteel);
  arena.run(2.2);
  arena.send(kAttackMove, {guard}, cells(60, 10));
  arena.set(kResearch, {base}, kChivalry);
  arena.make(kTrain, {base}, "guard");
  arena.run(3);
  EXPECT_THAT(arena.all(1, "knight"), SizeIs(2));
  EXPECT_EQ(arena.field(guard, Health), 200);
  EXPECT_EQ(arena.game().speed_of(guard), 6 * kCell);
  EXPECT_EQ(arena.has(1, Supply), 4);
  arena.run_until([&] { return within(arena.at(guard), cells(60, 10), kCell); }, 10);
}

TEST_F(FullRules, AFerryComesToTheShoreAndLandsAsManyAsFit) {
  map().fill({{20, 0}, {39, 59}}, maps::kWater);
  const UnitId ferry = arena.add(1, "ferry", 30, 20);
  const Units party = {arena.add(1, "knight", 16, 30), arena.add(1, "guard", 13, 30),
                       arena.add(1, "guard", 8, 30)};
  EXPECT_EQ(arena.send(kUnload, {ferry}, cells(44, 30)), "none of these has cargo");
  EXPECT_EQ(arena.aim(kBoard, party, party[0]), "the target is not a carrier of yours");
  EXPECT_EQ(arena.aim(kBoard, party, ferry), "");
  arena.run_until([&] { return arena.notices(kNoRoom) == 1; }, 20);
  const Units aboard = arena.game().cargo_of(ferry);
  ASSERT_THAT(aboard, SizeIs(2));
  EXPECT_EQ(arena.send(game::OrderKind::Move, aboard, cells(1, 1)), "they must be unloaded first");
  arena.send(kUnload, {ferry}, cells(44, 30));
  arena.run_until([&] { return arena.game().cargo_of(ferry).empty(); }, 15);
  arena.run(1);
  for (const UnitId unit : aboard) EXPECT_TRUE(within(arena.at(unit), cells(41, 30), 2 * kCell));
}

TEST_F(FullRules, CargoDrownsWithAFerryButWalksOutOfARuin) {
  map().fill({{20, 0}, {39, 59}}, maps::kWater);
  const UnitId ferry = arena.add(1, "ferry", 21, 30), sailor = arena.add(1, "guard", 19, 30);
  const UnitId house = arena.add(1, "house", 10, 10), lodger = arena.add(1, "worker", 13, 10);
  const UnitId archer = arena.add(2, "archer", 44, 30), raider = arena.add(2, "knight", 2, 22);
  arena.aim(kBoard, {sailor}, ferry);
  arena.aim(kBoard, {lodger}, house);
  arena.run_until([&] { return is_aboard(sailor) && is_aboard(lodger); }, 3);
  arena.send(game::OrderKind::Move, {ferry}, cells(37, 30));
  arena.aim(kAttack, {raider}, house);
  arena.run_until([&] { return !arena.alive(house); }, 30);
  EXPECT_FALSE(arena.alive(ferry));
  EXPECT_FALSE(arena.alive(sailor));
  EXPECT_EQ(arena.field(archer, Health), 50);
  EXPECT_EQ(arena.field(lodger, Health), 30);
  EXPECT_EQ(arena.has(2, Kills), 3);
}

TEST_F(FullRules, AFinishedGateLetsItsTeamThroughUnlessItIsLocked) {
  map().fill({{32, 0}, {32, 27}}, maps::kWater);
  map().fill({{32, 32}, {32, 63}}, maps::kWater);
  const UnitId worker = arena.add(1, "worker", 28, 30), enemy = arena.add(2, "miner", 20, 30);
  const auto crosses = [&](UnitId unit, double x) {
    arena.send(game::OrderKind::Move, {unit}, cells(x, 30));
    arena.run(7);
    return within(arena.at(unit), cells(x, 30), kCell);
  };
  arena.make(kBuild, {worker}, "gate", cells(32.5, 30));
  arena.run_until([&] { return arena.notices(kBuilt) == 1; }, 10);
  EXPECT_TRUE(crosses(worker, 38));
  EXPECT_FALSE(crosses(enemy, 38));
  EXPECT_EQ(arena.set(kLock, {worker}, 1), "none of these is a gate");
  EXPECT_EQ(arena.set(kLock, arena.all(1, "gate"), 1), "");
  EXPECT_FALSE(crosses(worker, 24));
  arena.set(kLock, arena.all(1, "gate"), 0);
  EXPECT_TRUE(crosses(worker, 24));
}

TEST_F(FullRules, ASpyStrikesUnansweredUntilADetectorComes) {
  arena.scenario.fog = true;
  const UnitId guard = arena.add(1, "guard", 30, 30), mage = arena.add(1, "mage", 18, 30);
  const UnitId spy = arena.add(2, "spy", 32, 30);
  arena.run(3);
  EXPECT_LT(arena.field(guard, Health), 100);
  EXPECT_EQ(arena.field(spy, Health), 40);
  EXPECT_EQ(arena.aim(kAttack, {guard}, spy), "the target is not in sight");
  arena.send(game::OrderKind::Move, {mage}, cells(28, 30));
  arena.run_until([&] { return !arena.alive(spy); }, 8);
}

TEST_F(FullRules, ShotsAndBlastsAreEffects) {
  const UnitId archer = arena.add(1, "archer", 30, 30), gunner = arena.add(1, "gunner", 30, 32);
  const UnitId house = arena.add(2, "house", 36, 31);
  std::vector<game::Effect> effects;
  arena.run_until(
      [&] {
        for (const server::ShownEffect& shown : arena.simulation().effects())
          effects.push_back(shown.effect);
        return !effects.empty() && effects.back().kind == kBlast;
      },
      3);
  const game::Effect arrow = *std::ranges::find(effects, archer, &game::Effect::source);
  EXPECT_EQ(arrow.target, house);
  EXPECT_EQ(arrow.ticks, 10);
  const game::Effect shell = *std::ranges::find(effects, gunner, &game::Effect::source);
  EXPECT_EQ(shell.to, effects.back().from);
  EXPECT_THAT(effects.back().values, ElementsAre(2, kCell, 0, 0));
  EXPECT_GT(arena.game().facing_of(archer).x, kCell * 9 / 10);
}

}  // namespace
}  // namespace tickmarch::testing
