#include "tickmarch/sim/path/grid/grid_navigator.h"

#include <algorithm>

#include "tickmarch/sim/path/grid/grid_search.h"
#include "tickmarch/sim/path/grid/guess.h"
#include "tickmarch/sim/path/grid/smoothing.h"

namespace tickmarch::sim {

std::unique_ptr<Navigator> make_grid_navigator(const maps::Map& map,
                                               std::span<const Profile> profiles) {
  return std::make_unique<GridNavigator>(map, profiles);
}

GridNavigator::GridNavigator(const maps::Map& map, std::span<const Profile> profiles)
    : terrain_(map.terrain) {
  for (const Profile& profile : profiles) {
    const auto walls = std::ranges::find(walls_, profile.costs, &grid::Walls::costs);
    const grid::Body body(
        walls != walls_.end() ? *walls : walls_.emplace_back(terrain_, profile.costs),
        profile.radius);
    const grid::Footprint footprint(body.radius());
    const auto shared = std::ranges::find_if(hierarchies_, [&](const grid::Hierarchy& other) {
      return &other.walls() == &body.walls() && other.lattice().footprint() == footprint;
    });
    walkers_.push_back({body, shared != hierarchies_.end()
                                  ? &*shared
                                  : &hierarchies_.emplace_back(body, map.links)});
  }
}

void GridNavigator::edit(const maps::Edit& edit) {
  terrain_.apply(edit);
  for (grid::Walls& walls : walls_) {
    if (!walls.refresh(edit.cells)) continue;
    for (grid::Hierarchy& hierarchy : hierarchies_) {
      if (&hierarchy.walls() == &walls) hierarchy.invalidate(edit.cells);
    }
  }
}

// What searches wait for comes first, then what slows them most.
grid::Hierarchy* GridNavigator::most_urgent() {
  grid::Hierarchy* best = nullptr;
  for (grid::Hierarchy& hierarchy : hierarchies_) {
    if (!hierarchy.ready()) return &hierarchy;
    if (hierarchy.settled()) continue;
    if (best == nullptr || (best->landmarks().valid() && !hierarchy.landmarks().valid())) {
      best = &hierarchy;
    }
  }
  return best;
}

Work GridNavigator::repair(Work budget) {
  constexpr Work kBatchWork = 256;  // most steps are too small to be worth choosing one by one
  Work spent = 0;
  while (spent < budget) {
    grid::Hierarchy* hierarchy = most_urgent();
    if (hierarchy == nullptr) break;
    const bool was_ready = hierarchy->ready();
    const Work batch_end = spent + kBatchWork;
    while (spent < batch_end && hierarchy->ready() == was_ready && !hierarchy->settled()) {
      spent += hierarchy->repair_step();
    }
  }
  return spent;
}

bool GridNavigator::ready() const {
  return std::ranges::all_of(hierarchies_, &grid::Hierarchy::ready);
}

bool GridNavigator::settled() const {
  return std::ranges::all_of(hierarchies_, &grid::Hierarchy::settled);
}

std::unique_ptr<Search> GridNavigator::make_search() const {
  return std::make_unique<grid::RouteSearch>(walkers_);
}

std::uint32_t GridNavigator::region(ProfileId profile, Place place) const {
  Work work = 0;
  return grid::foothold(walkers_[profile], place.at, work).region;
}

Place GridNavigator::nearest_reachable(ProfileId profile, Place from, Place goal,
                                       Work& work) const {
  return {grid::nearest_reachable(walkers_[profile], from.at, goal.at, work)};
}

Place GridNavigator::guess(ProfileId profile, Place from, Place goal) const {
  return {grid::guess(walkers_[profile], from.at, goal.at)};
}

Work GridNavigator::tighten(ProfileId profile, Route& route, std::uint32_t wanted) const {
  return grid::smooth(walkers_[profile].body, route, wanted);
}

std::optional<std::int64_t> GridNavigator::line_cost(ProfileId profile, Place from, Place to,
                                                     Work& work) const {
  return walkers_[profile].body.squeezed().line_cost(from.at, to.at, work);
}

int GridNavigator::factor_at(ProfileId profile, Place place) const {
  return std::max(1, walkers_[profile].body.walls().factor(cell_of(place.at)));
}

std::size_t GridNavigator::memory_bytes() const {
  std::size_t bytes = terrain_.cells().size();
  for (const grid::Walls& walls : walls_) bytes += walls.memory_bytes();
  for (const grid::Hierarchy& hierarchy : hierarchies_) bytes += hierarchy.memory_bytes();
  return bytes;
}

}  // namespace tickmarch::sim
