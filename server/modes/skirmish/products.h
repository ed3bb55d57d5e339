// What players pay for. A building's queue holds types and upgrades alike, as products: the types
// by their numbers, and then the upgrades.
#pragma once

#include <numeric>
#include <span>

#include "tickmarch/server/rules.h"

namespace tickmarch::skirmish {

struct Product {
  const game::Price& price;
  std::int32_t time_ms, supply;
  std::span<const std::uint8_t> needs, needs_upgrades;
};

inline std::uint8_t product_for_upgrade(const game::Rules& rules, int upgrade) {
  return static_cast<std::uint8_t>(rules.types.size() + upgrade);
}

// Nothing if the product is a type.
inline std::optional<int> upgrade_of(const game::Rules& rules, int product) {
  const int upgrade = product - static_cast<int>(rules.types.size());
  return upgrade >= 0 ? std::optional(upgrade) : std::nullopt;
}

inline Product product_of(const game::Rules& rules, int product) {
  if (const std::optional<int> index = upgrade_of(rules, product)) {
    const game::Upgrade& upgrade = rules.upgrades[*index];
    return {upgrade.price, upgrade.time_ms, 0, upgrade.needs, upgrade.needs_upgrades};
  }
  const game::Traits& traits = rules.traits[product];
  return {traits.price, traits.time_ms, traits.supply, traits.needs, traits.needs_upgrades};
}

// For scores and statistics, every resource is worth the same.
inline std::int32_t worth_of(const game::Price& price) {
  return std::reduce(price.begin(), price.end());
}

}  // namespace tickmarch::skirmish
