#include "tickmarch/sim/path/mesh/mesh_navigator.h"

namespace tickmarch::sim {

Result<void> bake_navmesh(maps::Map&, std::span<const Profile>, int) {
  return fail("this build cannot bake a navmesh");
}

Result<std::unique_ptr<Navigator>> make_mesh_navigator(const maps::Map&, std::span<const Profile>) {
  return fail("this build cannot search a navmesh");
}

}  // namespace tickmarch::sim
