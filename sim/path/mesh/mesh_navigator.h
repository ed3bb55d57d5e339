// Pathfinding on a navigation mesh: convex polygons that cover where a unit's centre may be, with
// one mesh for each profile. A query runs weighted A* over the portals between polygons, guided by
// ALT landmarks, and then the funnel algorithm. Unlike the grid, it handles floors above each
// other.
//
// - NavMesh: the polygons and portals, in tiles
// - FloorCollider: line checks, and sliding along walls
// - MeshRegions: connected components, to reject unreachable goals without a search
// - MeshLandmarks: the heuristic
// - MeshGraph: owns those four, and answers the queries that need no search
// - MeshBuilder: loads a MeshGraph, and repairs it after an edit
// - mesh_search.h, funnel.h: the search and its smoothing
//
// All arithmetic is in integers; only baking, in maps/navmesh, uses floating point. The amounts
// that the code adds to a Work count decide the tick on which a search ends, so changing one
// changes the simulation.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "tickmarch/maps/map.h"
#include "tickmarch/maps/navmesh/floors.h"
#include "tickmarch/maps/result.h"
#include "tickmarch/sim/path/navigator.h"
#include "tickmarch/sim/path/preparation.h"

namespace tickmarch::sim {

// Refuses a map.navmesh that is damaged, or that maps::bake() did not make for all the profiles.
// Keeps no reference to `map`.
Result<std::unique_ptr<Navigator>> make_mesh_navigator(const maps::Map& map,
                                                       std::span<const Profile> profiles,
                                                       const Preparation& preparation = {});

// The floors that the profile walks on, if they are those of a level. Otherwise null.
const maps::Floors* level_floors(const Navigator& navigator, ProfileId profile);

// The indices of the map's links where the profile has no place to stand at an end. Empty for any
// other kind of navigator.
std::vector<std::size_t> unusable_links(const Navigator& navigator, ProfileId profile);

// For drawing: the corners of each polygon, edits included. Empty for any other kind of navigator.
std::vector<std::vector<Place>> mesh_outlines(const Navigator& navigator, ProfileId profile);

}  // namespace tickmarch::sim
