#pragma once

#include <vector>

#include "tickmarch/maps/terrain.h"
#include "tickmarch/sim/types.h"

namespace tickmarch::sim {

// All that enters the simulation in one tick. Edits apply before orders.
struct TickInput {
  std::vector<Order> orders;
  std::vector<maps::Edit> edits;

  friend bool operator==(const TickInput&, const TickInput&) = default;
};

}  // namespace tickmarch::sim
