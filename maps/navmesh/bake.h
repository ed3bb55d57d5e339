#pragma once

#include <span>

#include "tickmarch/maps/map.h"
#include "tickmarch/maps/navmesh/voxel_grid.h"
#include "tickmarch/maps/result.h"

namespace tickmarch::maps {

// Fills map.navmesh with a mesh for each body, and empties map.level. A map that is already baked
// keeps its floors and the meshes that are still wanted. After a failure the map is as it was.
Result<void> bake(Map& map, std::span<const BakeProfile> bake_profiles, int threads = 1);

}  // namespace tickmarch::maps
