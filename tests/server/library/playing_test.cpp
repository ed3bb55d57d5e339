// Plans, orders, steps and views.
#include <algorithm>
#include <thread>

#include "tickmarch/tests/server/library/field.h"

namespace tickmarch::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

std::vector<int> owners_in(const TickmarchView& view) {
  return {view.player, view.player + view.slot_count};
}

TEST_F(Library, DescribesItsMatch) {
  const std::array<std::uint8_t, 3> teams = {4, 2, 4};
  local::Match match(local::Plan({.player_count = 3, .teams = teams.data(), .map_size = 64}), 1);
  const TickmarchMatch& info = match.info();
  EXPECT_STREQ(info.mode, "skirmish");
  EXPECT_EQ(info.width, 64);
  EXPECT_EQ(info.player_count, 3U);
  EXPECT_THAT(info.rules, HasSubstr(R"("max_supply":200)"));
  EXPECT_EQ(match.index_of(TICKMARCH_NAMES_ORDERS, "attack_move"), 1U);
  EXPECT_EQ(match.name(TICKMARCH_NAMES_FIELDS, 0), "health");
  EXPECT_EQ(match.name(TICKMARCH_NAMES_NOTICES, 0), "trained");
  EXPECT_STREQ(match.unit_type(0).name, "worker");
  EXPECT_EQ(match.player(3).team, 4U);
  EXPECT_EQ(match.player(3).fields[match.index_of(TICKMARCH_NAMES_PLAYER_FIELDS, "gold")], 200);
  EXPECT_ERROR(match.view(1), "no seat is in team 1");
  match.reset(2);
  EXPECT_EQ(info.terrain[int(info.starts[0].y) * 64 + int(info.starts[0].x)], '.');
}

TEST_F(Library, AViewHasOnlyWhatItsTeamSees) {
  local::Match match(two_scouts(R"("fog": true, "edits": [
    {"tick": 0, "edit": "block", "from": [28, 1], "to": [28, 1]}])"),
                     1);
  match.step(2);
  EXPECT_THAT(owners_in(match.view(0)), ElementsAre(2, 1));
  EXPECT_THAT(owners_in(match.view(1)), ElementsAre(0, 1));
  EXPECT_EQ(match.view(1).x[1], 5 * TICKMARCH_CELL / 2);
  EXPECT_EQ(match.view(1).terrain[40 + 28], '.');
  EXPECT_FALSE(match.view(1).terrain_changed);
  EXPECT_TRUE(match.view(0).terrain_changed);
  const std::uint8_t* row = match.visible(1) + std::ptrdiff_t{4} * 40;
  EXPECT_EQ(std::ranges::find(row, row + 40, 0) - row, 8);
  EXPECT_EQ(std::count(row, row + 40, 1), 8);
  EXPECT_EQ(match.visible(0)[39], 1);

  move(match, 1, 1, 27.5);
  EXPECT_EQ(match.step(100), 100U);
  EXPECT_EQ(match.verdict(0), "");
  const TickmarchView& view = match.view(1);
  EXPECT_EQ(std::ranges::count(owners_in(view), 2), 1);
  EXPECT_TRUE(view.terrain_changed);
  EXPECT_NE(view.terrain[40 + 28], '.');
  ASSERT_EQ(view.notice_count, 1U);
  EXPECT_EQ(view.notices[0].kind, TICKMARCH_ARRIVED);
  EXPECT_EQ(view.notices[0].unit, 1U);
  EXPECT_NEAR(view.notices[0].tick, 2 + 25 * 20 / 8.0, 4);
  EXPECT_EQ(match.view(2).notice_count, 0U);
  match.step();
  EXPECT_EQ(match.view(1).notice_count, 0U);
}

TEST_F(Library, EachOrderGetsItsVerdict) {
  local::Match match(two_scouts(R"("fog": false)"), 1);
  const std::array<std::uint32_t, 4> units = {0, 1, 7, 1};
  const std::array<std::int32_t, 4> x = {0, 9 * TICKMARCH_CELL, 0, INT32_MAX};
  EXPECT_EQ(move(match, 2, 0, 20), 0U);
  EXPECT_EQ(match.orders(1, {.count = 4, .units = units.data(), .x = x.data()}), 1U);
  match.step(100);
  const TickmarchMatchStatus& status = match.status();
  EXPECT_THAT(std::vector(status.accepted, status.accepted + status.order_count),
              ElementsAre(1, 0, 1, 0, 0));
  EXPECT_EQ(match.verdict(1), "unit 0 belongs to player 2");
  EXPECT_EQ(match.verdict(3), "unit 7 does not exist");
  EXPECT_THAT(match.verdict(4), HasSubstr("map"));
  EXPECT_NEAR(match.view(1).x[1], 9 * TICKMARCH_CELL, TICKMARCH_CELL);

  EXPECT_EQ(match.step(1000), 300U);
  EXPECT_STREQ(match.status().reason, "time limit");
  move(match, 1, 1, 20);
  EXPECT_EQ(match.step(), 0U);
  EXPECT_EQ(match.verdict(0), "the match is over");
}

