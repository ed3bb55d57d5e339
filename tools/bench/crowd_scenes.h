// Movement-only scenes, which run on sim::World with no game mode. Each sets only the setup, the
// script and the ticks of its Scenario.
#pragma once

#include <algorithm>
#include <cstdint>

#include "tickmarch/server/game/scenario/scenario.h"

namespace tickmarch::tools {

// The mean and the slowest tick of a run.
struct TickCost {
  double tick_ms = 0, slowest_ms = 0;

  void add(double ms, sim::Tick ticks) {
    tick_ms += ms / ticks;
    slowest_ms = std::max(slowest_ms, ms);
  }
};

// Four players' armies of 200, each marching from a random place to a distant one.
Result<server::Scenario> march_scene(const maps::Map& map, int units, std::uint64_t seed);
// The same on a generated map. It is the baseline of the battle and match benchmarks.
Result<server::Scenario> march_scene(int map_side, int units, std::uint64_t seed);
// One army stands in a ring on an empty plain, and is sent to the centre. The scene lasts about as
// long as that takes.
server::Scenario gather_scene(int units);
// Once a second, all on the same tick, every unit gets its own distant goal.
Result<server::Scenario> retarget_scene(const maps::Map& map, int units, std::uint64_t seed);

// Plays the scene on one thread, and measures CPU time.
TickCost measure_scene(const server::Scenario& scene);

}  // namespace tickmarch::tools
