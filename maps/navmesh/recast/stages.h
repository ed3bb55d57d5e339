// The parts of baking that call Recast.
#pragma once

#include <functional>
#include <optional>
#include <span>

#include "tickmarch/maps/map.h"
#include "tickmarch/maps/navmesh/tile_polygons.h"
#include "tickmarch/maps/navmesh/voxel_grid.h"
#include "tickmarch/maps/result.h"

namespace tickmarch::maps {

// The floors of a level: its surfaces that are flat enough and have room above.
Result<FloorData> voxelise(const Level& level, const Terrain& terrain, int threads);

// Convex polygons for a tile's sheets, with corners measured from the tile's own corner. They leave
// out the nooks of stepped walls, and nothing else. Nothing if Recast's result does not check out.
std::optional<TilePolygons> polygonise(std::span<const VoxelLayer> layers,
                                       const VoxelGrid& voxel_grid);

// Calls job(0) to job(count - 1), in no fixed order.
void in_parallel(int count, int threads, const std::function<void(int)>& job);

}  // namespace tickmarch::maps
