#include "tickmarch/server/scenario/unit_types.h"

#include <algorithm>
#include <cmath>

#include "tickmarch/server/log/escape.h"
#include "tickmarch/server/scenario/scenario.h"

namespace tickmarch::server {
namespace {

std::string name_of(const Json& member) {
  const std::string_view name = member.key();
  if (name.empty() || name.size() > kMaxNameBytes || printable(name) != name) {
    member.refuse(": a name is 1 to " + std::to_string(kMaxNameBytes) + " bytes of printable text");
  }
  return std::string(name);
}

std::size_t class_named(const Json& json, const sim::Setup& setup) {
  std::vector<std::string_view> names;
  names.reserve(setup.movement_classes.size());
  for (const sim::MovementClass& known : setup.movement_classes) names.emplace_back(known.name);
  return json.one_of(names);
}

void read_costs(const Json& json, maps::Costs& costs) {
  for (const Json& entry : json.members(costs.size())) {
    if (entry.key().size() != 1 ||
        maps::kGroundSymbols.find(entry.key()) == maps::kGroundSymbols.npos) {
      entry.refuse(" is not a kind of terrain; known are " + std::string(maps::kGroundSymbols));
    }
    costs[static_cast<maps::Ground>(entry.key()[0])] =
        static_cast<std::uint8_t>(entry.integer(0, maps::kMaxFactor));
  }
}

void read_movement_class(const Json& json, sim::Setup& setup) {
  json.allow_keys({"like", "costs", "flies"});
  auto& classes = setup.movement_classes;
  const std::size_t index =
      std::ranges::find(classes, json.key(), &sim::MovementClass::name) - classes.begin();
  const std::size_t model = index < classes.size() ? index : 0;
  sim::MovementClass made = classes[json.find("like") ? class_named(json["like"], setup) : model];
  made.name = name_of(json);
  if (const auto costs = json.find("costs")) read_costs(*costs, made.costs);
  if (const auto flies = json.find("flies")) made.flies = flies->boolean();
  classes.resize(std::max(classes.size(), index + 1));
  classes[index] = std::move(made);
}

// Rounded down, so that a body fits every gap that its stated radius fits.
Coord read_length(const Json& json, Coord low, Coord high) {
  const auto in_cells = [](Coord length) { return std::round(length * 100.0 / kCell) / 100; };
  const double cells = json.number(in_cells(low), in_cells(high));
  return std::max(cells > 0 ? 1 : 0, static_cast<Coord>(cells * kCell));
}

sim::UnitType read_unit_type(const Json& json, const sim::Setup& setup) {
  json.allow_keys({"radius", "speed", "class", "mass", "acceleration", "turn_rate"});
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
  if (const auto mass = json.find("mass")) type.mass = mass->integer(1, sim::kMaxMass);
  if (const auto movement = json.find("class")) {
    type.movement_class = static_cast<std::uint8_t>(class_named(*movement, setup));
  }
  return type;
}

}  // namespace

void read_unit_types(const Json& scenario, sim::Setup& setup) {
  if (const auto costs = scenario.find("costs")) {
    for (sim::MovementClass& movement : setup.movement_classes) {
      if (movement.name != "land" && movement.name != "amphibious") continue;
      const std::uint8_t swims = movement.costs[maps::kWater];
      read_costs(*costs, movement.costs);
      if (swims != 0) movement.costs[maps::kWater] = swims;
    }
  }
  if (const auto classes = scenario.find("movement_classes")) {
    for (const Json& movement : classes->members(sim::kMaxMovementClasses)) {
      read_movement_class(movement, setup);
    }
  }
  for (const Json& type : scenario["unit_types"].members(sim::kMaxUnitTypes)) {
    setup.unit_types.push_back(read_unit_type(type, setup));
  }
}

}  // namespace tickmarch::server
