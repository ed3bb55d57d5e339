#include "tickmarch/server/modes/bots/abilities.h"

#include <algorithm>

namespace tickmarch::server::bots {
namespace {

using Aim = game::Ability::Aim;

constexpr Coord kEnemyNear = 6 * kCell;  // if the range is less
constexpr int kMostUsesInAThought = 16;

// The nearest enemy, or the friend that lacks the most health. No two users take the same one.
const Entity* aim_for(const Blackboard& now, const Entity& user, const game::Ability& ability,
                      std::span<const game::UnitId> taken) {
  const Coord reach = std::max(ability.range + kCell, kEnemyNear);
  const bool helps = ability.aim == Aim::Friend;
  if (helps && !any_within(now.enemy_units, user.at, 2 * reach)) return nullptr;
  return min_by(helps ? now.fighters : now.enemy_units, [&](const Entity& other) {
    if (!within(other.at, user.at, reach) || std::ranges::count(taken, other.id) > 0) return Key();
    return Key(helps ? other.fields[skirmish::Health] - other.traits->health
                     : length_squared(other.at - user.at));
  });
}

}  // namespace

void use_abilities(Blackboard& now) {
  std::vector<game::UnitId> users, taken;
  for (const Entity& user : now.fighters) {
    const std::vector<std::uint8_t>& known = user.traits->abilities;
    if (known.empty() || static_cast<sim::Tick>(user.fields[now.layout.ready_at()]) > now.tick)
      continue;
    const std::uint8_t index = known[now.random.below(static_cast<int>(known.size()))];
    const game::Ability& ability = now.rules.abilities[index];
    const Entity* target = aim_for(now, user, ability, taken);
    if (target == nullptr || !now.purse.affords(ability.price)) continue;
    now.purse.spend(ability.price);
    now.order(now.layout.order_for(index), {user.id}, target->at).target = target->id;
    users.push_back(user.id);
    taken.push_back(target->id);
    if (users.size() == kMostUsesInAThought) break;
  }
  std::erase_if(now.fighters,
                [&](const Entity& own) { return std::ranges::count(users, own.id) > 0; });
}

}  // namespace tickmarch::server::bots
