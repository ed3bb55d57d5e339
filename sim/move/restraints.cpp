#include "tickmarch/sim/move/restraints.h"

#include <algorithm>

namespace tickmarch::sim {

void Restraints::resize(UnitId unit_count) {
  if (!held_.empty()) resize_all(unit_count, held_, timed_);
}

Restraints::Held& Restraints::held(UnitId unit) {
  if (held_.empty()) resize_all(units_.size(), held_, timed_);
  return held_[unit];
}

void Restraints::set_conditions(UnitId unit) {
  const Held& its = held_[unit];
  units_.set_condition(unit, kFrozen, its.frozen_ticks != 0);
  units_.set_condition(unit, kPushed, its.push_ticks != 0);
  units_.set_condition(unit, kStowed, its.carrier != kNone);
  timed_.assign(unit,
                its.push_ticks != 0 || (its.frozen_ticks != 0 && its.frozen_ticks != UINT32_MAX));
}

void Restraints::freeze(UnitId unit, Tick ticks) {
  if (ticks == 0 && held_.empty()) return;
  held(unit).frozen_ticks = ticks;
  set_conditions(unit);
}

void Restraints::push(UnitId unit, Vec2 by, Tick ticks) {
  if (ticks == 0 && held_.empty()) return;
  const std::int64_t most =
      kCell *
      std::min<std::int64_t>(kLongestPushCells, std::int64_t{kLongestPushCellsInATick} * ticks);
  held(unit).push =
      within({}, by, static_cast<Coord>(most)) ? by : with_length(by, static_cast<Coord>(most));
  held(unit).push_ticks = ticks;
  set_conditions(unit);
}

void Restraints::stow(UnitId unit, UnitId carrier) {
  held(unit).carrier = carrier;
  push(unit, {}, 0);
  cargo_.insert(std::ranges::upper_bound(cargo_, carrier, {}, &Stowage::carrier), {carrier, unit});
  carry(carrier);
}

void Restraints::let_out(UnitId unit) {
  const UnitId carrier = std::exchange(held_[unit].carrier, kNone);
  const auto aboard = std::ranges::equal_range(cargo_, carrier, {}, &Stowage::carrier);
  cargo_.erase(std::ranges::find(aboard, unit, &Stowage::unit));
  set_conditions(unit);
}

std::span<const Stowage> Restraints::cargo_of(UnitId carrier) const {
  return std::ranges::equal_range(cargo_, carrier, {}, &Stowage::carrier);
}

void Restraints::carry(UnitId carrier) {
  for (const Stowage stowage : cargo_of(carrier))
    units_.set_place(stowage.unit, units_.place(carrier));
}

std::span<const UnitId> Restraints::step() {
  freed_.clear();
  timed_.for_each([&](UnitId unit) {
    Held& its = held_[unit];
    if (its.push_ticks != 0) advance_push(unit);
    if (its.frozen_ticks != 0 && its.frozen_ticks != UINT32_MAX) --its.frozen_ticks;
    set_conditions(unit);
    if (!units_.held(unit)) freed_.push_back(unit);
  });
  for (const auto [carrier, unit] : cargo_) units_.set_place(unit, units_.place(carrier));
  return freed_;
}

// In pieces that are no longer than its own steps, which is what Walls is made for.
void Restraints::advance_push(UnitId unit) {
  Held& its = held_[unit];
  const Vec2 step = scaled(its.push, 1, its.push_ticks--);
  its.push = its.push - step;
  const Body& body = units_.body(unit);
  const int pieces = length(step) / std::max(std::min(body.step, body.radius), kShortestStep) + 1;
  for (int i = 0; i < pieces && !mover_.ejecting(unit); ++i) {
    const Vec2 piece = scaled(step, i + 1, pieces) - scaled(step, i, pieces);
    const Vec2 to = units_.at(unit) + walls_.slide(unit, piece);
    mover_.teleport(unit, {to, walls_.height_at(unit, to)});
  }
  if (its.push_ticks == 0) mover_.settle(unit);
}

}  // namespace tickmarch::sim
