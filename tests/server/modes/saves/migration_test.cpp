// Saves that go on with another simulation, other rules or another version of their mode.
#include <fmt/core.h>

#include "tickmarch/server/modes/bots/audit.h"
#include "tickmarch/server/skirmish.h"
#include "tickmarch/tests/server/modes/saves/saving.h"
#include "tickmarch/tests/support/files.h"

namespace tickmarch::server {
namespace {

using game::OrderKind;
using game::UnitId;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

Match upgraded(const Match& match, const ModeRegistry& modes = built_in_modes()) {
  return must_load(from_another_simulation(bytes_of(match)), {}, modes).match;
}

// Kind, goal and target of each.
std::vector<std::array<std::int64_t, 4>> orders_of(const Match& match, UnitId unit) {
  std::vector<std::array<std::int64_t, 4>> orders;
  for (std::size_t index = 0; const auto order = match.simulation().game().order_at(unit, index);
       ++index)
    orders.push_back(
        {static_cast<int>(order->kind), order->to.at.x, order->to.at.y, order->target});
  return orders;
}

std::string type_name(const Match& match, UnitId unit) {
  const game::Game& game = match.simulation().game();
  return game.types()[game.type_of(unit)].name;
}

TEST(Migration, ASkirmishGoesOnAsTheSameGameWithAnotherSimulation) {
  for (const sim::Tick tick : {700, 4321}) {
    SCOPED_TRACE(tick);
    Match was = played_by_bots(tick), is = upgraded(was);
    const game::Game &before = was.simulation().game(), &after = is.simulation().game();
    ASSERT_TRUE(std::ranges::equal(after.units(), before.units()));
    for (const UnitId unit : before.units()) {
      EXPECT_EQ(after.place_of(unit), before.place_of(unit));
      EXPECT_EQ(orders_of(is, unit), orders_of(was, unit)) << unit;
      for (int field = 0; field < skirmish::kUnitFields; ++field) {
        if (field == skirmish::Doing) continue;  // a unit that is to fight has yet to find its foe
        EXPECT_EQ(after.field(unit, field), before.field(unit, field)) << unit << ", " << field;
      }
    }
    for (sim::PlayerId player = 1; player <= 2; ++player)
      EXPECT_TRUE(std::ranges::equal(is.simulation().player_fields(player),
                                     was.simulation().player_fields(player)));
    Audit audit;
    for (int step = 0; step < 600; ++step) {
      was.step();
      is.step();
      const Result<void> sound = audit.check(is.simulation());
      ASSERT_TRUE(sound) << sound.error();
      for (sim::PlayerId player = 1; player <= 2; ++player)
        ASSERT_EQ(after.player_field(player, skirmish::Trained),
                  before.player_field(player, skirmish::Trained));
    }
    for (sim::PlayerId player = 1; player <= 2; ++player) {
      // Each worker begins its digging again, which may cost it a load of 10.
      EXPECT_NEAR(after.player_field(player, skirmish::Gathered),
                  before.player_field(player, skirmish::Gathered),
                  10 * before.player_field(player, skirmish::Workers));
      EXPECT_EQ(after.player_field(player, skirmish::Built),
                before.player_field(player, skirmish::Built));
    }
  }
}

TEST(Migration, UnitsKeepTheirQueuesAndAPatrolBothItsEnds) {
  Match match = match_of(
      R"({"map": "MAP", "ticks": 9000, "unit_types": {"soldier": {"radius": 0.4, "speed": 4}},
    "units": [{"player": 1, "type": "soldier", "at": [5.5, 5.5]}, {"player": 1, "type": "soldier", "at": [5.5, 20.5]},
              {"player": 1, "type": "soldier", "at": [5.5, 30.5]}, {"player": 1, "type": "soldier", "at": [5.5, 40.5]}],
    "orders": [{"tick": 0, "player": 1, "order": "move", "units": [0], "to": [60.5, 5.5]},
               {"tick": 0, "player": 1, "order": "move", "units": [0], "to": [60.5, 10.5], "queued": true},
               {"tick": 0, "player": 1, "order": "patrol", "units": [1], "to": [25.5, 20.5]},
               {"tick": 0, "player": 1, "order": "follow", "units": [2], "target": 0},
               {"tick": 0, "player": 1, "order": "hold", "units": [3]}]})");
  play(match, 150);
  Match moved = upgraded(match);
  for (const UnitId unit : {0, 3}) EXPECT_EQ(orders_of(moved, unit), orders_of(match, unit));
  const game::Game& game = moved.simulation().game();
  Coord least = INT32_MAX, most = 0;
  for (int step = 0; step < 400; ++step) {
    moved.step();
    least = std::min(least, game.place_of(1).at.x);
    most = std::max(most, game.place_of(1).at.x);
  }
  EXPECT_NEAR(least, 5.5 * kCell, kCell);
  EXPECT_NEAR(most, 25.5 * kCell, kCell);
  EXPECT_TRUE(within(game.place_of(0).at, centre_of({60, 10}), kCell));
  EXPECT_TRUE(within(game.place_of(2).at, game.place_of(0).at, 3 * kCell));
}

TEST(Migration, EachTeamKeepsWhatItKnewAndLearnsNoMore) {
  Match match = match_of(R"({"map": "MAP", "mode": "skirmish", "fog": true, "ticks": 9000,
    "units": [{"player": 1, "type": "base", "at": [5.5, 5.5]}, {"player": 1, "type": "worker", "at": [60.5, 24.5]},
              {"player": 2, "type": "base", "at": [90.5, 5.5]}, {"player": 2, "type": "worker", "at": [64.5, 28.5]},
              {"player": 2, "type": "house", "at": [66, 22]}],
    "orders": [{"tick": 0, "player": 2, "order": "hold", "units": [3]},
               {"tick": 10, "player": 1, "order": "move", "units": [1], "to": [10.5, 10.5]}],
    "edits": [{"tick": 0, "edit": "block", "from": [62, 20], "to": [62, 26]},
              {"tick": 200, "edit": "clear", "from": [62, 20], "to": [62, 26]},
              {"tick": 200, "edit": "block", "from": [80, 30], "to": [82, 40]}]})");
  play(match, 300);
  match.submit({.player = 2, .kind = OrderKind::Surrender});
  match.step();  // its buildings fall, and with that the match ends
  ASSERT_FALSE(match.simulation().game().alive(4));
  const Match moved = upgraded(match);
  const TeamView& view = moved.views().of_team(1);
  EXPECT_EQ(rows_of(view), rows_of(match.views().of_team(1)));
  EXPECT_EQ(std::ranges::count(view.frame().player, 2), 1);
  EXPECT_NE(view.terrain().at({62, 23}), moved.simulation().ground().at({62, 23}));
  EXPECT_EQ(view.terrain().at({81, 35}), maps::kPlain);

