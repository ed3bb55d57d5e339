// The ladder for a unit that gets nowhere. It climbs for as long as it is held up:
//
// 1. It waits, and looks for new corners.
// 2. It asks the friends in its way to make way, and squeezes free if it is locked to them,
// 3. or backs out for them, if they have the right of way or are leaving a dead end.
// 4. It searches again: for a detour round units that will not make way, or else for a new route.
// 5. It gives up, and says so.
//
// The StuckDetector says when, and Arrival whether the unit has come far enough to stop instead.
// This class only decides, so it runs on any thread. StuckRecovery carries out its remedies.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "tickmarch/sim/stuck/arrival.h"
#include "tickmarch/sim/stuck/detour_planner.h"
#include "tickmarch/sim/stuck/yielding.h"

namespace tickmarch::sim {

// Something to do for a routed unit.
struct Remedy {
  enum class Kind : std::uint8_t {
    PickCorners,
    PassCorner,  // it is as near to its first corner as it can get
    TradeSlots,  // with `other`
    CountNeighbours,
    Arrive,
    NoteObstacle,
    WaitFor,  // the group of `other`
    SqueezeOut,
    AskToMakeWay,  // `other`
    MakeWay,       // for `other`
    CheckForDeadEnd,
    DetourInTurn,  // round `other`, if no other member of its group has lately asked
    Detour,
    BackOutOrDetour,
    SearchAgain,
    BackOutOrSearchAgain,
    GiveUp,
  };

  Kind kind;
  UnitId unit, other;
};

struct Ladder {
  // One for each parallel job.
  struct Output {
    std::vector<Remedy> remedies;
    std::vector<UnitId> blockers;  // scratch
    Arrival::Scratch scratch;
  };

  // For the mover's signal that `unit` has walked into `other`, which stands.
  void bumped(UnitId unit, UnitId other) const;
  // For a unit that the check found held up.
  void held_up(UnitId unit, ProgressCheck::Verdict verdict) const;
  // Whether the two are in each other's way to their slots, and should swap them.
  bool would_trade_slots(UnitId unit, UnitId other) const;

  const MovementTuning& tuning;
  const Units& units;
  const OrderQueues& orders;
  const Mover& mover;
  PathFollower& follower;
  const StuckDetector& detector;
  const Arrival& arrival;
  const Yielding& yielding;
  const DetourPlanner& detours;
  Tick now;
  Output& output;

 private:
  void add(Remedy::Kind kind, UnitId unit, UnitId other = kNone) const {
    output.remedies.push_back({kind, unit, other});
  }
  bool arrives(UnitId unit, UnitId touched) const;
  void climb(UnitId unit, ProgressCheck::Verdict verdict) const;
  void search_again(UnitId unit, ProgressCheck::Verdict verdict, UnitId obstacle) const;
  void settle_right_of_way(UnitId unit, UnitId other, bool meets_obstacle) const;
};

}  // namespace tickmarch::sim
