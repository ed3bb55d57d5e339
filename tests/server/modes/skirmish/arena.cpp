#include "tickmarch/tests/server/modes/skirmish/arena.h"

#include <algorithm>
#include <stdexcept>

#include "tickmarch/server/modes/rules/default_rules.h"

namespace tickmarch::testing {
namespace {

// GoogleTest fails a test that throws, and shows the message.
template <class T>
T must(Result<T> result) {
  if (!result) throw std::runtime_error(result.error());
  if constexpr (!std::is_void_v<T>) return std::move(*result);
}

}  // namespace

Vec2 cells(double x, double y) {
  return {static_cast<Coord>(x * kCell), static_cast<Coord>(y * kCell)};
}

server::SharedRules rules_with(std::string_view text, std::string_view replacement) {
  std::string toml(server::default_rules_text());
  toml.replace(toml.find(text), text.size(), replacement);
  return must(server::rules_from_toml(toml, "changed.toml"));
}

Arena::Arena(server::SharedRules rules)
    : scenario{.mode = skirmish::skirmish_mode(), .rules = std::move(rules)} {
  scenario.setup.map.terrain = maps::Terrain(64, 64);
  scenario.setup.movement_classes = scenario.rules->movement_classes;
  scenario.setup.unit_types = scenario.rules->types;
}

std::uint8_t Arena::type_named(std::string_view name) const {
  if (const auto type = scenario.rules->type_named(name)) return *type;
  throw std::runtime_error("no such type");
}

UnitId Arena::add(int player, std::string_view type, double x, double y) {
  scenario.setup.units.push_back(
      {static_cast<sim::PlayerId>(player), type_named(type), {cells(x, y)}});
  return static_cast<UnitId>(scenario.setup.units.size() - 1);
}

Units Arena::add_army(int player, std::string_view type, int count, double x) {
  const double pitch = scenario.rules->types[type_named(type)].radius > kCell / 2 ? 2 : 1;
  Units army;
  for (int i = 0; i < count; ++i) {
    const int rank = i / 5, file = i % 5 - 2;
    army.push_back(add(player, type, x + (x < 32 ? -pitch : pitch) * rank, 32 + pitch * file));
  }
  return army;
}

void Arena::add_homes() {
  add(1, "house", 2, 62);
  add(2, "house", 62, 62);
}

server::Simulation& Arena::simulation() {
  if (simulation_) return *simulation_;
  if (scenario.setup.graph == sim::Graph::Navmesh)
    must(server::prepare_setup(scenario.setup, {.graph = sim::Graph::Navmesh}));
  return simulation_.emplace(
      must(server::Simulation::create(std::make_shared<const server::Scenario>(scenario))));
}

std::string Arena::give(sim::Order order) {
  if (!order.units.empty()) order.player = game().owner_of(order.units.front());
  if (const Result<void> valid = simulation().check(order); !valid) return valid.error();
  input_.orders.push_back(std::move(order));
  return {};
}

std::string Arena::send(game::OrderKind kind, Units units, Vec2 to, bool queued) {
  return give({.kind = kind,
               .queued = queued,
               .units = std::move(units),
               .to = {to},
               .target = game::kNoUnit});
}

std::string Arena::aim(game::OrderKind kind, Units units, UnitId target, bool queued) {
  return give({.kind = kind, .queued = queued, .units = std::move(units), .target = target});
}

std::string Arena::make(game::OrderKind kind, Units units, std::string_view type, Vec2 to,
                        bool queued) {
  return give({.kind = kind,
               .queued = queued,
               .units = std::move(units),
               .to = {to},
               .data = {type_named(type)}});
}

std::string Arena::set(game::OrderKind kind, Units units, int byte) {
  return give({.kind = kind, .units = std::move(units), .data = {static_cast<std::uint8_t>(byte)}});
}

void Arena::step() {
  simulation().step(std::exchange(input_, {}));
  must(audit_.check(simulation()));
  for (const game::Event& event : simulation().events()) notices_.push_back(event.kind);
}

void Arena::run(double seconds) {
  for (int tick = 0; tick < seconds * scenario.setup.ticks_per_second; ++tick) step();
}

double Arena::run_until(const std::function<bool()>& done, double most) {
  const double rate = scenario.setup.ticks_per_second;
  for (int tick = 0; tick <= most * rate; ++tick, step()) {
    if (done()) return tick / rate;
  }
  throw std::runtime_error("it has not happened by tick " + std::to_string(game().tick()));
}

int Arena::has(int player, skirmish::PlayerField index) {
  return game().player_field(static_cast<sim::PlayerId>(player), index);
}

int Arena::has(int player, std::string_view field) {
  const std::vector<std::string>& names = game().info().player_fields;
  const auto index = static_cast<int>(std::ranges::find(names, field) - names.begin());
  return game().player_field(static_cast<sim::PlayerId>(player), index);
}

Units Arena::all(int player, std::string_view type) {
  Units units;
  std::ranges::copy_if(game().units(), std::back_inserter(units), [&](UnitId unit) {
    return game().owner_of(unit) == player && game().type_of(unit) == type_named(type);
  });
  return units;
}

int Arena::notices(game::EventKind kind) const {
  return static_cast<int>(std::ranges::count(notices_, kind));
}

}  // namespace tickmarch::testing