  Match later = moved.clone();
  play(later, 5);
  const auto is_open = [&](Cell cell) {
    sim::Work work = 0;
    return later.world().navigator(1).standing_factor(0, {centre_of(cell)}, work) != 0;
  };
  EXPECT_FALSE(is_open({62, 23}));
  EXPECT_FALSE(is_open({66, 22}));
  EXPECT_TRUE(is_open({81, 35}));
}

Match busy_base() {
  Match match = match_of(R"({"map": "MAP", "mode": "skirmish", "ticks": 9000,
    "units": [{"player": 1, "type": "base", "at": [10.5, 10.5]}, {"player": 1, "type": "barracks", "at": [20.5, 10.5]},
              {"player": 1, "type": "worker", "at": [10.5, 20.5]}, {"player": 1, "type": "infantry", "at": [10.5, 30.5]},
              {"player": 2, "type": "base", "at": [90.5, 40.5]}],
    "orders": [{"tick": 0, "player": 1, "order": "train", "units": [1], "type": "infantry"},
               {"tick": 0, "player": 1, "order": "train", "units": [1], "type": "scout"},
               {"tick": 800, "player": 1, "order": "train", "units": [0], "type": "worker"},
               {"tick": 0, "player": 1, "order": "move", "units": [3], "to": [60.5, 30.5]},
               {"tick": 0, "player": 1, "order": "build", "units": [2], "type": "house", "to": [30, 20]}]})");
  play(match, 20);
  return match;
}

