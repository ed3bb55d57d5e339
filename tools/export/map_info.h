// The report of `map info`.
#pragma once

#include <string>
#include <vector>

#include "tickmarch/server/game/scenario/scenario.h"

namespace tickmarch::tools {

// The land unit types that have one radius, in cells.
struct UnitSize {
  double radius = 0;
  std::vector<std::string> types;
};

// Reports the map's size, terrain, starts and resources, and for each unit size the connected
// regions and the starts that cannot reach each other. It is lines of text, or one JSON object.
Result<std::string> map_info_text(const maps::Map& map, const sim::MovementClass& land,
                                  const std::vector<UnitSize>& sizes,
                                  const server::LoadOptions& loading, bool as_json);

}  // namespace tickmarch::tools
