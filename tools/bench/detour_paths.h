// Detour on a grid map, set up as a studio would: the peer of the path and crowd benchmarks.
// A cell is one world unit; the map's x and y are Detour's x and z, and the ground is near y = 0.
#pragma once

#include <memory>
#include <vector>

#include "tickmarch/maps/result.h"
#include "tickmarch/maps/terrain.h"

class dtNavMesh;  // NOLINT(readability-identifier-naming): Detour's

namespace tickmarch::tools {

class DetourPaths {
 public:
  // Bakes a tiled mesh of the ground that `costs` allows, with a Detour area for each factor.
  static Result<DetourPaths> build(const maps::Terrain& terrain, const maps::Costs& costs,
                                   Coord radius);
  DetourPaths(DetourPaths&&) noexcept;
  DetourPaths& operator=(DetourPaths&&) noexcept;
  ~DetourPaths();

  // findPath, then findStraightPath. False if the path does not reach the goal.
  bool find(Vec2 from, Vec2 to, std::vector<Vec2>& corners);

  // Every polygon has the flags 1, and its cost factor as its area.
  dtNavMesh& mesh();

 private:
  struct Impl;
  explicit DetourPaths(std::unique_ptr<Impl> impl);

  std::unique_ptr<Impl> impl_;
};

}  // namespace tickmarch::tools
