#pragma once

#include <memory>
#include <span>

#include "tickmarch/sim/path/mesh/mesh_graph.h"

namespace tickmarch::sim::mesh {

// A search needs tables as large as the mesh, so it borrows them only while it is under way. A
// navigator and all its clones lend from one pool, on any threads.
class SearchTablePool;
std::shared_ptr<SearchTablePool> make_search_table_pool();

// Weighted A* over portals, backward from the goal to every start, and then the funnel algorithm
// for each start. `graphs` is indexed by profile, and must outlive the search.
std::unique_ptr<Search> make_search(std::span<const MeshGraph> graphs,
                                    std::shared_ptr<SearchTablePool> pool);

}  // namespace tickmarch::sim::mesh
