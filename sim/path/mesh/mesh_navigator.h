// The navmesh as a search graph.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "tickmarch/maps/map.h"
#include "tickmarch/maps/result.h"
#include "tickmarch/sim/path/navigator.h"

namespace tickmarch::sim {

// Fills map.navmesh with a mesh for each profile, and drops map.level, which it replaces. This
// comes before a match and is no part of the simulation: it uses floating point, so a replay stores
// the result. The number of threads does not change it.
Result<void> bake_navmesh(maps::Map& map, std::span<const Profile> profiles, int threads = 1);

// Refuses a map.navmesh that is damaged or lacks one of the profiles. Keeps no reference to `map`.
Result<std::unique_ptr<Navigator>> make_mesh_navigator(const maps::Map& map,
                                                       std::span<const Profile> profiles);

// For drawing: the corners of each polygon as it is now. Empty for any other kind of navigator.
std::vector<std::vector<Place>> mesh_outlines(const Navigator& navigator, ProfileId profile);

}  // namespace tickmarch::sim
