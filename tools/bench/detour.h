// Recast and Detour on a grid map, set up as a studio would: the baseline of the path and crowd
// benchmarks. A cell is one world unit. The map's x and y are Detour's x and z, and the ground is
// near y = 0.
#pragma once

#include <DetourNavMesh.h>
#include <DetourNavMeshQuery.h>

#include <memory>
#include <vector>

#include "tickmarch/maps/result.h"
#include "tickmarch/maps/terrain.h"
#include "tickmarch/server/game/scenario/scenario.h"

namespace tickmarch::tools {

class DetourPaths {
 public:
  // Bakes a tiled mesh of the ground that `costs` allows, with a Detour area for each factor.
  static Result<std::unique_ptr<DetourPaths>> build(const maps::Terrain& terrain,
                                                    const maps::Costs& costs, Coord radius);

  // findPath, then findStraightPath. False if the path does not reach the goal.
  bool find(Vec2 from, Vec2 to, std::vector<Vec2>& corners);

  // Every polygon has the flags 1, and its cost factor as its area.
  dtNavMesh& mesh() { return mesh_; }

 private:
  static constexpr int kMaxPathLength = 16384;

  dtNavMesh mesh_;
  dtNavMeshQuery query_;
  dtQueryFilter filter_;
  std::vector<dtPolyRef> corridor_ = std::vector<dtPolyRef>(kMaxPathLength);
  std::vector<float> straight_ = std::vector<float>(std::size_t{3} * kMaxPathLength);
};

// Plays a scene's moves with DetourCrowd, and returns the mean CPU time of a tick. Its obstacle
// avoidance samples 3 rings of 7 velocities, to a depth of 3.
Result<double> detour_crowd_tick_ms(const server::Scenario& scene, DetourPaths& paths);

}  // namespace tickmarch::tools
