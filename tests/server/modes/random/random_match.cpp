#include "tickmarch/tests/server/modes/random/random_match.h"

#include <stdexcept>

#include "tickmarch/server/modes/rules/default_rules.h"
#include "tickmarch/server/modes/sandbox/sandbox.h"
#include "tickmarch/server/skirmish.h"
#include "tickmarch/tests/server/modes/full_rules.h"
#include "tickmarch/tests/server/modes/random/meddler.h"

namespace tickmarch::server {
namespace {

constexpr int kPlayers = 3;

int extreme(Random& random, int low, int usual, int high) {
  switch (random.below(6)) {
    case 0:
      return low;
    case 1:
      return high;
    case 2:
      return random.between(low, high);
    default:
      return usual;
  }
}

Place random_place(Random& random, const maps::Terrain& terrain) {
  const auto along = [&](int cells) {
    const Coord last = cells * kCell - 1;
    return random.below(4) == 0 ? extreme(random, 0, random.below(cells) * kCell, last)
                                : random.between(0, last);
  };
  return {{along(terrain.width()), along(terrain.height())}};
}

CellRect random_cells(Random& random, const maps::Terrain& terrain) {
  const Cell low = cell_of(random_place(random, terrain).at);
  const auto reach = [&] { return random.below(random.below(8) == 0 ? 64 : 5); };
  return {low,
          {std::min(low.x + reach(), terrain.width() - 1),
           std::min(low.y + reach(), terrain.height() - 1)}};
}

maps::Map random_map(Random& random, int least_side) {
  const auto side = [&] { return extreme(random, least_side, 40, 70); };
  maps::Map map{.terrain = maps::Terrain{side(), side()}};
  for (int left = random.below(20); left > 0; --left) {
    const char ground = maps::kGroundSymbols[random.below(maps::kGroundSymbols.size())];
    map.terrain.fill(random_cells(random, map.terrain), ground);
  }
  for (int left = random.between(-2, 4); left > 0; --left) {
    map.links.push_back({random_place(random, map.terrain), random_place(random, map.terrain),
                         extreme(random, 1, 10, maps::kMaxLinkCost)});
  }
  return map;
}

void vary(Random& random, sim::UnitType& type) {
  type.sight = extreme(random, 0, type.sight, sim::kMaxSight);
  if (type.size != 0) {
    type.size = extreme(random, 1, type.size, sim::kMaxStructureSize);
    type.size_y = extreme(random, 0, type.size_y, sim::kMaxStructureSize);
    return;
  }
  type.radius = extreme(random, sim::kMinRadius, type.radius, sim::kMaxRadius);
  type.speed = extreme(random, sim::kMinSpeed, type.speed, sim::kMaxSpeed);
  type.acceleration = extreme(random, 1, type.acceleration, sim::kMaxAcceleration);
  type.turn_rate = extreme(random, 1, type.turn_rate, sim::kMaxTurnRate);
  type.mass = extreme(random, 1, type.mass, sim::kMaxMass);
  type.movement_class = static_cast<std::uint8_t>(extreme(random, 0, type.movement_class, 3));
}

SharedRules random_rules(Random& random, game::Rules rules) {
  constexpr int kMaxAmount = 1'000'000, kHourMs = 3'600'000;
  rules.start_resources[0] = rules.start_gold = extreme(random, 0, 2000, kMaxAmount);
  rules.max_supply = extreme(random, 0, rules.max_supply, kMaxAmount);
  for (sim::UnitType& type : rules.types) {
    if (random.below(3) == 0) vary(random, type);
  }
  for (game::Traits& traits : rules.traits) {
    if (traits.gold > 0) {
      traits.gold = extreme(random, 1, traits.gold, kMaxAmount);
      continue;
    }
    traits.health = extreme(random, 1, traits.health, kMaxAmount);
    traits.price[0] = traits.cost = extreme(random, 0, traits.cost, kMaxAmount);
    traits.time_ms = extreme(random, 0, 500, kHourMs);
    if (traits.carries == 0) continue;
    traits.carries = extreme(random, 1, traits.carries, kMaxAmount);
    traits.gather_ms = extreme(random, 10, 300, kHourMs);
  }
  for (game::Weapon& weapon : rules.weapons) {
    weapon.range = extreme(random, weapon.min_range + kCell / 10, weapon.range, sim::kMaxSight);
    weapon.cooldown_ms = extreme(random, 10, weapon.cooldown_ms, kHourMs);
    weapon.projectile_speed = extreme(random, 1, weapon.projectile_speed, 1000 * kCell);
    weapon.splash = extreme(random, 0, weapon.splash, 8 * kCell);
    for (int& damage : weapon.damage) {
      if (damage > 0) damage = extreme(random, 1, damage, kMaxAmount);
    }
  }
  return std::make_shared<const game::Rules>(std::move(rules));
}

void add_units(Random& random, Scenario& scenario) {
  sim::Setup& setup = scenario.setup;
  Place place = random_place(random, setup.map.terrain);
  for (int left = extreme(random, kPlayers, 50, 150); left > 0; --left) {
    // Some start on exactly the same spot.
    if (random.below(4) != 0) place = random_place(random, setup.map.terrain);
    const int most = random.below(4) == 0 ? 1 : static_cast<int>(setup.unit_types.size());
    const auto type = static_cast<std::uint8_t>(random.below(most));
    const bool is_mine = !scenario.mode.movement_only && scenario.rules->traits[type].gold > 0;
    const sim::Spawn spawn{
        is_mine ? sim::kNeutral : static_cast<sim::PlayerId>(1 + left % kPlayers), type, place};
    if (sim::validate(setup, spawn)) setup.units.push_back(spawn);
  }
}

sim::Order random_order(const Simulation& match, Random& random) {
  const game::Game& game = match.game();
  const std::span<const game::UnitId> units = game.units();
  const auto anyone = [&] { return units[random.below(static_cast<int>(units.size()))]; };
  const auto facing = [&] { return extreme(random, -4096 * kCell, 0, 4096 * kCell); };
  const game::UnitId chosen = anyone();
  const int built_in = static_cast<int>(sim::OrderKind::Surrender);
  const int kind = random.below(built_in + static_cast<int>(match.mode().orders.size()));
  sim::Order order{
      .player = game.owner_of(chosen),
      .kind =
          kind < built_in ? static_cast<sim::OrderKind>(kind) : game::own_order(kind - built_in),
      .queued = random.below(3) == 0,
      .units = {chosen},
      .to = random.below(8) == 0 ? game.place_of(anyone()) : random_place(random, game.terrain()),
      .target = random.below(8) == 0 ? game::kNoUnit : anyone(),
      .facing = {facing(), facing()},
      .data = {static_cast<std::uint8_t>(
          random.below(random.below(3) == 0 ? 2 : static_cast<int>(game.types().size())))}};
  // A unit may be named twice.
  for (int left = extreme(random, 0, 6, 200); left > 0; --left) {
    const game::UnitId other = anyone();
    if (game.owner_of(other) == order.player) order.units.push_back(other);
  }
  if (random.below(2000) == 0) return {order.player, sim::OrderKind::Surrender};
  return order;
}

}  // namespace

std::shared_ptr<const Scenario> random_scenario(std::uint64_t seed) {
  Random random(seed);
  const bool skirmish = (seed & 1) != 0, meddles = (seed & 8) != 0;
  Scenario scenario{.mode = skirmish ? skirmish::skirmish_mode() : sandbox_mode(),
                    .rules = default_rules(),
                    .fog = (seed & 4) != 0,
                    .seed = seed};
  sim::Setup& setup = scenario.setup;
  setup.map = random_map(random, skirmish ? 20 : 1);
  setup.ticks_per_second = extreme(random, sim::kMinTicksPerSecond, 20, sim::kMaxTicksPerSecond);
  setup.path_budget = extreme(random, 1, 20'000, sim::kDefaultPathBudget);
  setup.teams = {1, 2, static_cast<sim::TeamId>(extreme(random, 1, 3, sim::kMaxPlayers))};
  if (skirmish) {
    const bool is_full = meddles || random.below(2) == 0;
    scenario.rules = random_rules(
        random, is_full ? *rules_from_toml(testing::kFullRules, "").value() : *default_rules());
    setup.movement_classes = scenario.rules->movement_classes;
    setup.unit_types = scenario.rules->types;
  } else {
    setup.unit_types.resize(4);
    if (meddles) setup.unit_types.push_back({.name = "gate", .size = 1, .size_y = 4, .gate = true});
    for (sim::UnitType& type : setup.unit_types) vary(random, type);
  }
  std::uint8_t& hill = setup.movement_classes.front().costs[maps::kHill];
  hill = static_cast<std::uint8_t>(extreme(random, 0, hill, maps::kMaxFactor));
  add_units(random, scenario);
  if (meddles) add_meddler(scenario);
  const Result<void> ready =
      prepare_setup(setup, {(seed & 2) != 0 ? sim::Graph::Navmesh : sim::Graph::Grid});
  if (!ready) throw std::runtime_error(ready.error());
  return std::make_shared<const Scenario>(std::move(scenario));
}

sim::TickInput random_input(const Simulation& match, Random& random) {
  sim::TickInput input;
  const int tries = match.tick() % 100 == 0 ? 60 : random.between(-3, 4);
  for (int i = 0; i < tries && !match.game().units().empty(); ++i) {
    const std::size_t copies = random.below(40) == 0 ? random.between(2, 100) : 1;
    input.orders.insert(input.orders.end(), copies, random_order(match, random));
  }
  while (random.below(25) == 0) {
    const auto kind = random.below(2) == 0 ? maps::EditKind::Block : maps::EditKind::Clear;
    input.edits.push_back({kind, random_cells(random, match.ground())});
  }
  return input;
}

}  // namespace tickmarch::server
