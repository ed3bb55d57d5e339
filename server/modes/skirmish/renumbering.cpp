#include "tickmarch/server/modes/skirmish/renumbering.h"

#include <algorithm>

#include "tickmarch/server/modes/skirmish/internal.h"

namespace tickmarch::skirmish {
namespace {

std::optional<int> renumbered_upgrade(const Context& ctx, int upgrade) {
  return renumbered(game::earlier_rules(ctx.game).upgrades, ctx.rules.upgrades, upgrade,
                    &game::Upgrade::name);
}

std::optional<int> renumbered_resource(const Context& ctx, int resource) {
  return renumbered(game::earlier_rules(ctx.game).resources, ctx.rules.resources, resource);
}

std::optional<int> renumbered_product(const Context& ctx, int product) {
  const std::optional<int> upgrade = upgrade_of(game::earlier_rules(ctx.game), product);
  if (!upgrade) return renumbered_type(ctx, product);
  const std::optional<int> now = renumbered_upgrade(ctx, *upgrade);
  return now ? std::optional<int>(product_for_upgrade(ctx.rules, *now)) : std::nullopt;
}

void refund_lost(Context& ctx, PlayerId player, int product) {
  const game::Rules& was = game::earlier_rules(ctx.game);
  if (player == game::kNeutral || product >= std::ssize(was.types) + std::ssize(was.upgrades))
    return;
  game::Price price{};
  for (int resource = 0; resource < std::ssize(was.resources); ++resource) {
    if (const std::optional<int> now = renumbered_resource(ctx, resource))
      price[*now] = product_of(was, product).price[resource];
  }
  pay(ctx, player, price, -100);
}

void renumber_training(Context& ctx, UnitId building) {
  Game& game = ctx.game;
  std::uint64_t queue = std::uint64_t{static_cast<std::uint32_t>(game.field(building, Queue))}
                            << 8 |
                        static_cast<std::uint8_t>(game.field(building, Training));
  std::uint64_t kept = 0;
  for (int shift = 0; (queue & 0xFF) != 0; queue >>= 8) {
    const int product = static_cast<int>(queue & 0xFF) - 1;
    if (const std::optional<int> now = renumbered_product(ctx, product)) {
      kept |= static_cast<std::uint64_t>(*now + 1) << std::exchange(shift, shift + 8);
      continue;
    }
    refund_lost(ctx, game.owner_of(building), product);
    if (shift == 0) game.set_field(building, Progress, 0);
  }
  game.set_field(building, Training, static_cast<std::int32_t>(kept & 0xFF));
  game.set_field(building, Queue, static_cast<std::int32_t>(kept >> 8));
}

void renumber_unit(Context& ctx, UnitId unit) {
  Game& game = ctx.game;
  const game::Rules& was = game::earlier_rules(game);
  const sim::UnitType& type = game.types()[game.type_of(unit)];
  if (type.size > 0) renumber_training(ctx, unit);
  const std::optional<std::uint8_t> earlier = was.type_named(type.name);
  if (const std::int64_t whole = earlier ? was.traits[*earlier].health : 0; whole > 0) {
    const std::int64_t health = std::clamp<std::int64_t>(game.field(unit, Health), 0, whole);
    game.set_field(unit, Health,
                   static_cast<std::int32_t>(
                       (health * ctx.rules.traits[game.type_of(unit)].health + whole - 1) / whole));
  }
  if (type.size > 0 || ctx.rules.resources.size() == 1) return;
  const std::optional<int> resource =
      renumbered_resource(ctx, game.field(unit, ctx.layout.carrying()));
  game.set_field(unit, ctx.layout.carrying(), resource.value_or(0));
  if (!resource) game.set_field(unit, Load, 0);
}

void renumber_upgrades(Context& ctx, PlayerId player) {
  const std::int32_t had = ctx.game.player_field(player, ctx.layout.upgrades());
  std::int32_t has = 0;
  for (int upgrade = 0; upgrade < std::ssize(game::earlier_rules(ctx.game).upgrades); ++upgrade) {
    const std::optional<int> now = renumbered_upgrade(ctx, upgrade);
    if (now && (had >> upgrade & 1) != 0) has |= 1 << *now;
  }
  ctx.game.set_player_field(player, ctx.layout.upgrades(), has);
}

}  // namespace

std::optional<int> renumbered_type(const Context& ctx, int type) {
  return renumbered(game::earlier_rules(ctx.game).types, ctx.rules.types, type,
                    &sim::UnitType::name);
}

void renumber_fields(Context& ctx) {
  for (const UnitId unit : ctx.game.units()) renumber_unit(ctx, unit);
  for (PlayerId player = 1; player <= owner_count(ctx.game) && !ctx.rules.upgrades.empty();
       ++player)
    renumber_upgrades(ctx, player);
}

bool renumber_order(Order& order, const game::Rules& was, const game::Rules& now) {
  const bool names_type = order.kind == kBuild || order.kind == kTrain;
  if (order.data.empty() || (!names_type && order.kind != kResearch)) return true;
  const std::optional<int> index =
      names_type ? renumbered(was.types, now.types, order.data[0], &sim::UnitType::name)
                 : renumbered(was.upgrades, now.upgrades, order.data[0], &game::Upgrade::name);
  order.data[0] = static_cast<std::uint8_t>(index.value_or(0));
  return index.has_value();
}

}  // namespace tickmarch::skirmish
