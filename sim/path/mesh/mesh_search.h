#pragma once

#include <memory>
#include <span>

#include "tickmarch/sim/path/mesh/mesh_graph.h"

namespace tickmarch::sim::mesh {

// A* over portals, from the goal back to every start. `graphs` has one a profile, and must outlive
// the search.
std::unique_ptr<Search> make_search(std::span<const MeshGraph> graphs);

}  // namespace tickmarch::sim::mesh
