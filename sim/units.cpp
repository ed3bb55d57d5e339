#include "tickmarch/sim/units.h"

#include <algorithm>
#include <bit>
#include <string>

namespace tickmarch::sim {
namespace {

int weight_of(const UnitType& type) {
  const std::int64_t mass =
      type.mass != 0 ? type.mass : 100 * squared(type.radius) / squared(kCell);
  // The two bits below the top one split each doubling in four.
  const auto fine = static_cast<std::uint64_t>(std::max<std::int64_t>(mass, 1)) << 2;
  const int doublings = static_cast<int>(std::bit_width(fine)) - 3;
  return doublings * kWeightsPerDoubling + static_cast<int>(fine >> doublings & 3);
}

Coord step_at(Coord speed, int ticks_per_second) {
  return (speed + ticks_per_second / 2) / ticks_per_second;
}

void give_step(Body& body, Coord step) {
  body.step = step;
  body.longest_step = step + step / 4;
  // A unit that reverses can leave its extent, but not by enough to pass through another.
  body.extent = body.radius + step - std::min(step / 2, body.radius / 4);
}

Body body_of(const Setup& setup, const UnitType& type) {
  if (type.size != 0) return {.structure = true};
  const int rate = setup.ticks_per_second;
  Body body;
  body.radius = type.radius;
  give_step(body, step_at(type.speed, rate));
  if (type.acceleration != 0) {
    body.acceleration = std::max(1, (type.acceleration << kSpeedShift) / (rate * rate));
  }
  if (type.turn_rate != 0 && type.turn_rate < 180 * rate) {
    body.turn = direction_at(type.turn_rate, rate);
    body.turn.y = std::max(body.turn.y, 1);
  }
  body.weight = weight_of(type);
  body.profile = profile_id(setup, type);
  body.movement_class = type.movement_class;
  body.flies = setup.movement_classes[type.movement_class].flies;
  return body;
}

}  // namespace

Units::Units(const Setup& setup) : ticks_per_second_(setup.ticks_per_second) {
  for (PlayerId owner = 1; owner <= kMaxPlayers; ++owner)
    team_of_player_[owner] = setup.team_of(owner);
  for (const UnitType& unit_type : setup.unit_types) {
    bodies.push_back(body_of(setup, unit_type));
    bodies.back().type = static_cast<std::uint8_t>(bodies.size() - 1);
  }
}

void Units::resize(UnitId count) {
  resize_all(count, x, y, height, player, type, generation, conditions, body_of_);
  if (!own_step_.empty()) own_step_.resize(count);
  path_state_.resize(count, PathState::WaitingForDestination);
  move_state_.resize(count, MoveState::WaitingForPath);
}

void Units::put(UnitId unit, const Spawn& spawn) {
  set_place(unit, spawn.place);
  player[unit] = spawn.player;
  set_type(unit, spawn.type);
}

void Units::set_type(UnitId unit, std::uint8_t new_type) {
  body_of_[unit] = type[unit] = new_type;
  if (!own_step_.empty()) own_step_[unit] = 0;
}

void Units::set_speed(UnitId unit, Coord speed) {
  set_step(unit, step_at(speed, ticks_per_second_));
}

void Units::set_step(UnitId unit, Coord step) {
  if (step == bodies[type[unit]].step) return set_type(unit, type[unit]);
  const auto [variant, is_new] =
      variants_.try_emplace({type[unit], step}, static_cast<std::uint32_t>(bodies.size()));
  if (is_new) give_step(bodies.emplace_back(Body(bodies[type[unit]])), step);
  body_of_[unit] = variant->second;
  own_step_.resize(size());
  own_step_[unit] = step;
}

void Units::restore() {
  body_of_.assign(type.begin(), type.end());
  for (UnitId unit = 0; unit < own_step_.size(); ++unit) {
    if (own_step_[unit] != 0) set_step(unit, own_step_[unit]);
  }
}

void Units::set_condition(UnitId unit, Condition condition, bool holds) {
  if (condition == kCloaked) cloaked_count_ += int{holds} - int{cloaked(unit)};
  conditions[unit] = holds ? conditions[unit] | condition : conditions[unit] & ~condition;
}

void Units::take_away(UnitId unit) {
  player[unit] = 0;
  set_condition(unit, kCloaked, false);
  generation[unit] = static_cast<std::uint16_t>((generation[unit] + 1) % kGenerations);
}

Result<void> Units::check_exists(UnitId unit) const {
  if (exists(unit)) return {};
  return fail("unit " + std::to_string(unit) + " does not exist");
}

Result<void> Units::check_can_be_sent(UnitId unit, PlayerId by) const {
  if (!exists(unit)) return check_exists(unit);
  if (player[unit] != by) {
    return fail("unit " + std::to_string(unit) + " belongs to player " +
                std::to_string(player[unit]));
  }
  if (!mobile(unit)) return fail("a structure cannot move");
  return {};
}

}  // namespace tickmarch::sim