TEST_F(Library, OrdersInArraysCarryDataAndMayNameNoUnit) {
  local::Match match(local::Plan({.map_size = 64}), 1);
  const TickmarchView& view = match.view(1);
  std::uint32_t base = 0;
  while (std::string_view(match.unit_type(view.type[base]).name) != "base") ++base;
  const std::uint32_t train =
      TICKMARCH_FIRST_OWN_KIND + match.index_of(TICKMARCH_NAMES_ORDERS, "train");
  const std::array<std::uint32_t, 3> kinds = {train, train, TICKMARCH_SURRENDER};
  const std::array<std::uint32_t, 3> units = {base, base, TICKMARCH_NO_UNIT};
  const std::array<std::uint8_t, 3> types = {200, 0, 1};
  match.orders(1, {.count = 3,
                   .units = units.data(),
                   .kinds = kinds.data(),
                   .data = types.data(),
                   .data_size = 1});
  EXPECT_EQ(match.step(5), 1U);
  EXPECT_NE(match.verdict(0), "");
  EXPECT_EQ(match.verdict(1), "");
  EXPECT_EQ(match.status().winners, 1U << 2);
  EXPECT_FALSE(match.player(1).playing);
}

TEST_F(Library, PlaysTheSameMatchAsTheRunCommand) {
  local::Match match(local::Plan({.map_size = 64, .map_seed = 5}), 5);
  for (const std::uint32_t player : {1, 2}) match.set_bot(player);
  match.step(300);
  const Finished run = run_tickmarch({"run", "--bots", "2", "--map-size", "64", "--seed", "5",
                                      "--ticks", "301", "--record", path("run.tmr")});
  ASSERT_EQ(run.exit_code, 0) << run.err;
  EXPECT_EQ(
      local::Match::load({.has_tick = 1, .tick = 300, .path = path("run.tmr").c_str()}).hash(),
      match.hash());
}

TEST_F(Library, ASeedFixesAMatchOnAnyThreadAndAfterAReset) {
  const local::Plan plan({.map_size = 64});
  std::array<std::uint64_t, 3> hashes{};
  std::vector<std::jthread> threads;
  threads.reserve(hashes.size());
  for (std::size_t i = 0; i < hashes.size(); ++i) {
    threads.emplace_back([&, i] {
      local::Match match = two_bots(plan, i % 2);
      match.step(400);
      hashes[i] = match.hash();
    });
  }
  threads.clear();
  EXPECT_EQ(hashes[0], hashes[2]);
  EXPECT_NE(hashes[0], hashes[1]);

  local::Match match = two_bots(plan, 0);
  match.step(130);
  match.order(1, {.kind = TICKMARCH_SURRENDER});
  match.reset(1);
  match.step(400);
  EXPECT_EQ(match.hash(), hashes[1]);
}

TEST_F(Library, AScriptPrintsToTheCallbackAndItsErrorEndsOnlyItsMatch) {
  SKIP_WITHOUT_LUA();
  std::vector<std::string> lines;
  const TickmarchPrint print = [](void* context, const char* line) {
    static_cast<std::vector<std::string>*>(context)->emplace_back(line);
  };
  local::Match match(
      local::Plan(
          {.mode = talker().c_str(), .map_size = 64, .print = print, .print_context = &lines}),
      1);
  EXPECT_ERROR(match.step(10), "talker.lua:5: enough");
  ASSERT_EQ(lines.size(), 3U);
  EXPECT_THAT(lines[1], HasSubstr("talker.lua:4: at 2"));
  EXPECT_ERROR(match.view(0), "enough");
  EXPECT_ERROR(match.hash(), "enough");
  EXPECT_ERROR(match.save(), "enough");
  match.reset(1);
  EXPECT_EQ(match.step(2), 2U);
}

TEST_F(Library, SeatsGetTheirChoices) {
  SKIP_WITHOUT_LUA();
  const std::string mode = folder.write("clans.lua", R"(return {
    name = "clans", player_fields = { "bear" },
    choices = { { name = "clan", options = { "wolf", "bear" } } },
    start = function()
      for player = 1, 2 do
        game.set_player_field(player, "bear", game.choice(player, "clan") == "bear" and 1 or 0)
      end
    end })");
  std::array<const char*, 2> choices = {"clan=bear", "clan=wolf"};
  const TickmarchPlanOptions options{
      .player_count = 2, .mode = mode.c_str(), .choices = choices.data(), .map_size = 64};
  local::Match match(local::Plan(options), 1);
  EXPECT_EQ(match.player(1).fields[0], 1);
  EXPECT_EQ(match.player(2).fields[0], 0);
  choices = {nullptr, "clan=baer"};
  EXPECT_ERROR(local::Plan(options), "player 2: 'baer' is not an option of clan");
}

