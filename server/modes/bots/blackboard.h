// The blackboard that a skirmish bot's managers share: the latest observation sorted into lists,
// the resources and supply that are left to spend, and the orders decided so far.
#pragma once

#include <optional>

#include "tickmarch/maps/random.h"
#include "tickmarch/server/modes/bots/bot.h"
#include "tickmarch/server/modes/bots/memory.h"
#include "tickmarch/server/modes/bots/purse.h"
#include "tickmarch/server/modes/skirmish/layout.h"
#include "tickmarch/server/modes/skirmish/products.h"

namespace tickmarch::server::bots {

// A unit, building or mine that the bot knows of. It is valid until the next observation.
struct Entity : SeenUnit {
  const sim::UnitType* unit_type = nullptr;
  const game::Traits* traits = nullptr;
  std::span<const std::int32_t> fields;

  std::int32_t worth() const { return skirmish::worth_of(traits->price); }
  bool idle() const { return fields[skirmish::Doing] == skirmish::Idle; }
  bool finished() const { return fields[skirmish::Unbuilt] == 0; }
};
using Entities = std::vector<Entity>;

// Caps on what a bot builds, and how early it attacks.
struct Difficulty {
  int workers = 40, producers = 12;
  int army_supply = INT32_MAX;
  int peace_s = 0;  // seconds before it scouts or attacks
  bool expands = true;
};

skirmish::Layout layout_of(const net::MatchInfo& match, const game::Rules& rules);

struct Blackboard {
  // What it holds in the middle of a thought, between two ticks.
  struct Thought {
    sim::Tick tick = 0;
    game::Teams allies = 0;
    std::uint32_t upgrades = 0;
    Purse purse;
    std::int32_t supply = 0, supply_limit = 0;
    std::vector<SeenUnit> units;
    std::vector<std::int32_t> unit_fields;

    static void fields(auto& self, auto& archive) {
      archive(self.tick, self.allies, self.upgrades, self.purse, self.supply, self.supply_limit,
              self.units, self.unit_fields);
    }
  };

  const net::MatchInfo& match;
  const game::Rules& rules;
  sim::PlayerId player;
  Random& random;
  Difficulty difficulty;
  skirmish::Layout layout = layout_of(match, rules);

  sim::Tick tick = 0;
  int seconds = 0;
  game::Teams allies = 0;
  std::uint32_t upgrades = 0;  // bit n if it has upgrade n
  std::span<const std::uint8_t> terrain;
  Entities workers, fighters, buildings;  // its own
  Entities mines, allied_buildings, enemy_units, enemy_buildings;
  // What is left after the orders so far.
  Purse purse;
  std::int32_t supply = 0, supply_limit = 0;
  std::vector<sim::Order> orders;
  std::uint8_t gathered = 0;  // bit n if the economy has a source of resource n

  void update(const Observation& seen);
  Thought thought() const;
  // The entities then point into `saved`. False if it does not fit the match.
  bool resume(const Thought& saved);
  void sort_units(std::span<const SeenUnit> units, std::span<const std::int32_t> fields);

  std::size_t cell_count() const { return static_cast<std::size_t>(match.width) * match.height; }
  bool contains(Cell cell) const {
    return cell.x >= 0 && cell.y >= 0 && cell.x < match.width && cell.y < match.height;
  }
  std::uint32_t index_of(Cell cell) const { return cell.y * match.width + cell.x; }  // in `terrain`
  bool is_enemy(std::size_t other) const;
  // Whether it has an enemy among the seats. If not, it is there to hold out.
  bool has_rivals() const;
  const maps::Costs& costs(std::uint8_t type) const {
    return rules.movement_classes[rules.types[type].movement_class].costs;
  }
  bool flies(std::uint8_t type) const {
    return rules.movement_classes[rules.types[type].movement_class].flies;
  }
  // Whether it has the finished buildings and the upgrades that the product needs.
  bool unlocked(std::uint8_t product) const;
  // Whether the price needs more of some resource, other than gold, than it has or is gathering.
  bool lacks_source_of(const game::Price& price) const;
  // Whether it could pay for the dearest thing twice. It never has plenty of gold.
  bool has_plenty_of(int resource) const;
  // Adds an order, and returns it so that the caller can set its target or data.
  sim::Order& order(game::OrderKind kind, std::vector<game::UnitId> units, Vec2 to = {});
};

// The element with the least key, or null if there is none. A key of nullopt skips its element.
template <class Range, class Key>
auto min_by(Range& range, Key key) -> decltype(&*range.begin()) {
  decltype(&*range.begin()) best = nullptr;
  std::int64_t best_key = 0;
  for (auto& element : range) {
    const std::optional<std::int64_t> value = key(element);
    if (value && (best == nullptr || *value < best_key)) best = &element, best_key = *value;
  }
  return best;
}
using Key = std::optional<std::int64_t>;

// In a straight line. A choice of where to walk takes Walks::nearest() instead.
inline const Entity* closest(const Entities& entities, Vec2 to) {
  return min_by(entities, [&](const Entity& entity) { return length_squared(entity.at - to); });
}

inline bool any_within(const Entities& entities, Vec2 of, Coord reach) {
  const Entity* entity = closest(entities, of);
  return entity != nullptr && within(entity->at, of, reach);
}

}  // namespace tickmarch::server::bots
