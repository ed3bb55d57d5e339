// Decides what a unit does when it is held up: it counts as arrived if it is near enough to its
// goal, and otherwise it looks for new corners, a detour or a new route, and at last gives up.
//
// The StuckDetector says when. This class keeps no state, and acts through the PathFollower.
#pragma once

#include "tickmarch/sim/route/path_follower.h"
#include "tickmarch/sim/stuck/detour_planner.h"
#include "tickmarch/sim/stuck/stuck_detector.h"

namespace tickmarch::sim {

// It is made anew for each tick, after the Mover's step.
struct StuckRecovery {
  // For the mover's signal that `unit` has walked into `other`, which stands.
  void bumped(UnitId unit, UnitId other) const;
  void check_progress(UnitId unit) const;

  const MovementTuning& tuning;
  const Units& units;
  const OrderQueues& orders;
  Mover& mover;
  PathFollower& follower;
  StuckDetector& detector;
  DetourPlanner& detours;
  UnitTrace& trace;
  Tick now;

 private:
  bool corridor_ends_at_goal(UnitId unit) const;
  bool in_a_queue(UnitId unit) const;
  bool on_costly_ground(UnitId unit) const;
  Coord gathering_radius(UnitId unit) const;
  Coord settling_radius(UnitId unit) const;
  Coord walk_to_end(UnitId unit) const;
  bool is_near_enough(UnitId unit) const;
  bool joins_crowd(UnitId unit, UnitId other) const;
  bool shares_goal_with(UnitId unit, UnitId other) const;
};

}  // namespace tickmarch::sim
