// Looks for a quicker way past what will delay an army, or for several to split it between.
//
// It is the via-node method for alternative routes. Any other way must cross the line that runs
// across the army's own at the trouble. Two searches give the shortest way through each of many
// points on that line, and those that avoid the openings found so far lead through other gaps and
// bridges. In the open, pairs of points beside the trouble give ways that pass it at a distance.
// Each of these is then forecast in the traffic, like the army's own.
#pragma once

#include <vector>

#include "tickmarch/sim/traffic/forecast.h"
#include "tickmarch/sim/traffic/way_finder.h"

namespace tickmarch::sim {

// A way for some or all of an army.
struct Branch {
  ViaPoints via;  // none for the way that it is on
  Way way;
  Coord offset = 0;  // to the right of the way that it is on
  int share = kWholeShare;
};

struct BypassPlan {
  std::vector<Branch> branches;  // from left to right; none if the army should keep its way
  std::int32_t finish = 0;
  Coord too_late = 0;  // units that are this far along the old way keep to it
};

struct BypassRequest {
  const Way& way;
  const Column& column;
  const Forecast& forecast;
  Place goal;
  const TrafficMap& map;
  std::span<const Column> columns;
  Vec2 map_size;
  Coord max_extra_length;
  std::int32_t min_gain;  // ticks
  int min_share;          // of a branch; kWholeShare forbids splitting
};

// It stops looking at more ways once it has spent this much.
inline constexpr Work kMaxBypassWork = 600'000;

BypassPlan plan_bypass(const BypassRequest& request, WayFinder& finder);

}  // namespace tickmarch::sim
