// The navmesh for drawing. No server sends its own, so it is baked again from what the viewer
// knows.
#pragma once

#include <future>

#include "tickmarch/sim/setup.h"
#include "tickmarch/tools/bridge/sync.h"

namespace tickmarch::tools {

class NavmeshOverlay {
 public:
  // A map that has a navmesh for the profile is not baked again.
  explicit NavmeshOverlay(maps::Map map) : map_(std::make_shared<maps::Map>(std::move(map))) {}

  // The last that was finished, on a thread of its own. As words, each polygon is its number of
  // corners and then their x and y. `edits` are those since the map.
  const Section& section(const sim::Profile& profile, std::vector<maps::Edit> edits);

 private:
  std::shared_ptr<maps::Map> map_;  // the thread's, while there is one
  sim::Profile profile_;
  std::vector<maps::Edit> edits_;
  std::future<Section> drawing_;
  Section section_;
};

}  // namespace tickmarch::tools
