#include "tickmarch/server/modes/bots/production.h"

#include <algorithm>

namespace tickmarch::server::bots {
namespace {

using namespace skirmish;

constexpr int kMostSeen = 1'000'000;  // of an enemy type, in gold

// How fast one type kills another, in thousandths of a victim a second.
std::int64_t kill_rate(const game::Rules& rules, std::size_t type, std::size_t victim) {
  const game::Traits &own = rules.traits[type], &other = rules.traits[victim];
  if (!own.weapon || rules.weapons[*own.weapon].damage[victim] == 0) return 0;
  const game::Weapon& weapon = rules.weapons[*own.weapon];
  const std::int64_t hit =
      std::max(1, weapon.damage[victim] - other.armour) * (weapon.splash > 0 ? 2 : 1);
  // Range earns a bonus, since more units can fire at once.
  return std::min<std::int64_t>(hit, other.health) * 1'000'000 / other.health / weapon.cooldown_ms *
         (8 + weapon.range / kCell) / 8;
}

// The type's share of the total strength, in percent, against an enemy army of equal cost.
int odds(const game::Rules& rules, std::size_t type, std::size_t enemy) {
  const auto strength = [&](std::size_t of, std::size_t against) {
    return std::int64_t{isqrt(kill_rate(rules, of, against))} *
           (worth_of(rules.traits[against].price) + 1);
  };
  const std::int64_t own = strength(type, enemy);
  return static_cast<int>(own * 100 / (own + strength(enemy, type) + 1));
}

// It wants one detector or user of abilities of each type for so many fighters.
bool lacks_support(const Blackboard& now, std::uint8_t type) {
  constexpr int kFightersForOne = 8;
  const game::Traits& traits = now.rules.traits[type];
  return (traits.detects > 0 || !traits.abilities.empty()) &&
         std::ranges::count(now.fighters, type, &Entity::type) <
             std::ssize(now.fighters) / kFightersForOne;
}

bool is_in_a_queue(const Blackboard& now, std::uint8_t product) {
  return std::ranges::any_of(now.buildings, [&](const Entity& building) {
    auto queue = std::uint64_t{static_cast<std::uint32_t>(building.fields[Queue])} << 8 |
                 building.fields[Training];
    while (queue != 0 && (queue & 0xFF) != product + 1U) queue >>= 8;
    return queue != 0;
  });
}

}  // namespace

// One at a time, once there is an army to gain by it.
void Production::research(Blackboard& now) {
  constexpr std::size_t kLeastFighters = 6;
  if (now.fighters.size() < kLeastFighters) return;
  for (const Entity& building : now.buildings) {
    if (!building.finished() || building.fields[Queue] != 0) continue;
    for (const std::uint8_t upgrade : building.traits->researches) {
      const std::uint8_t product = product_for_upgrade(now.rules, upgrade);
      if ((now.upgrades >> upgrade & 1) != 0 || !now.unlocked(product)) continue;
      const game::Price& price = now.rules.upgrades[upgrade].price;
      if (is_in_a_queue(now, product) || !now.purse.affords(price)) continue;
      now.purse.spend(price);
      now.order(kResearch, {building.id}).data = {upgrade};
      return;
    }
  }
}

std::optional<std::uint8_t> Production::pick_type(Blackboard& now, const Entity& building) const {
  std::optional<std::uint8_t> pick;
  int all_weights = 0;
  for (const std::uint8_t type : building.traits->makes) {
    const game::Traits& traits = now.rules.traits[type];
    if (traits.carries > 0 || !now.unlocked(type) || now.costs(type)[maps::kPlain] == 0 ||
        now.lacks_source_of(traits.price))
      continue;
    if (lacks_support(now, type)) return type;
    if (!traits.weapon) continue;
    std::int64_t sum = 0, seen = 1;
    for (std::size_t enemy = 0; enemy < enemy_mix_.size(); ++enemy) {
      const bool fights = now.rules.traits[enemy].weapon && now.rules.types[enemy].size == 0;
      const std::int64_t share = fights ? enemy_mix_[enemy] + 50 : 0;
      if (share > 0) sum += share * odds(now.rules, type, enemy), seen += share;
    }
    const int weight = static_cast<int>(squared(squared(sum / seen) / 100)) + 1;
    all_weights += weight;
    if (now.random.below(all_weights) < weight) pick = type;
  }
  return pick;
}

bool Production::fits(const Blackboard& now) const {
  return std::ranges::all_of(enemy_mix_, [](int seen) { return seen >= 0 && seen <= kMostSeen; }) &&
         std::ranges::all_of(
             next_type_, [&](const auto& entry) { return entry.second < now.rules.types.size(); });
}

void Production::train(Blackboard& now) {
  std::vector<std::int64_t> seen(now.rules.types.size());
  for (const Entity& enemy : now.enemy_units)
    seen[enemy.type] += enemy.traits->carries > 0 ? 0 : enemy.worth();
  enemy_mix_.resize(seen.size());
  for (std::size_t type = 0; type < seen.size(); ++type) {
    enemy_mix_[type] = static_cast<int>(
        std::clamp<std::int64_t>(seen[type], enemy_mix_[type] - enemy_mix_[type] / 200, kMostSeen));
  }
  std::int64_t room = now.difficulty.army_supply;
  for (const Entity& fighter : now.fighters) room -= std::max(1, fighter.traits->supply);
  for (const Entity& building : now.buildings) {
    if (building.fields[Training] <= 0 || upgrade_of(now.rules, building.fields[Training] - 1))
      continue;
    const game::Traits& recruit = now.rules.traits[building.fields[Training] - 1];
    if (recruit.carries == 0) room -= std::max(1, recruit.supply);
  }
  // Each building has its turn to be first, or the cheapest would take all the gold.
  for (std::size_t i = 0; i < now.buildings.size() && room > 0; ++i) {
    const Entity& building = now.buildings[(i + now.seconds / 8) % now.buildings.size()];
    const bool nearly_free = building.fields[Training] == 0 ||
                             (building.fields[Progress] >= 85 && building.fields[Queue] == 0);
    if (!building.finished() || !nearly_free) continue;
    if (!next_type_.contains(building.id)) {
      const std::optional<std::uint8_t> pick = pick_type(now, building);
      if (!pick) continue;
      next_type_[building.id] = *pick;
    }
    const std::uint8_t type = next_type_[building.id];
    const game::Traits& traits = now.rules.traits[type];
    if (now.supply + traits.supply > now.supply_limit) continue;
    if (now.lacks_source_of(traits.price)) {
      next_type_.erase(building.id);
      continue;
    }
    if (!now.purse.affords(traits.price)) return;
    now.purse.spend(traits.price);
    now.supply += traits.supply;
    room -= std::max(1, traits.supply);
    if (now.unlocked(type)) now.order(kTrain, {building.id}).data = {type};
    next_type_.erase(building.id);
  }
}

}  // namespace tickmarch::server::bots
