#include "tickmarch/tests/portable/melee.h"

#include "tickmarch/maps/random.h"
#include "tickmarch/server/game/simulation.h"
#include "tickmarch/server/skirmish.h"

namespace tickmarch::server {
namespace {

constexpr int kSide = 64;

// In code, since reading a rules file needs libraries that a cross-compiler lacks.
std::shared_ptr<const game::Rules> melee_rules() {
  game::Rules rules{.movement_classes = sim::default_movement_classes(),
                    .start_gold = 900,
                    .start_units = {12, 20, 4, 1, 0},
                    .max_supply = 200};
  rules.elevations[maps::kHill] = 1;
  rules.types = {{.name = "worker"},
                 {.name = "gunner"},
                 {.name = "bomber", .movement_class = 3},
                 {.name = "base", .size = 3},
                 {.name = "mine", .size = 2}};
  rules.traits = {{.health = 30,
                   .weapon = 0,
                   .cost = 20,
                   .time_ms = 900,
                   .makes = {3},
                   .carries = 5,
                   .gather_ms = 500},
                  {.health = 50, .armour = 1, .weapon = 1, .cost = 30, .time_ms = 900},
                  {.health = 60, .weapon = 1, .cost = 60, .time_ms = 2000},
                  {.health = 900,
                   .cost = 90,
                   .time_ms = 3000,
                   .makes = {0, 1, 2},
                   .depot = true,
                   .vital = true},
                  {.gold = 200, .diggers = 3}};
  rules.weapons = {{.name = "pick", .damage = {6, 6, 0, 6, 0}, .range = kCell / 2},
                   {.name = "shell",
                    .damage = {9, 9, 9, 9, 0},
                    .range = 5 * kCell,
                    .projectile_speed = 12 * kCell,
                    .splash = kCell}};
  rules.start_resources = {rules.start_gold};
  for (game::Traits& traits : rules.traits) traits.price = {traits.cost};
  return std::make_shared<game::Rules>(std::move(rules));
}

// It also changes living units, so that those calls are compared between builds.
class Melee final : public skirmish::Skirmish {
 public:
  void tick(game::Game& game) override {
    Skirmish::tick(game);
    const auto count = static_cast<std::uint32_t>(game.units().size());
    const game::UnitId unit = game.units()[game.random(1, count)];
    const game::UnitId other = game.units()[game.random(1, count)];
    const Vec2 way = game.place_of(other).at - game.place_of(unit).at;
    const std::uint32_t deed = game.random(1, 24);
    if (deed == 0) game.set_speed(unit, length(way) / 4);
    if (deed == 1) game.push(unit, scaled(way, 1, 4), 9);
    if (deed == 2) game.freeze(unit, 15);
    if (deed == 3) game.push(unit, game.facing_of(other), 1);
    if (deed == 4) (void)game.set_cloaked(unit, true);
    if (deed == 5) game.set_detection(unit, 5 * kCell);
    if (deed == 6) (void)game.stow(unit, other);
  }
};

std::shared_ptr<const Scenario> melee_scenario() {
  Scenario scenario{.mode = skirmish::skirmish_mode(), .rules = melee_rules(), .fog = true};
  scenario.mode.make = [] { return std::make_unique<Melee>(); };
  sim::Setup& setup = scenario.setup;
  setup.map = {.terrain = maps::Terrain(kSide, kSide),
               .starts = {{12, 12}, {50, 14}, {30, 50}},
               .resources = {{6, 18}, {56, 20}, {22, 54}}};
  setup.map.terrain.fill({{28, 20}, {35, 33}}, maps::kHill);
  setup.unit_types = scenario.rules->types;
  setup.teams = {1, 2, 3};
  return std::make_shared<Scenario>(std::move(scenario));
}

sim::Order random_order(const game::Game& game, Random& random) {
  const std::span<const game::UnitId> units = game.units();
  const auto anyone = [&] { return units[random.below(static_cast<int>(units.size()))]; };
  const game::UnitId chosen = anyone();
  const int kind = random.below(14);
  sim::Order order{.player = game.owner_of(chosen),
                   .kind = kind < 6 ? static_cast<sim::OrderKind>(kind) : game::own_order(kind - 6),
                   .queued = random.below(4) == 0,
                   .to = {{random.below(kSide * kCell), random.below(kSide * kCell)}},
                   .target = anyone(),
                   .data = {static_cast<std::uint8_t>(random.below(4))}};
  game.units_near(game.place_of(chosen).at, 3 * kCell, game::Teams{1} << game.team_of(order.player),
                  order.units);
  return order;
}

}  // namespace

std::uint64_t play_melee(const sim::Execution& execution, bool reload) {
  const std::shared_ptr<const Scenario> scenario = melee_scenario();
  Simulation simulation = Simulation::create(scenario, execution).value();
  Random random(1);
  for (int tick = 0; tick < 500; ++tick) {
    if (reload && tick % 97 == 96)
      simulation = Simulation::load(scenario, simulation.save(), execution).value();
    simulation.step({.orders = {random_order(simulation.game(), random)}});
  }
  for (const int field : {skirmish::Gathered, skirmish::Spent, skirmish::Losses}) {
    int sum = 0;
    for (sim::PlayerId player = 1; player <= 3; ++player)
      sum += simulation.player_fields(player)[field];
    if (sum == 0) return 0;
  }
  return simulation.hash().whole;
}

}  // namespace tickmarch::server