TEST_F(Library, BadOptionsGetAnErrorThatNamesThem) {
  const std::array<std::uint8_t, 2> teams = {1, 17};
  EXPECT_ERROR(local::Plan({.player_count = 17}), "player_count must be from 1 to 16, not 17");
  EXPECT_ERROR(local::Plan({.player_count = 2, .teams = teams.data()}),
               "a team must be from 1 to 16");
  EXPECT_ERROR(local::Plan({.teams = teams.data()}), "need player_count");
  EXPECT_ERROR(local::Plan({.mode = "chess"}), "has no mode");
  EXPECT_ERROR(local::Plan({.map = "nowhere.map"}), "nowhere.map");
  EXPECT_ERROR(local::Plan({.rules = "mine.toml", .rules_text = "\nspeed = 1"}), "mine.toml:2");
  EXPECT_ERROR(local::Plan({.map_size = UINT32_MAX}), "map_size must be");
  EXPECT_ERROR(local::Plan({.fog = 3}), "fog must be");
  EXPECT_ERROR(local::Plan({.map = "a.map", .scenario = "a.json"}), "map cannot be given");
  EXPECT_ERROR(local::Plan({.scenario_text = "{"}), "scenario_text:1");
}

TEST_F(Library, BadArgumentsGetAnErrorAndChangeNothing) {
  local::Match match(two_scouts(), 1);
  const std::uint32_t unit = 0, kind = 1 << 16;
  EXPECT_ERROR(move(match, 3, 0, 1), "there is no player 3");
  EXPECT_ERROR(move(match, 257, 0, 1), "there is no player 257");
  EXPECT_ERROR(move(match, 1, 0, NAN), "a coordinate must be a number");
  EXPECT_ERROR(match.order(1, {.unit_count = 1}), "no array");
  EXPECT_ERROR(match.order(1, {.units = &unit, .unit_count = 262'145}), "at most 262144 units");
  EXPECT_ERROR(match.order(1, {.data_size = 4097}), "at most 4096 bytes");
  EXPECT_ERROR(match.orders(1, {.count = 1}), "no units");
  EXPECT_ERROR(match.orders(1, {.count = 1, .units = &unit, .data_size = 1}), "no data");
  EXPECT_ERROR(match.orders(1, {.count = 1, .units = &unit, .kinds = &kind}), "at most 65535");
  EXPECT_ERROR(match.orders(1, {.count = 1'048'577, .units = &unit}), "at most 1048576 orders");
  EXPECT_ERROR(match.set_bot(0), "there is no player 0");
  EXPECT_ERROR(match.set_bot(1, 3), "no bot level 3");
  EXPECT_ERROR(match.player(3), "there is no player 3");
  EXPECT_ERROR(match.visible(256), "no seat is in team 256");
  EXPECT_ERROR(match.unit_type(1), "no unit type 1");
  EXPECT_ERROR(match.name(4, 0), "no list of names 4");
  match.step();
  EXPECT_ERROR(match.verdict(0), "had no order 0");

  const TickmarchOrder unsized{};
  EXPECT_EQ(tickmarch_match_order(match.handle(), 1, &unsized), -1);
  EXPECT_THAT(tickmarch_match_error(), HasSubstr("size"));
  EXPECT_EQ(tickmarch_match_order(match.handle(), 1, nullptr), -1);
  EXPECT_EQ(tickmarch_match_orders(match.handle(), 1, nullptr), -1);
  EXPECT_EQ(tickmarch_match_create(nullptr, 1), nullptr);
  EXPECT_EQ(tickmarch_match_load(nullptr), nullptr);
  EXPECT_EQ(tickmarch_match_reset(nullptr, 1), -1);
  EXPECT_EQ(tickmarch_match_step(nullptr, 1), -1);
  EXPECT_EQ(tickmarch_match_hash(nullptr), 0U);
  EXPECT_EQ(tickmarch_save_bytes(nullptr, nullptr), nullptr);
  EXPECT_EQ(tickmarch_save_write(nullptr, nullptr), -1);
}

TEST_F(Library, TakesAStructOfAnEarlierVersion) {
  const TickmarchPlanOptions options{
      .size = offsetof(TickmarchPlanOptions, ticks), .map_size = 64, .scenario = "not read"};
  TickmarchPlan* plan = tickmarch_plan_create(&options);
  EXPECT_NE(plan, nullptr) << tickmarch_match_error();
  tickmarch_plan_close(plan);
}

}  // namespace
}  // namespace tickmarch::testing
