// Scripts that build on the skirmish.
#include "tickmarch/server/skirmish.h"

#include "tickmarch/tests/server/modes/script/scripted_match.h"

namespace tickmarch::script {
namespace {

using ::testing::ElementsAre;

// A soldier of player 1, which is state.ours, next to a mage of player 2, which is state.theirs.
ScriptedMatch duel(std::string_view hooks) {
  return ScriptedMatch(R"(return { base = "skirmish", start = function()
      state.ours = game.spawn(1, "soldier", { x = 15, y = 14 })
      state.theirs = game.spawn(2, "mage", { x = 16, y = 14 })
    end, )" + std::string(hooks) +
                       "}");
}

game::UnitId first_named(const game::Game& game, std::string_view type) {
  for (const game::UnitId unit : game.units()) {
    if (game.types()[game.type_of(unit)].name == type) return unit;
  }
  return game::kNoUnit;
}

TEST(LuaSkirmish, HooksSetDamageAndHearOfDeath) {
  ScriptedMatch match = duel(R"(
    damage = function(hit) print(hit.weapon, hit.damage, hit.attacker == state.ours) return 15.5 end,
    died = function(hit)
      print("died", game.type_of(hit.victim), hit.player)
      skirmish.give(hit.player, "wood", 25)
      print(skirmish.stock(1, "wood"))
    end)");
  EXPECT_EQ(match.step(5).reload().step(55).error, "");
  EXPECT_THAT(match.printed, ElementsAre("sword 10 true", "sword 10 true", "died mage 1", "25"));
  EXPECT_EQ(first_named(match.game(), "mage"), game::kNoUnit);
}

TEST(LuaSkirmish, HealingInDiedSavesTheUnit) {
  ScriptedMatch match =
      duel("died = function(hit) skirmish.heal(hit.victim, 99) print('saved') end");
  EXPECT_THAT(match.step(50).printed, ElementsAre("saved"));
  EXPECT_NE(first_named(match.game(), "mage"), game::kNoUnit);
}

TEST(LuaSkirmish, ChooseTargetMayHoldFire) {
  ScriptedMatch match = duel(R"(choose_target_for = { "soldier" },
    choose_target = function(_, foes) if game.time() > 2 then return foes[1] end end)");
  const game::UnitId mage = first_named(match.game(), "mage");
  EXPECT_EQ(match.step(40).game().field(mage, skirmish::Health), 30);
  EXPECT_LT(match.step(15).game().field(mage, skirmish::Health), 30);
}

TEST(LuaSkirmish, AnAbilityDoesWhatTheScriptSays) {
  ScriptedMatch match = duel(R"(
    tick = function()
      if game.tick() ~= 5 then return end
      print(skirmish.order { kind = "slow", units = state.theirs, target = state.ours })
    end,
    ability_used = function(_, ability, order)
      print(ability)
      game.set_speed(order.target, skirmish.usual_speed(order.target) / 2)
    end)");
  EXPECT_THAT(match.step(18).printed, ElementsAre("true", "slow"));
  EXPECT_EQ(match.game().speed_of(first_named(match.game(), "soldier")), 2 * kCell);
}

TEST(LuaSkirmish, GivesOrdersAsAPlayerCould) {
  ScriptedMatch match(R"(return { base = "skirmish",
    start = function()
      local hall = game.units { player = 1, type = "hall" }
      assert(skirmish.order { kind = "train", units = hall, type = "soldier" })
      assert(skirmish.order { kind = "research", units = hall, upgrade = "boots" })
      print(skirmish.stock(1, "gold"), (skirmish.order { kind = "train", units = hall, type = "mage" }))
    end,
    completed = function(unit) print(game.type_of(unit)) end,
    researched = function(player, upgrade) print(upgrade, skirmish.has_upgrade(player, upgrade)) end })");
  EXPECT_EQ(match.step(30).error, "");
  EXPECT_THAT(match.printed, ElementsAre("80 nil", "soldier", "boots true"));
}

TEST(LuaSkirmish, KeepsItsFieldsAndOrdersToItself) {
  const auto on_skirmish = [](const std::string& statements) {
    return result_of("local mine = game.units { type = 'mine' }[1] " + statements,
                     "base = 'skirmish'");
  };
  using ::testing::HasSubstr;
  EXPECT_EQ(on_skirmish("game.set_field(mine, 'gold', 9) print(game.field(mine, 'gold'))"), "9");
  EXPECT_THAT(on_skirmish("game.set_field(mine, 'gold', -1)"), HasSubstr("from 0 to 1000000"));
  EXPECT_THAT(on_skirmish("game.set_field(mine, 'health', 1)"), HasSubstr("kept by the skirmish"));
  EXPECT_THAT(on_skirmish("game.set_player_field(1, 'wood', 1)"),
              HasSubstr("kept by the skirmish"));
  EXPECT_THAT(on_skirmish("game.enqueue { kind = 'slow' }"), HasSubstr("with skirmish.order"));
}

TEST(LuaSkirmish, AScriptAddsOrdersOfItsOwn) {
  ScriptedMatch match = duel(R"(orders = { "pray" },
    order = function(order) return order.kind == "pray" and game.enqueue(order) end,
    order_began = function(unit, order) print(order.kind) game.end_order(unit) end)");
  EXPECT_EQ(match.send({.player = 1,
                        .kind = game::own_order(skirmish::kOrders),
                        .units = {first_named(match.game(), "soldier")}}),
            "");
  EXPECT_THAT(match.printed, ElementsAre("pray"));
}

}  // namespace
}  // namespace tickmarch::script
