// What takes a unit's movement out of its own hands: a freeze, a push, or being stowed in another.
//
// It keeps their timers and the lists of cargo, sets the units' conditions, and moves those that
// are pushed or carried. The World suspends a unit's walk while any of the three lasts.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "tickmarch/sim/move/mover.h"

namespace tickmarch::sim {

inline constexpr int kLongestPushCells = 64, kLongestPushCellsInATick = 4;

struct Stowage {
  UnitId carrier, unit;
};

class Restraints {
 public:
  Restraints(Units& units, const Walls& walls, Mover& mover)
      : units_(units), walls_(walls), mover_(mover) {}

  void resize(UnitId unit_count);

  // Each replaces an earlier one, and with 0 ticks only ends that. UINT32_MAX ticks never run out.
  void freeze(UnitId unit, Tick ticks);
  void push(UnitId unit, Vec2 by, Tick ticks);

  // The caller takes the unit out of the mover and the index first, and puts it back afterwards.
  void stow(UnitId unit, UnitId carrier);
  void let_out(UnitId unit);
  // In the order in which it came.
  std::span<const Stowage> cargo_of(UnitId carrier) const;
  // Puts its cargo where it is.
  void carry(UnitId carrier);

  // What is left of the two.
  Tick frozen_ticks(UnitId unit) const { return held_.empty() ? 0 : held_[unit].frozen_ticks; }
  Tick push_ticks(UnitId unit) const { return held_.empty() ? 0 : held_[unit].push_ticks; }
  Vec2 push_of(UnitId unit) const { return held_.empty() ? Vec2{} : held_[unit].push; }

  // Call after the mover's step. Returns the units that are now free, until the next call.
  std::span<const UnitId> step();

  static void fields(auto& self, auto& archive) { archive(self.held_, self.timed_, self.cargo_); }

 private:
  struct Held {
    Tick frozen_ticks = 0, push_ticks = 0;  // that are left
    Vec2 push;                              // likewise
    UnitId carrier = kNone;
  };

  Held& held(UnitId unit);
  void set_conditions(UnitId unit);
  void advance_push(UnitId unit);

  Units& units_;
  const Walls& walls_;
  Mover& mover_;

  // By unit. Both are empty until the first unit is held.
  std::vector<Held> held_;
  BitSet timed_;

  std::vector<Stowage> cargo_;  // in order of carrier
  std::vector<UnitId> freed_;
};

}  // namespace tickmarch::sim
