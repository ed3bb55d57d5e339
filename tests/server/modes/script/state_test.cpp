// The global `state`: what it may hold, and that it is all that a script remembers.
#include <fmt/core.h>

#include "tickmarch/tests/server/modes/script/scripted_match.h"

namespace tickmarch::script {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

std::uint64_t hash_after(std::string_view statements) {
  return ScriptedMatch(fmt::format("return {{ start = function() {} end }}", statements))
      .simulation()
      .hash()
      .whole;
}

TEST(LuaState, ComesBackFromASaveWithItsSharingAndCycles) {
  ScriptedMatch match(R"(
    local KINDS = { wolf = { bite = 3 } }
    state.early = { count = 0 }
    local early = state.early
    return {
      start = function()
        local shared = { 1, 2.0, "a\0b", false, math.mininteger }
        state.one, state.other, state.self = shared, shared, state
        state.kind, state.camp = KINDS.wolf, game.map_object("camp")
        early.count = 5
      end,
      tick = function()
        local one = state.one
        print(one == state.other, state.self == state, state.kind == KINDS.wolf, early.count)
        print(one[1], one[2], #one[3], one[4], one[5], game.count { inside = state.camp })
      end })");
  EXPECT_EQ(match.reload().step().error, "");
  EXPECT_THAT(match.printed,
              ElementsAre("true true true 5", "1 2.0 3 false -9223372036854775808 0"));
}

TEST(LuaState, IsHashedByWhatItHolds) {
  EXPECT_EQ(hash_after("state.a, state.b = 1, { 2, 3 }"),
            hash_after("for i = 1, 99 do state[i] = i end state.b = {} state.b[2] = 3 "
                       "state.b[1] = 2 state.a = 1 for i = 1, 99 do state[i] = nil end"));
  EXPECT_NE(hash_after("state.a = { { 1 } }"), hash_after("state.a = { { 2 } }"));
  EXPECT_NE(hash_after("state.a = 1"), hash_after("state.a = 1.0"));
}

TEST(LuaState, RefusesWhatCannotBeSaved) {
  EXPECT_EQ(result_of("state.timers = { { call = print } }"),
            "mode.lua: state.timers[1].call is a function, but state holds only numbers, strings, "
            "booleans and tables");
  EXPECT_THAT(result_of("state.speed = 0 / 0"), HasSubstr("state.speed is nan"));
  EXPECT_THAT(result_of("state.t = { [1.5] = 1 }"), HasSubstr("state.t has 1.5 as a key"));
  EXPECT_THAT(result_of("state = 3"), HasSubstr("state must be a table, not 3"));
  EXPECT_EQ(result_of("for i = 1, 200000 do state[i] = i end"), "");
  EXPECT_THAT(result_of("for i = 1, 200001 do state[i] = i end"),
              HasSubstr("more than 200000 values"));
  EXPECT_THAT(result_of("for i = 1, 600 do state[i] = ('x'):rep(8000) end"),
              HasSubstr("more than 4 MiB"));
}

TEST(LuaState, MayBeNestedVeryDeeply) {
  ScriptedMatch match(
      "return { start = function() for _ = 1, 5e4 do state.next = { state.next } end end }");
  EXPECT_EQ(match.reload().step().error, "");
}

TEST(LuaState, MemoryElsewhereIsAnErrorWithinASecond) {
  const auto error_of = [](std::string_view before, std::string_view in_tick) {
    return ScriptedMatch(fmt::format("{}\nreturn {{ tick = function() {} end }}", before, in_tick))
        .step(20)
        .error;
  };
  EXPECT_THAT(error_of("local count = 0", "count = count + 1"),
              HasSubstr("mode.lua:2: the local 'count' has changed since the script was loaded"));
  EXPECT_THAT(error_of("local seen = {}", "seen[3] = true"), HasSubstr("'seen[3]' has changed"));
  EXPECT_THAT(error_of("score = 0", "score = 1"), HasSubstr("'score' has changed"));
  EXPECT_THAT(error_of("", "game.rules().custom.title = nil"),
              HasSubstr("rules.custom.title' has changed"));
  EXPECT_THAT(error_of("", "score = 1"), HasSubstr("mode.lua:2: 'score' would be a new global"));
  EXPECT_THAT(error_of("", "print(stat)"),
              HasSubstr("'stat' does not exist; did you mean 'state'?"));
}

TEST(LuaState, CheckMustChangeNothing) {
  const auto verdict_of = [](std::string_view in_check) {
    return ScriptedMatch(fmt::format("return {{ orders = {{ 'own' }}, check = function() {} end }}",
                                     in_check))
        .send({.player = 1, .kind = game::own_order(0)});
  };
  EXPECT_EQ(verdict_of("return 'not now'"), "not now");
  EXPECT_THAT(verdict_of("state.asked = true"), HasSubstr("mode.lua:1: check has changed state"));
  EXPECT_THAT(verdict_of("game.random(1)"),
              HasSubstr("it changes the match, which 'check' must not"));
  EXPECT_THAT(verdict_of("return true"), HasSubstr("must return the reason to refuse"));
}

}  // namespace
}  // namespace tickmarch::script
