#pragma once

#include "tickmarch/tools/bench/crowd_scenes.h"
#include "tickmarch/tools/bench/detour_paths.h"

namespace tickmarch::tools {

// Plays a scene's moves with DetourCrowd, and returns the mean CPU time of a tick. Its obstacle
// avoidance samples 3 rings of 7 velocities, to a depth of 3.
Result<double> detour_crowd_tick_ms(const CrowdScene& scene, DetourPaths& paths);

}  // namespace tickmarch::tools
