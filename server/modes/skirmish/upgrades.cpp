// What upgrades do to a player's units.
#include <bit>

#include "tickmarch/server/modes/skirmish/internal.h"

namespace tickmarch::skirmish {

Bonus bonus_of(const game::Rules& rules, const State& state, PlayerId player, std::uint8_t type) {
  return player == game::kNeutral ? Bonus{} : bonus_of(rules, state.players[player].upgrades, type);
}

Bonus bonus_of(const game::Rules& rules, std::uint32_t upgrades, std::uint8_t type) {
  Bonus sum;
  for (std::uint32_t left = upgrades; left != 0; left &= left - 1) {
    const game::Upgrade& upgrade = rules.upgrades[std::countr_zero(left)];
    if (!lists(upgrade.types, type)) continue;
    sum = {sum.damage + upgrade.damage, sum.armour + upgrade.armour, sum.speed + upgrade.speed,
           sum.sight + upgrade.sight};
  }
  return sum;
}

// Each upgrade changes a unit once at most, so that two which undo each other come to an end.
std::uint8_t upgraded_type(const Context& ctx, PlayerId player, std::uint8_t type) {
  std::uint32_t unused = ctx.state.players[player].upgrades;
  for (std::uint32_t left = unused; left != 0;) {
    const int index = std::countr_zero(left);
    left &= left - 1;
    for (const auto& [from, to] : ctx.rules.upgrades[index].becomes) {
      if (from != type) continue;
      type = to;
      left = unused &= ~(1U << index);
      break;
    }
  }
  return type;
}

// It adds to what the unit has now, so that a spell's change stays.
void add_bonus(const Context& ctx, const UnitAi& ai, const Bonus& bonus) {
  Game& game = ctx.game;
  if (bonus.speed != 0) game.set_speed(ai.id, game.speed_of(ai.id) + bonus.speed);
  if (bonus.sight != 0) game.set_sight(ai.id, game.sight_of(ai.id) + bonus.sight);
}

void replace_bonus(const Context& ctx, const UnitAi& ai, const Bonus& before, const Bonus& after) {
  Game& game = ctx.game;
  const sim::UnitType& type = ctx.type_of(ai);
  if (game.speed_of(ai.id) == std::min(type.speed + before.speed, sim::kMaxSpeed))
    game.set_speed(ai.id, type.speed + after.speed);
  if (game.sight_of(ai.id) == std::min(type.sight + before.sight, sim::kMaxSight))
    game.set_sight(ai.id, type.sight + after.sight);
}

void apply_upgrade(Context& ctx, PlayerId player, int upgrade) {
  std::uint32_t& upgrades = ctx.state.players[player].upgrades;
  if (has_bit(upgrades, upgrade)) return;
  upgrades |= 1U << upgrade;
  ctx.game.set_player_field(player, ctx.layout.upgrades(), static_cast<std::int32_t>(upgrades));
  const game::Upgrade& gained = ctx.rules.upgrades[upgrade];
  const auto type_changed = [](const auto& change) { return change[0]; };
  for (const UnitAi& ai : ctx.state.ais) {
    if (ai.id == kNoUnit || ai.player != player) continue;
    if (lists(gained.types, ai.type))
      add_bonus(ctx, ai, {.speed = gained.speed, .sight = gained.sight});
    if (std::ranges::count(gained.becomes, ai.type, type_changed) == 0) continue;
    const std::uint8_t type = upgraded_type(ctx, player, ai.type);
    if (type != ai.type) (void)ctx.game.set_type(ai.id, type);
  }
}

}  // namespace tickmarch::skirmish
