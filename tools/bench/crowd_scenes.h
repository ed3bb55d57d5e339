// The matches that the crowd and queue benchmarks play.
#pragma once

#include <cstdint>
#include <map>

#include "tickmarch/sim/world/world.h"

namespace tickmarch::tools {

struct CrowdScene {
  sim::Setup setup;
  std::map<sim::Tick, sim::TickInput> script;
  sim::Tick ticks = 0;

  const sim::TickInput& input(sim::Tick tick) const;
};

// Armies of 200, of four players, each from a place of its own to a far one.
Result<CrowdScene> march_scene(const maps::Map& map, int units, std::uint64_t seed);
// One army, standing in a ring on an empty plain, sent to the middle. It lasts about as long as
// that takes.
CrowdScene gather_scene(int units);
// Each unit is sent to a far place of its own, all on the same tick, once a second.
Result<CrowdScene> retarget_scene(const maps::Map& map, int units, std::uint64_t seed);

}  // namespace tickmarch::tools
