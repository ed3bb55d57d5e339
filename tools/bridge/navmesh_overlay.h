// The navmesh of the page's debug view. Servers do not send theirs, so it is baked again, on a
// background thread, from what the viewer knows.
#pragma once

#include <future>

#include "tickmarch/server/rules.h"
#include "tickmarch/sim/setup.h"
#include "tickmarch/tools/bridge/sync.h"

namespace tickmarch::tools {

// What a client can tell of how a type moves.
sim::Profile profile_of(const net::UnitType& type, const game::Rules& rules);
// One edit for each run of changed cells in a row. The terrains must be of one size.
std::vector<maps::Edit> edits_between(const maps::Terrain& before, const maps::Terrain& after);

class NavmeshOverlay {
 public:
  // A map that has a navmesh for the profile is not baked again.
  explicit NavmeshOverlay(maps::Map map) : map_(std::make_shared<maps::Map>(std::move(map))) {}

  // Returns the latest finished mesh, and starts another if the arguments have changed. `edits` are
  // all those since the original map. The section holds 32-bit words: for each polygon, its corner
  // count and then each corner's x and y.
  const Section& section(const sim::Profile& profile, std::vector<maps::Edit> edits);

 private:
  std::shared_ptr<maps::Map> map_;  // used only by the background thread
  sim::Profile profile_;
  std::vector<maps::Edit> edits_;
  std::future<Section> drawing_;
  Section section_;
};

}  // namespace tickmarch::tools
