// Draws an SVG of a map, the cells that the searches explored, and the paths before and after
// smoothing.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "tickmarch/maps/terrain.h"
#include "tickmarch/sim/path/navigator.h"

namespace tickmarch::tools {

class PathSvg {
 public:
  PathSvg(const maps::Terrain& terrain, const maps::Costs& costs);

  void add_polygon(std::span<const Place> corners);
  void add_explored(std::span<const Cell> cells);
  void add_route(const sim::Route& route, bool smooth);
  void add_ends(Vec2 start, Vec2 goal);

  std::string svg() const;

 private:
  const maps::Terrain& terrain_;
  maps::Costs costs_;
  std::vector<bool> explored_;
  // SVG path data.
  std::string mesh_, rough_, smooth_, links_, starts_, goals_;
};

}  // namespace tickmarch::tools
