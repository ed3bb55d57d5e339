// Paces the units of an army that cannot all go on at once: before a gap, as a ramp meter does on a
// motorway, and before another army, as a traffic light does.
//
// A crowd that presses on a gap clogs it. So only those whose turn is near walk freely. The others
// creep up, and keep the distance between them. Each batch that is let go gets new lanes across the
// whole gap, since the middle of a queue leaves first and would take the middle lanes with it.
#pragma once

#include "tickmarch/sim/move/mover.h"
#include "tickmarch/sim/traffic/armies.h"

namespace tickmarch::sim {

struct QueueMeter {
  // Both set every member's pace limit, for the `period` ticks until the next call.
  void meter(const Army& army, const Column& column, const Forecast& forecast) const;
  // Those before the stop line close up behind it, just in time to go on.
  void hold(const Army& army, const Forecast::Wait& wait) const;

  const Units& units;
  OrderQueues& orders;
  Mover& mover;
  Tick period;
  Work& work;

 private:
  struct Queuer {
    Coord distance;  // from the gap or the line
    UnitId unit;

    friend auto operator<=>(const Queuer&, const Queuer&) = default;
  };

  // Returns those who are let go.
  std::vector<UnitId> set_paces(std::span<const Queuer> queue, Coord aperture,
                                const Column& column) const;
  void spread_lanes(std::span<UnitId> batch, const Section& gap, const Army& army) const;
};

}  // namespace tickmarch::sim
