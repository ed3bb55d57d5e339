// Carries out a BypassPlan: divides an army's units between the branches, and sends each part off.
#pragma once

#include <memory>
#include <vector>

#include "tickmarch/sim/route/path_follower.h"
#include "tickmarch/sim/traffic/armies.h"
#include "tickmarch/sim/traffic/bypass_planner.h"

namespace tickmarch::sim {

// The arguments for a call of PathFollower::send_by().
struct Dispatch {
  std::vector<UnitId> units;
  Bypass bypass;
};

struct BypassDispatcher {
  // Takes the units of each branch with via points out of the army's members, and returns them in
  // the order of the branches. The leftmost lanes go to the leftmost branch, so that none cross.
  std::vector<std::vector<UnitId>> divide(Army& army, const BypassPlan& plan) const;
  // Gives a part of a larger army a width and lanes of its own.
  void close_ranks(Army& part, std::size_t former_size) const;
  // Has the members search for routes by the army's via points. Those that are past the first, or
  // that do not fit there, go straight to the goal.
  void send(const Army& army) const;

  const Units& units;
  OrderQueues& orders;
  std::vector<Dispatch>& dispatches;
  const Navigator& navigator;
  std::unique_ptr<Search>& search;
  Work& work;
};

}  // namespace tickmarch::sim
