#pragma once

#include <string>
#include <vector>

#include "tickmarch/server/game/scenario/scenario.h"

namespace tickmarch::tools {

// Land units of one radius.
struct UnitSize {
  double radius = 0;
  std::vector<std::string> types;
};

// The size, the terrain, the sites, and for each unit size the regions and the starts that are cut
// off: a line for each fact, or one JSON object.
Result<std::string> map_info_text(const maps::Map& map, const sim::MovementClass& land,
                                  const std::vector<UnitSize>& sizes,
                                  const server::LoadOptions& loading, bool as_json);

}  // namespace tickmarch::tools
