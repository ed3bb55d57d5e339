// Decides whether a unit that has not reached its last corner is as near to its goal as it needs to
// be. That is so when it has come up to the crowd at its goal, or when its spot is taken.
//
// Groups whose goals are too close for both to fit make one crowd.
#pragma once

#include <cstdint>
#include <vector>

#include "tickmarch/sim/route/path_follower.h"
#include "tickmarch/sim/stuck/stuck_detector.h"

namespace tickmarch::sim {

class Arrival {
 public:
  // Each thread that asks needs its own.
  struct Scratch {
    std::vector<UnitId> nearby;
    std::vector<Vec2> way;
  };

  Arrival(const Setup& setup, const Units& units, const OrderQueues& orders, const Mover& mover,
          const SpatialIndex& index, PathFollower& follower, const StuckDetector& detector)
      : tuning_(setup.tuning),
        units_(units),
        orders_(orders),
        mover_(mover),
        index_(index),
        follower_(follower),
        detector_(detector) {}

  void new_group(GroupId group);

  // For a routed unit. `touched` is a standing unit that it has walked into, or kNone.
  bool has_arrived(UnitId unit, UnitId touched, Tick now, Scratch& scratch) const;
  // Whether it will count as arrived where it is, if it gets no nearer.
  bool is_near_enough(UnitId unit, Tick now) const;
  // Whether friends stand all along the rest of its way, so that it can get no nearer.
  bool is_way_full(UnitId unit, Scratch& scratch) const;
  // Whether it is time to count the units of other groups in its crowd, and the count itself.
  bool needs_count(UnitId unit, UnitId touched, Tick now) const;
  void count_neighbours(UnitId unit, Tick now, Scratch& scratch);

  static void fields(auto& self, auto& archive) { archive(self.neighbours_); }

 private:
  // The units of other groups that are in a group's crowd.
  struct Neighbours {
    std::int64_t area = 0;
    Tick next_count_tick = 0, padding = 0;
  };

  bool in_a_queue(UnitId unit, Tick now) const;
  bool is_among_taken_plots(UnitId unit) const;
  bool has_room_ahead(UnitId unit) const;
  Coord settling_radius(UnitId unit) const;
  Coord walk_to_end(UnitId unit) const;
  bool is_in_its_crowd(UnitId unit, UnitId other) const;
  bool joins_crowd(UnitId unit, UnitId other, Tick now) const;

  const MovementTuning& tuning_;
  const Units& units_;
  const OrderQueues& orders_;
  const Mover& mover_;
  const SpatialIndex& index_;
  PathFollower& follower_;
  const StuckDetector& detector_;
  std::vector<Neighbours> neighbours_;  // by group
};

}  // namespace tickmarch::sim
