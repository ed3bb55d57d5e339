#pragma once

#include <memory>
#include <span>

#include "tickmarch/sim/path/mesh/mesh_graph.h"

namespace tickmarch::sim::mesh {

// Weighted A* over portals, backward from the goal to every start, and then the funnel algorithm
// for each start. `graphs` is indexed by profile, and must outlive the search.
std::unique_ptr<Search> make_search(std::span<const MeshGraph> graphs);

}  // namespace tickmarch::sim::mesh
