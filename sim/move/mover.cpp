// What the rest of the simulation tells the mover. The tick itself is in mover_step.cpp.
#include "tickmarch/sim/move/mover.h"

#include <algorithm>

namespace tickmarch::sim {

Mover::Mover(const Setup& setup, const maps::Terrain& terrain, const Navigator& navigator,
             Units& units, bool vectorised)
    : setup_(setup),
      terrain_(terrain),
      navigator_(navigator),
      units_(units),
      kernels_(vectorised ? vector_kernels() : scalar_kernels()),
      walls_(setup.movement_classes.size()),
      class_in_use_(setup.movement_classes.size()),
      sleepers_(terrain, units),
      hash_(units) {
  agents_.has_floors = navigator.has_floors();
  for (const Body& body : units.bodies) {
    any_inertia_ = any_inertia_ || body.has_inertia();
    if (body.structure || class_in_use_[body.movement_class]) continue;
    class_in_use_[body.movement_class] = true;
    walls_[body.movement_class] =
        ObstacleMap(terrain, setup.movement_classes[body.movement_class].costs);
  }
}

void Mover::grow() {
  resize_all(units_.size(), corner_, second_corner_, reach_, rest_, pace_limit_, priority_,
             borrowed_rank_, traits_, velocity_, veer_ticks_, still_ticks_, fidgets_, escape_,
             awake_, buried_, sleepers_, inputs_);
  if (any_inertia_) momentum_.resize(units_.size());
}

void Mover::add(UnitId unit) {
  const Body& body = units_.body(unit);
  traits_[unit] = body.radius | body.weight << trait::kWeightShift |
                  (setup_.team_of(units_.player[unit]) - 1) << trait::kTeamShift |
                  (body.flies ? trait::kFlies : 0) | (body.has_inertia() ? trait::kInertia : 0);
  pace_limit_[unit] = kNoLimit;
  if (any_inertia_) momentum_[unit] = {};
  awake_.set(unit);
  dig_out(unit);
}

void Mover::remove(UnitId unit) {
  wake(unit);
  awake_.reset(unit);
  velocity_[unit] = priority_[unit] = 0;
  if (!buried_.test(unit)) return;
  buried_.reset(unit);
  std::erase_if(exits_, [unit](const Exit& exit) { return exit.unit == unit; });
}

void Mover::restore() {
  terrain_changed({{0, 0}, {terrain_.width() - 1, terrain_.height() - 1}});
  resize_all(units_.size(), sleepers_, inputs_);
  for (UnitId unit = 0; unit < units_.size(); ++unit) {
    if (units_.mobile(unit) && !awake_.test(unit)) sleepers_.add(unit, units_.at(unit));
  }
}

void Mover::head_for(UnitId unit, const Corners& corners) {
  wake(unit);
  // Neighbours are sought round where its last step would take it, which misleads if it turns back.
  if (dot(velocity(unit), corners.first - units_.at(unit)) < 0) velocity_[unit] = 0;
  corner_[unit] = corners.first;
  second_corner_[unit] = corners.second;
  reach_[unit] = corners.reach;
  rest_[unit] = corners.rest;
  units_.fire(unit, corners.last ? MoveEvent::GotLastCorner : MoveEvent::GotCorners);
}

void Mover::halt(UnitId unit) {
  units_.fire(unit, MoveEvent::Halted);
  borrowed_rank_[unit] = 0;
  veer_ticks_[unit] = fidgets_[unit] = escape_[unit].ticks_left = 0;
}

void Mover::set_holding(UnitId unit, bool holding) {
  traits_[unit] = holding ? traits_[unit] | trait::kHolding : traits_[unit] & ~trait::kHolding;
}

void Mover::teleport(UnitId unit, Place place) {
  wake(unit);
  units_.x[unit] = place.at.x;
  units_.y[unit] = place.at.y;
  units_.height[unit] = place.height;
}

void Mover::wake(UnitId unit) {
  still_ticks_[unit] = 0;
  if (awake_.test(unit)) return;
  awake_.set(unit);
  sleepers_.remove(unit, units_.at(unit));
}

void Mover::fall_asleep(UnitId unit) {
  awake_.reset(unit);
  sleepers_.add(unit, units_.at(unit));
}

bool Mover::can_push(UnitId unit, UnitId other) const {
  return ((traits_[unit] ^ traits_[other]) & trait::kTeamMask) == 0 &&
         (traits_[other] & trait::kHolding) == 0 &&
         units_.body(other).weight - units_.body(unit).weight < kWeightsPerDoubling;
}

void Mover::terrain_changed(CellRect cells) {
  for (std::size_t i = 0; i < walls_.size(); ++i) {
    if (class_in_use_[i]) walls_[i].update(terrain_, cells);
  }
}

void Mover::dig_out(UnitId unit) {
  if (buried_.test(unit)) return;
  const Body& body = units_.body(unit);
  const ObstacleMap& walls = walls_[body.movement_class];
  const Place place = units_.place(unit);
  Work work = 0;
  std::optional<Place> exit;
  if (on_floors(body)) {
    if (navigator_.line_cost(units_.profile(unit), place, place, work)) {
      units_.height[unit] = navigator_.slide(units_.profile(unit), place, place.at).height;
      return;
    }
  } else {
    if (walls.fits(place.at, body.radius)) return;
    if (const auto beside = walls.push_out(place.at, body.radius)) exit = {*beside, place.height};
  }
  if (!exit) exit = navigator_.nearest_reachable(units_.profile(unit), place, place, work);
  if (exit->at == place.at) return;
  // It hurries if it must, to be out in half a second.
  const Coord hurry = distance(place.at, exit->at) * 2 / setup_.ticks_per_second + 1;
  wake(unit);
  buried_.set(unit);
  exits_.push_back({unit, *exit, std::max(body.step, hurry)});
}

void Mover::walk_out_of_obstacles() {
  std::size_t kept = 0;
  const std::size_t count = exits_.size();
  for (std::size_t i = 0; i < count; ++i) {
    const Exit exit = exits_[i];
    const Vec2 at = units_.at(exit.unit);
    if (!within(at, exit.place.at, exit.step)) {
      teleport(exit.unit, {at + with_length(exit.place.at - at, exit.step), exit.place.height});
      exits_[kept++] = exit;
      continue;
    }
    teleport(exit.unit, exit.place);
    buried_.reset(exit.unit);
    dig_out(exit.unit);  // the exit may have been built on since
  }
  exits_.erase(exits_.begin() + static_cast<std::ptrdiff_t>(kept),
               exits_.begin() + static_cast<std::ptrdiff_t>(count));
}

}  // namespace tickmarch::sim
