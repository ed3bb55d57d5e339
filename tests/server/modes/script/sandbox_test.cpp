// The language: the same on every computer, metered, and shut in.
#include <fmt/core.h>

#include <cmath>

#include "tickmarch/tests/server/modes/script/scripted_match.h"

namespace tickmarch::script {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;

TEST(LuaSandbox, HasOnlyTheseGlobalsAndFunctions) {
  const auto keys_of = [](std::string_view table) {
    return result_of(
        fmt::format("local all = {{}} for key in pairs({}) do all[#all + 1] = key end "
                    "print(table.concat(all, ' '))",
                    table));
  };
  EXPECT_EQ(keys_of("_G"),
            "_G _VERSION assert error game ipairs math next pairs print require select skirmish "
            "state string table tonumber tostring type");
  EXPECT_EQ(keys_of("string"), "byte char find format len lower rep reverse sub upper");
  EXPECT_EQ(keys_of("table"), "concat insert move pack remove sort unpack");
  EXPECT_EQ(keys_of("math"),
            "abs atan ceil cos deg floor fmod huge max maxinteger min mininteger modf pi pow rad "
            "random sin sqrt tointeger type ult");
}

TEST(LuaSandbox, ReachesNoFileOrProcess) {
  for (const char* name : {"io", "os", "package", "debug", "load", "loadfile", "dofile", "pcall",
                           "getmetatable", "collectgarbage", "coroutine", "string.dump"}) {
    const std::string refusal = fmt::format("mode.lua:1: a mode cannot use '{}'", name);
    EXPECT_THAT(result_of(fmt::format("print({})", name)), StartsWith(refusal));
    EXPECT_THAT(ScriptedMatch(fmt::format("print({})", name)).error, StartsWith(refusal));
  }
  EXPECT_THAT(result_of("print(('').dump)"), HasSubstr("cannot use 'string.dump'"));
  EXPECT_EQ(result_of("local _ENV = {}"), "mode.lua:1: a mode cannot use _ENV");
  EXPECT_THAT(ScriptedMatch("\x1bLuaT").error, HasSubstr("binary chunk"));
  EXPECT_THAT(result_of("require 'other'"), HasSubstr("require works only while the mode loads"));
}

TEST(LuaSandbox, MatchesOfOneScriptShareNothing) {
  ScriptedMatch first(R"(
    state.count = 0
    return { tick = function() state.count = state.count + 1 print(state.count) end })");
  first.step(2);
  server::Simulation second = server::Simulation::create(first.scenario).value();
  second.step({});
  first.step();
  EXPECT_THAT(first.printed, ElementsAre("1", "2", "1", "3"));
}

TEST(LuaSandbox, AnErrorEndsOnlyItsOwnMatch) {
  ScriptedMatch first("return { order = function() while true do end end }", {},
                      {.order_steps = 10'000});
  server::Simulation second = server::Simulation::create(first.scenario).value();
  EXPECT_THAT(first.send({.player = 1, .kind = sim::OrderKind::Surrender}),
              StartsWith("mode.lua:1: the script took more than 10000 steps for one order"));
  second.step({});
  EXPECT_EQ(second.tick(), 1);
}

TEST(LuaSandbox, AnErrorHasFileLineAndTraceback) {
  ScriptedMatch match(
      "local waves = require 'lib.waves'\nreturn { tick = function()\n waves.send()\nend }",
      {{"lib/waves.lua", "local M = {}\nfunction M.send()\n  return M.size + 1\nend\nreturn M"}});
  EXPECT_EQ(match.step().error,
            "lib/waves.lua:3: attempt to perform arithmetic on a nil value (field 'size')\n"
            "stack traceback:\n"
            "  lib/waves.lua:3: in 'send'\n"
            "  mode.lua:3: in the function at line 2");
}

TEST(LuaSandbox, PairsAndNextGoInOrder) {
  const std::string table = "local t = { b = 1, [10] = 2, a = 3, [-1] = 4, [2] = 5, B = 6 } ";
  EXPECT_EQ(result_of(table + "for k in pairs(t) do print(k) end"), "-1; 2; 10; B; a; b");
  EXPECT_EQ(result_of(table + "for k in next, t do print(k) end"), "-1; 2; 10; B; a; b");
  EXPECT_EQ(result_of(table + "for k in pairs(t) do t.a = nil print(k) end"), "-1; 2; 10; B; b");
  EXPECT_EQ(result_of("pairs { [{}] = 1 }"),
            "mode.lua:1: the table has a table as a key, but keys must be integers or strings");
}

TEST(LuaSandbox, LengthDependsOnlyOnWhatATableHolds) {
  EXPECT_EQ(result_of("local a, b = { 1, nil, nil, 4 }, {} b[4] = 4 b[1] = 1 print(#a, #b)"),
            "1 1");
  EXPECT_EQ(
      result_of("local t = { n = { 1, 2 } } print(-#t.n, #t.n + 1, #'a#^', 2 * #t.n) --[[ ^ ]]"),
      "-2 3 3 4");
  EXPECT_EQ(result_of("print(#state.none)"), "mode.lua:1: attempt to get length of a nil value");
}

TEST(LuaSandbox, ShowsNoAddress) {
  EXPECT_EQ(result_of("print(tostring({}), print, ('%s'):format({}), 0 / 0, 1.0, 2.5)"),
            "table function table nan 1.0 2.5");
  EXPECT_EQ(result_of("string.format('%p', {})"), "mode.lua:1: '%p' would show an address");
}

TEST(LuaSandbox, SortIsStableAndSurvivesAnyComparison) {
  EXPECT_EQ(result_of("local t = { 'bb', 'c', 'aa', 'a' } "
                      "table.sort(t, function(a, b) return #a < #b end) print(table.unpack(t))"),
            "c a bb aa");
  EXPECT_EQ(result_of("local t = { 1, 2, 3 } table.sort(t, function() return true end) print(#t)"),
            "3");
  EXPECT_EQ(result_of("local t = { 1, 2 } table.insert(t, 1, 0) table.insert(t, 3) "
                      "print(table.remove(t, 2), table.concat(t, ','))"),
            "1 0,2,3");
}

TEST(LuaSandbox, MathIsAccurateAndExactlyRepeatable) {
  for (const double x : {-7.0, -0.3, 0.0, 1.0, 2.5, 100.0}) {
    const auto value = [&](std::string_view function) {
      return std::stod(result_of(fmt::format("print(('%.17g'):format(math.{}({})))", function, x)));
    };
    EXPECT_NEAR(value("sin"), std::sin(x), 1e-13);
    EXPECT_NEAR(value("cos"), std::cos(x), 1e-13);
    EXPECT_NEAR(value("atan"), std::atan(x), 1e-13);
  }
  EXPECT_EQ(result_of("print(('%a'):format(math.sin(1)), math.pow(2, 10), math.pow(2, -1))"),
            "0x1.aed548f090ceep-1 1024.0 0.5");
  EXPECT_THAT(result_of("print(2 ^ 2)"), StartsWith("mode.lua:1: '^' differs between computers"));
  EXPECT_THAT(result_of("math.random()"), HasSubstr("use game.random"));
}

TEST(LuaSandbox, StopsAllThatWouldNotEnd) {
  const auto error_of = [](std::string_view statements) {
    return ScriptedMatch(fmt::format("return {{ tick = function()\n{}\nend }}", statements), {},
                         {.tick_steps = 1'000'000})
        .step()
        .error;
  };
  for (const char* endless :
       {"while true do end", "local function f() return f() end f()",
        "table.move({}, 1, 1 << 40, 2)",
        "for _ = 1, 21 do game.path(1, 'soldier', { x = 1, y = 1 }, { x = 30, y = 1 }) end",
        "for _ = 1, 99 do game.within_cost(1, 'soldier', { x = 1, y = 1 }, 50) end"}) {
    EXPECT_THAT(error_of(endless),
                StartsWith("mode.lua:2: the script took more than 1000000 steps in one tick"));
  }
  EXPECT_THAT(error_of("local function f() table.sort({ 1, 2 }, f) end f()"),
              HasSubstr("overflow"));
  EXPECT_THAT(error_of("local s = 'x' while true do s = s .. s end"),
              StartsWith("mode.lua:2: a string is longer than 8192 bytes"));
  EXPECT_THAT(error_of("string.rep('x', 1 << 40)"), HasSubstr("longer than 8192 bytes"));
  EXPECT_THAT(error_of("string.find('a', 'a*a*a*')"), HasSubstr("cannot use patterns"));
  EXPECT_THAT(ScriptedMatch("while true do end").error,
              StartsWith("mode.lua:1: the script took more than 10000000 steps to load"));
}

TEST(LuaSandbox, EachTickHasItsOwnSteps) {
  ScriptedMatch match("return { tick = function() for _ = 1, 60000 do end end }", {},
                      {.tick_steps = 100'000});
  EXPECT_EQ(match.step(10).error, "");
}

TEST(LuaSandbox, LimitsTheMemoryThatIsHeldAndNotTheGarbage) {
  const auto error_of = [](std::string_view item) {
    return ScriptedMatch(
               fmt::format("return {{ start = function()\nlocal t = {{}} for i = 1, 1e5 do "
                           "t[{}] = {{ i }} end\nend }}",
                           item),
               {}, {.memory_bytes = 1 << 20})
        .error;
  };
  EXPECT_THAT(error_of("i // 1 | 0"), HasSubstr("mode.lua:2: the script holds more than 1 MiB"));
  EXPECT_EQ(error_of("1"), "");
}

TEST(LuaSandbox, PrintsOnlyAFewPlainLinesATick) {
  ScriptedMatch match(R"(return { tick = function() for _ = 1, 99 do print("a\27[2J") end end })");
  match.step();
  ASSERT_EQ(match.printed.size(), 21);
  EXPECT_EQ(match.printed.front().find('\x1b'), std::string::npos);
  EXPECT_EQ(match.printed.back(), "more lines are left out");
}

}  // namespace
}  // namespace tickmarch::script
