#include "tickmarch/sim/world/prepared_map.h"

#include <algorithm>
#include <utility>

#include "tickmarch/maps/navmesh/level_shape.h"
#include "tickmarch/sim/path/grid/grid_navigator.h"
#include "tickmarch/sim/path/mesh/mesh_navigator.h"

namespace tickmarch::sim {

MapKey::MapKey(const Setup& setup)
    : graph_(setup.graph),
      profiles_(profiles_of(setup)),
      terrain_(setup.map.terrain),
      links_(setup.map.links),
      navmesh_(setup.map.navmesh) {}

bool MapKey::fits(const Setup& setup) const {
  return graph_ == setup.graph && profiles_ == profiles_of(setup) && links_ == setup.map.links &&
         terrain_ == setup.map.terrain && navmesh_ == setup.map.navmesh;
}

Result<std::shared_ptr<const PreparedMap>> PreparedMap::prepare(const Setup& setup,
                                                                ThreadPool& threads,
                                                                const std::stop_token& stop) try {
  if (Result<void> valid = validate(setup); !valid) return fail(valid.error());
  const Preparation preparation{&threads, stop};
  const std::vector<Profile> profiles = profiles_of(setup);
  PreparedMap map(setup);
  if (setup.graph == Graph::Navmesh) {
    auto made = make_mesh_navigator(setup.map, profiles, preparation);
    if (!made) return fail(made.error());
    map.navigator_ = std::move(*made);
    map.level_ = maps::LevelShape::of(setup.map);
  } else {
    map.navigator_ = make_grid_navigator(setup.map, profiles, preparation);
  }
  for (const Profile& profile : profiles) {
    preparation.throw_if_cancelled();
    if (std::ranges::count(map.wall_maps_, profile.costs, &WallMap::costs) == 0)
      map.wall_maps_.emplace_back(setup.map.terrain, profile.costs);
  }
  return std::make_shared<const PreparedMap>(std::move(map));
} catch (const Preparation::Cancelled&) {
  return fail("preparing the map was cancelled");
}

std::vector<std::optional<WallMap>> PreparedMap::wall_maps(const Setup& setup) const {
  std::vector<std::optional<WallMap>> by_class(setup.movement_classes.size());
  for (const UnitType& type : setup.unit_types) {
    if (type.size != 0 || by_class[type.movement_class]) continue;
    by_class[type.movement_class] = *std::ranges::find(
        wall_maps_, setup.movement_classes[type.movement_class].costs, &WallMap::costs);
  }
  return by_class;
}

}  // namespace tickmarch::sim
