// After each step, checks the progress of some of the walkers, and carries out what the Ladder
// decides for those that are held up or have bumped into others.
//
// Checks and decisions run in parallel, and all see the groups as the step left them. The remedies
// are then applied in order. This class keeps no state.
#pragma once

#include <span>
#include <vector>

#include "tickmarch/sim/stuck/ladder.h"

namespace tickmarch::sim {

class StuckRecovery {
 public:
  StuckRecovery(const MovementTuning& tuning, const Units& units, const OrderQueues& orders,
                Mover& mover, PathFollower& follower, StuckDetector& detector, Arrival& arrival,
                Yielding& yielding, DetourPlanner& detours, UnitTrace& trace)
      : tuning_(tuning),
        units_(units),
        orders_(orders),
        mover_(mover),
        follower_(follower),
        detector_(detector),
        arrival_(arrival),
        yielding_(yielding),
        detours_(detours),
        trace_(trace) {}

  // `bumps` are the Mover's signals of that kind.
  void update(std::span<const MoveSignal> bumps, Tick now, ThreadPool& threads);
  // After the events of update() have been handed on.
  void check_yielding(Tick now);

 private:
  struct Troubled {
    UnitId unit;
    ProgressCheck::Verdict verdict;
    bool held_up;  // or else it is only on costly ground
  };
  struct Progress {
    GroupId group;
    ProgressCheck::ForGroup kind;

    friend bool operator==(const Progress&, const Progress&) = default;
  };
  struct alignas(64) Job {
    std::vector<Progress> progress;
    std::vector<Troubled> troubled;
    Ladder::Output output;
    std::size_t bump_remedies = 0;  // so many of the first are for bumps
  };

  Ladder ladder(Job& job) const;
  void check_progress(UnitId unit, Job& job);
  bool on_costly_ground(UnitId unit, int ground_factor) const;
  bool is_off_to_the_right(UnitId unit) const;
  void apply(const Remedy& remedy, Job& job);

  const MovementTuning& tuning_;
  const Units& units_;
  const OrderQueues& orders_;
  Mover& mover_;
  PathFollower& follower_;
  StuckDetector& detector_;
  Arrival& arrival_;
  Yielding& yielding_;
  DetourPlanner& detours_;
  UnitTrace& trace_;

  // For one tick.
  Tick now_ = 0;
  std::vector<UnitId> due_;
  std::vector<Job> jobs_;
};

}  // namespace tickmarch::sim
