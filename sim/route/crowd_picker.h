// Leads a unit from its corridor to a plot of the crowd at its goal, round any walls in between.
//
// A unit takes a plot only once it can walk straight there or is walking freely toward it, so plots
// are given out in the order in which units get through a choke.
#pragma once

#include <optional>

#include "tickmarch/sim/route/corner_picker.h"

namespace tickmarch::sim {

struct CrowdPick {
  std::optional<Corners> corners;  // nothing if the unit should keep to its corridor
  bool entered = false;            // the caller is to set Corridor::enters_crowd
};

// For a pick whose outcome was NearCrowd. It changes only the crowd and the unit's order. The first
// unit to ask has the crowd laid out. A small one is done at once, and a large one is left busy.
CrowdPick pick_in_crowd(const PickInput& input, CrowdLayout& crowd, UnitOrder& order,
                        const FollowState& state, Work& work);

}  // namespace tickmarch::sim
