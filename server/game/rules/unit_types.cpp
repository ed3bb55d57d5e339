#include "tickmarch/server/game/rules/unit_types.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "tickmarch/maps/formats/suggest.h"
#include "tickmarch/server/game/text/escape.h"

namespace tickmarch::server {
namespace {

std::size_t class_named(const Json& json, const Classes& classes) {
  std::vector<std::string_view> names;
  names.reserve(classes.size());
  for (const sim::MovementClass& known : classes) names.emplace_back(known.name);
  return json.one_of(names);
}

std::string_view symbols_of(const Json& entry, const TerrainNames& terrain) {
  const std::string_view key = entry.key();
  std::vector<std::string_view> names;
  for (const auto& [name, symbols] : terrain) {
    if (name == key) return symbols;
    names.push_back(name);
  }
  if (key.size() == 1 && maps::kGroundSymbols.find(key) != std::string_view::npos) return key;
  entry.refuse(" is not a kind of terrain" +
               (names.empty() ? "; known are " + std::string(maps::kGroundSymbols)
                              : maps::suggestion(key, names)));
}

void read_costs(const Json& json, const TerrainNames& terrain, maps::Costs& costs) {
  for (const Json& entry : json.members(costs.size())) {
    for (const char symbol : symbols_of(entry, terrain)) {
      costs[static_cast<maps::Ground>(symbol)] =
          static_cast<std::uint8_t>(entry.integer(0, maps::kMaxFactor));
    }
  }
}

void read_movement_class(const Json& json, const TerrainNames& terrain, Classes& classes) {
  json.allow_keys({"like", "costs", "flies"});
  const std::size_t index =
      std::ranges::find(classes, json.key(), &sim::MovementClass::name) - classes.begin();
  const std::size_t model = index < classes.size() ? index : 0;
  sim::MovementClass made = classes[json.find("like") ? class_named(json["like"], classes) : model];
  made.name = name_of(json);
  if (const auto costs = json.find("costs")) read_costs(*costs, terrain, made.costs);
  if (const auto flies = json.find("flies")) made.flies = flies->boolean();
  classes.resize(std::max(classes.size(), index + 1));
  classes[index] = std::move(made);
}

}  // namespace

std::string name_of(const Json& member) {
  const std::string_view name = member.key();
  if (name.empty() || name.size() > kMaxNameBytes || printable(name) != name) {
    member.refuse(": a name is 1 to " + std::to_string(kMaxNameBytes) + " bytes of printable text");
  }
  return std::string(name);
}

Coord read_length(const Json& json, Coord low, Coord high) {
  const auto in_cells = [](Coord length) { return std::round(length * 100.0 / kCell) / 100; };
  const double cells = json.number(in_cells(low), in_cells(high));
  return std::max(cells > 0 ? 1 : 0, static_cast<Coord>(cells * kCell));
}

sim::UnitType read_unit_type(const Json& json, const Classes& classes) {
  sim::UnitType type{.name = name_of(json)};
  if (const auto radius = json.find("radius")) {
    type.radius = read_length(*radius, sim::kMinRadius, sim::kMaxRadius);
  }
  if (const auto speed = json.find("speed")) {
    type.speed = read_length(*speed, sim::kMinSpeed, sim::kMaxSpeed);
  }
  if (const auto acceleration = json.find("acceleration")) {
    type.acceleration = read_length(*acceleration, 0, sim::kMaxAcceleration);
  }
  if (const auto turn_rate = json.find("turn_rate")) {
    type.turn_rate = static_cast<int>(std::ceil(turn_rate->number(0, sim::kMaxTurnRate)));
  }
  if (const auto sight = json.find("sight")) type.sight = read_length(*sight, 0, sim::kMaxSight);
  if (const auto mass = json.find("mass")) type.mass = mass->integer(1, sim::kMaxMass);
  if (const auto movement = json.find("class")) {
    type.movement_class = static_cast<std::uint8_t>(class_named(*movement, classes));
  }
  return type;
}

void read_movement_classes(const Json& root, const TerrainNames& terrain, Classes& classes) {
  for (const Json& movement : root.members_of("movement_classes", sim::kMaxMovementClasses)) {
    read_movement_class(movement, terrain, classes);
    if (classes.size() > sim::kMaxMovementClasses) {
      movement.refuse(fmt::format(": there are at most {} classes, with the built-in ones",
                                  sim::kMaxMovementClasses));
    }
  }
}

void read_unit_types(const Json& scenario, sim::Setup& setup) {
  if (const auto costs = scenario.find("costs")) {
    for (sim::MovementClass& movement : setup.movement_classes) {
      if (movement.name != "land" && movement.name != "amphibious") continue;
      const std::uint8_t swims = movement.costs[maps::kWater];
      read_costs(*costs, {}, movement.costs);
      if (swims != 0) movement.costs[maps::kWater] = swims;
    }
  }
  read_movement_classes(scenario, {}, setup.movement_classes);
  for (const Json& type : scenario["unit_types"].members(sim::kMaxUnitTypes)) {
    type.allow_keys({"radius", "speed", "class", "mass", "acceleration", "turn_rate", "sight"});
    setup.unit_types.push_back(read_unit_type(type, setup.movement_classes));
  }
}

}  // namespace tickmarch::server
