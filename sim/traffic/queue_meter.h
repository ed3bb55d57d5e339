// Paces the units of an army that cannot all go on at once: before a gap, as a ramp meter does on a
// motorway, and before another army, as a traffic light does.
//
// A crowd that presses on a gap clogs it. So only those whose turn is near walk freely. The others
// creep up, and keep the distance between them.
#pragma once

#include "tickmarch/sim/move/mover.h"
#include "tickmarch/sim/traffic/armies.h"

namespace tickmarch::sim {

class QueueMeter {
 public:
  // It is called for an army every `period` ticks.
  QueueMeter(const Units& units, Mover& mover, Tick period)
      : units_(units), mover_(mover), period_(period) {}

  // Both set every member's pace limit, and return the work spent.
  Work meter(const Army& army, const Column& column, const Queues& gaps);
  // Those before the stop line close up behind it, just in time to go on.
  Work hold(const Army& army, const Forecast::Wait& wait);

 private:
  struct Queuer {
    int gap;         // a section
    Coord distance;  // from the gap or the line
    UnitId unit;

    friend auto operator<=>(const Queuer&, const Queuer&) = default;
  };

  void set_paces(std::span<const Queuer> queue, Coord aperture, const Column& column);

  const Units& units_;
  Mover& mover_;
  std::int64_t period_;

  std::vector<Queuer> queuers_;  // scratch
};

}  // namespace tickmarch::sim