TEST(Migration, OtherRulesTakeEffectAndWhatIsUnderWayKeepsItsMeaning) {
  // A type before all the others gives each of them another number.
  const SharedRules rules = patched_rules(
      {{"cost = 50\ntime = 10", "cost = 0\ntime = 1"},
       {"[units.worker]", "[units.drone]\nhealth = 5\nspeed = 1\n[units.worker]"},
       {"health = 100\narmour = 1\nspeed = 4", "health = 300\narmour = 1\nspeed = 8"}});
  const testing::ScratchFolder folder;
  Resumed resumed =
      must_load(bytes_of(busy_base()),
                {.rules = rules, .sink = create_file(folder.path() / "on.tmr").value()});
  Match& match = resumed.match;
  const game::Game& game = match.simulation().game();
  EXPECT_THAT(resumed.lost, HasSubstr("routes"));
  EXPECT_EQ(type_name(match, 3), "infantry");
  EXPECT_EQ(std::pair(game.field(3, skirmish::Health), game.speed_of(3)),
            std::pair(300, 8 * kCell));
  play(match, 900);
  std::vector<std::string> made;
  for (const UnitId unit : game.units()) {
    if (unit > 4 && game.owner_of(unit) == 1) made.push_back(type_name(match, unit));
  }
  EXPECT_THAT(made, ::testing::UnorderedElementsAre("infantry", "scout", "house", "worker"));
  EXPECT_TRUE(within(game.place_of(3).at, centre_of({60, 30}), kCell));

  ASSERT_TRUE(match.finish("stopped")->wait());
  const Replay replay = Replay::open(folder.path() / "on.tmr").value();
  LogPlayer log = LogPlayer::create(replay, built_in_modes()).value();
  while (log.step().value()) {
  }
  EXPECT_EQ(log.simulation().hash(), match.simulation().hash());
}

TEST(Migration, ATypeThatIsGoneIsRefundedInAQueueAndNamedIfItLives) {
  const Match match = busy_base();
  const SharedRules no_scout =
      patched_rules({{"[units.scout]", "[units.spy]"}, {R"("ranger", "scout"])", R"("ranger"])"}});
  const Match moved = must_load(bytes_of(match), {.rules = no_scout}).match;
  const game::Rules& rules = match.simulation().game().rules();
  EXPECT_EQ(moved.simulation().player_fields(1)[skirmish::Gold],
            match.simulation().player_fields(1)[skirmish::Gold] +
                rules.traits[rules.type_named("scout").value()].cost);
  EXPECT_EQ(moved.simulation().game().field(1, skirmish::Queue), 0);
  const SharedRules no_barracks =
      patched_rules({{R"("barracks", "factory")", R"("camp", "factory")"},
                     {"[buildings.barracks]", "[buildings.camp]"},
                     {R"(needs = ["barracks"])", ""},
                     {R"(needs = ["barracks"])", ""}});
  EXPECT_THAT(loaded(bytes_of(match), {.rules = no_barracks}).error(), HasSubstr("barracks"));
}

TEST(Migration, AMatchThatIsOverStaysOver) {
  Match match = busy_base();
  match.submit({.player = 2, .kind = OrderKind::Surrender});
  match.step();
  ASSERT_TRUE(match.over());
  EXPECT_EQ(upgraded(match).simulation().result_json(), match.simulation().result_json());
}

// It counts its ticks, and draws a number in each. Version 2 keeps twice the count, and more.
class Counter : public game::Mode {
 public:
  explicit Counter(std::uint32_t version) : version_(version) {}

  void start(game::Game& game) override {
    const std::array units = {game.spawn(1, 0, {centre_of({5, 5})}).value(),
                              game.spawn(1, 0, {centre_of({5, 9})}).value()};
    game.freeze(units[0], 60);
    ASSERT_TRUE(game.join_horde(1, 3, {&units[1], 1}));
    ASSERT_TRUE(game.hunt(1, 3, game::kAllTeams));
  }
  void tick(game::Game& game) override {
    count_ += version_;
    game.set_player_field(1, static_cast<int>(game.info().player_fields.size()) - 2,
                          static_cast<std::int32_t>(count_));
    game.set_player_field(1, static_cast<int>(game.info().player_fields.size()) - 1,
                          static_cast<std::int32_t>(game.random(1, 1 << 30)));
  }
  void keep(game::Keeper& keeper) override {
    keeper(count_);
    if (version_ >= 2) keeper(more_);
  }
  void migrate(game::Keeper& keeper, std::uint32_t version, const game::Rules& rules) override {
    if (version_ != 2 || version != 1) return Mode::migrate(keeper, version, rules);
    keeper(count_);
    count_ *= 2;
  }

