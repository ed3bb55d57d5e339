// The bare march that the benchmarks of whole games stand beside.
#pragma once

#include <algorithm>

#include "tickmarch/tools/bench/crowd_scenes.h"

namespace tickmarch::tools {

struct TickCost {
  double tick_ms = 0, slowest_ms = 0;

  void add(double ms, sim::Tick ticks) {
    tick_ms += ms / ticks;
    slowest_ms = std::max(slowest_ms, ms);
  }
};

// On a generated map of that side.
Result<CrowdScene> march_of(int units, int map_side, std::uint64_t seed);
TickCost cost_of_march(const CrowdScene& scene);

}  // namespace tickmarch::tools
