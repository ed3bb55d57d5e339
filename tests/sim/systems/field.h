// The data that the systems work on, for testing one of them without a World.
#pragma once

#include <utility>

#include "tickmarch/sim/nav/nav_graphs.h"
#include "tickmarch/sim/path/grid/grid_navigator.h"
#include "tickmarch/sim/units.h"
#include "tickmarch/tests/sim/support/scene.h"

namespace tickmarch::sim {

// The scene's map and units. The scene is not played.
struct Field {
  explicit Field(const Scene& scene) : setup(scene.setup) {
    units.resize(static_cast<UnitId>(setup.units.size()));
    for (UnitId unit = 0; unit < units.size(); ++unit) units.put(unit, setup.units[unit]);
  }

  static NavGraphs::Navigators grid_of(const Setup& setup) {
    NavGraphs::Navigators navigators;
    navigators.push_back(make_grid_navigator(setup.map, profiles_of(setup)));
    return navigators;
  }

  Setup setup;
  NavGraphs graphs{setup, {}, grid_of(setup)};
  Units units{setup};
};

}  // namespace tickmarch::sim