 private:
  std::uint32_t version_, count_ = 0;
  std::vector<int> more_;
};

ModeRegistry with_counter(std::uint32_t version) {
  ModeRegistry modes = built_in_modes();
  game::ModeInfo info{.name = "counter",
                      .version = version,
                      .make = [version] { return std::make_unique<Counter>(version); },
                      .player_fields = {"count", "drawn"}};
  if (version >= 2) info.player_fields.insert(info.player_fields.begin(), "new");
  EXPECT_TRUE(modes.add(std::move(info)));
  return modes;
}

TEST(Migration, ALaterVersionOfAModeReadsWhatTheEarlierKept) {
  Match match = match_of(R"({"map": "MAP", "mode": "counter", "ticks": 9000,
    "units": [{"player": 1, "type": "worker", "at": [5.5, 40.5]}, {"player": 2, "type": "worker", "at": [80.5, 9.5]}]})",
                         with_counter(1));
  play(match, 50);
  const Buffer saved = bytes_of(match);
  Match moved = must_load(saved, {}, with_counter(2)).match;
  const game::Game& game = moved.simulation().game();
  const UnitId frozen = game.units()[2], hunter = game.units()[3];
  EXPECT_THAT(moved.simulation().player_fields(1),
              ElementsAre(0, 50, match.simulation().player_fields(1)[1]));
  for (int step = 0; step < 20; ++step) {
    match.step();
    moved.step();
    EXPECT_EQ(game.frozen(frozen), match.simulation().game().frozen(frozen));
  }
  EXPECT_THAT(moved.simulation().player_fields(1),
              ElementsAre(0, 140, match.simulation().player_fields(1)[1]));
  play(moved, 500);
  EXPECT_LT(game.distance_to(game.place_of(hunter).at, 1), 2 * kCell);

  EXPECT_EQ(loaded(saved, {}, with_counter(3)).error(),
            "version 3 of the counter mode does not read the 4 bytes that version 1 kept; see "
            "Mode::migrate");
  EXPECT_THAT(loaded(saved, {.mode = skirmish::skirmish_mode()}).error(),
              HasSubstr("its mode is counter, not skirmish"));
}

#ifdef TICKMARCH_LUA
TEST(Migration, ALaterScriptGetsTheStateAndItsHook) {
  const testing::ScratchFolder folder;
  ModeRegistry modes = built_in_modes();
  std::vector<std::string> printed;
  modes.set_script_printer(
      [&](std::string_view line) { printed.emplace_back(line.substr(line.find(": ") + 2)); });
  const std::filesystem::path file = folder.write("mode.lua", R"(
    KINDS = { fast = { speed = 1 } }
    state.log = {}
    local log = state.log
    return { tick = function() log.ticks = (log.ticks or 0) + 1; state.kind = KINDS.fast; state.own = { log } end })");
  Match match = match_of(fmt::format(R"({{"map": "MAP", "mode": "{}", "ticks": 9000,
    "units": [{{"player": 1, "type": "worker", "at": [5.5, 5.5]}}, {{"player": 2, "type": "worker", "at": [80.5, 9.5]}}]}})",
                                     file.string()),
                         modes);
  play(match, 7);
  const Buffer saved = bytes_of(must_load(bytes_of(match), {}, modes).match);
  EXPECT_EQ(must_load(saved, {.mode = modes.open(file).value()}, modes).lost, "");

  folder.write("mode.lua", R"(
    ADDED = { {}, {} }
    KINDS = { big = {}, fast = { speed = 2 } }
    state.added, state.log = {}, {}
    local log = state.log
    return { version = 2,
      migrate = function(from) print(from, state.added, state.own[1] == log); state.added = { 5 } end,
      tick = function() print(log.ticks, state.kind.speed, state.added[1]) end })");
  Match moved = must_load(saved, {.mode = modes.open(file).value()}, modes).match;
  moved.step();
  EXPECT_THAT(printed, ElementsAre("1 nil true", "7 2 5"));
  must_load(from_another_simulation(bytes_of(moved)), {.mode = modes.open(file).value()}, modes);
  EXPECT_EQ(printed.back(), "2 table true");
}
#endif

}  // namespace
}  // namespace tickmarch::server
