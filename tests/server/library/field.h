// Small matches for the tests of the library, which use only its installed headers.
#pragma once

#include <gmock/gmock.h>

#include "tickmarch/server/match.h"
#include "tickmarch/tests/support/process.h"

#define EXPECT_ERROR(call, words)    \
  EXPECT_THAT([&] { (void)(call); }, \
              ::testing::ThrowsMessage<local::Error>(::testing::HasSubstr(words)))

#define SKIP_WITHOUT_LUA() \
  if (!HAS_LUA) GTEST_SKIP() << "built without Lua"

namespace tickmarch::testing {

struct Library : ::testing::Test {
  void write_plain(std::string_view name, int width, int height) const {
    std::string map = "type octile\nheight " + std::to_string(height) + "\nwidth " +
                      std::to_string(width) + "\nmap\n";
    for (int row = 0; row < height; ++row) map += std::string(width, '.') + '\n';
    folder.write(name, map);
  }
  // A plain of 40 by 8 cells. `keys` are the scenario's others.
  local::Plan field(const std::string& keys) const {
    write_plain("field.map", 40, 8);
    const std::string text = R"({"map": "field.map", "ticks": 400, )" + keys + "}";
    return local::Plan({.scenario = path("field.json").c_str(), .scenario_text = text.c_str()});
  }
  // Player 2's unit comes first, and is out of the sight of player 1's.
  local::Plan two_scouts(const std::string& keys = R"("fog": true)") const {
    return field(keys + R"(, "unit_types": {"scout": {"speed": 8, "sight": 5}},
      "units": [{"player": 2, "type": "scout", "at": [30.5, 4.5]},
                {"player": 1, "type": "scout", "at": [2.5, 4.5]}])");
  }
  static local::Match two_bots(const local::Plan& plan, std::uint64_t seed) {
    local::Match match(plan, seed);
    match.set_bot(1);
    match.set_bot(2, TICKMARCH_BOT_EASY);
    return match;
  }
  static std::uint32_t move(local::Match& match, std::uint32_t player, std::uint32_t unit,
                            double x) {
    return match.order(player, {.units = &unit, .unit_count = 1, .x = x, .y = 4.5});
  }

  std::string path(std::string_view name) const { return folder.path() / name; }
  // It prints a line in each tick, and fails in the third.
  std::string talker() const {
    return folder.write("talker.lua", R"(return {
      name = "talker",
      tick = function()
        print("at " .. game.tick())
        if game.tick() == 3 then error("enough") end
      end })");
  }

  ScratchFolder folder;
};

}  // namespace tickmarch::testing
