#pragma once

#include <vector>

#include "tickmarch/maps/terrain.h"

namespace tickmarch::server {

// Edits that turn one ground into another of the same size. Their number follows the shape of the
// difference, and not how it came about.
std::vector<maps::Edit> edits_between(const maps::Terrain& from, const maps::Terrain& to);

}  // namespace tickmarch::server
