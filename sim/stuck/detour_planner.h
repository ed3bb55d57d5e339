// Asks for ways round units that will not move, which the nav graph knows nothing of.
//
// A unit that is held up gets one search, for itself and for the rest of its group nearby, to a
// free place further along its corridor. Friends are never obstacles unless they hold, so a busy
// bridge is a queue and not a wall.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "tickmarch/sim/route/path_follower.h"
#include "tickmarch/sim/stuck/stuck_detector.h"

namespace tickmarch::sim {

class DetourPlanner {
 public:
  DetourPlanner(const Setup& setup, const NavGraphs& graphs, const Units& units,
                const OrderQueues& orders, const Mover& mover, const SpatialIndex& index,
                PathFollower& follower, StuckDetector& detector, UnitTrace& trace)
      : setup_(setup),
        graphs_(graphs),
        units_(units),
        orders_(orders),
        mover_(mover),
        index_(index),
        follower_(follower),
        detector_(detector),
        trace_(trace) {}

  void ask(UnitId unit) { asking_.push_back(unit); }
  // Whether `other` stands, or is jammed, and will not make way for the unit.
  bool is_obstacle(UnitId other, UnitId unit) const;
  // Serves those who asked until the budget is spent, and returns the work. The rest ask again if
  // they are still held up. `seen_by` is as for World::step.
  Work plan(Work budget, Tick now, std::span<const std::uint16_t> seen_by);

  static void fields(auto& self, auto& archive) { archive(self.asking_); }

 private:
  Blockers find_blockers(UnitId unit, int side_cells, std::span<const std::uint16_t> seen_by);
  std::optional<Place> find_rejoining_place(UnitId unit, const Blockers& blockers, Work& work);
  void gather_group(UnitId unit, Coord radius);

  const Setup& setup_;
  const NavGraphs& graphs_;
  const Units& units_;
  const OrderQueues& orders_;
  const Mover& mover_;
  const SpatialIndex& index_;
  PathFollower& follower_;
  StuckDetector& detector_;
  UnitTrace& trace_;
  std::vector<UnitId> asking_;
  std::vector<UnitId> nearby_;  // scratch
};

}  // namespace tickmarch::sim
