// Takes the place of recast/ when TICKMARCH_BAKING is off.
#include "tickmarch/maps/navmesh/bake.h"

namespace tickmarch::maps {

Result<void> bake(Map& /*map*/, std::span<const Profile> /*profiles*/, int /*threads*/) {
  return fail("this build cannot bake a navmesh: it was configured with TICKMARCH_BAKING=OFF");
}

}  // namespace tickmarch::maps
