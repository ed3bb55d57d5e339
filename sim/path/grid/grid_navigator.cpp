#include "tickmarch/sim/path/grid/grid_navigator.h"

#include <algorithm>

#include "tickmarch/sim/path/grid/grid_search.h"
#include "tickmarch/sim/path/grid/smoothing.h"

namespace tickmarch::sim {

std::unique_ptr<Navigator> make_grid_navigator(const maps::Map& map,
                                               std::span<const Profile> profiles,
                                               const Preparation& preparation) {
  return std::make_unique<GridNavigator>(map, profiles, preparation);
}

GridNavigator::GridNavigator(const maps::Map& map, std::span<const Profile> profiles,
                             const Preparation& preparation) {
  for (const Profile& profile : profiles) {
    const auto obstacles = std::ranges::find(obstacles_, profile.costs, &grid::ObstacleMap::costs);
    const grid::GridCollider collider(obstacles != obstacles_.end()
                                          ? *obstacles
                                          : obstacles_.emplace_back(map.terrain, profile.costs),
                                      profile.radius);
    const grid::Footprint footprint(collider.radius());
    const auto shared = std::ranges::find_if(hierarchies_, [&](const grid::Hierarchy& other) {
      return &other.obstacles() == &collider.obstacles() &&
             other.node_grid().footprint() == footprint;
    });
    profiles_.push_back(
        {collider, shared != hierarchies_.end()
                       ? &*shared
                       : &hierarchies_.emplace_back(collider, map.links, preparation)});
  }
  preparation.run(hierarchies_.size(), [&](std::size_t i) { hierarchies_[i].finish(preparation); });
  for (grid::ObstacleMap& obstacles : obstacles_) obstacles.share();
}

GridNavigator::GridNavigator(const GridNavigator& other)
    : Navigator(other), obstacles_(other.obstacles_) {
  const auto own = [&](const grid::ObstacleMap& obstacles) -> const grid::ObstacleMap& {
    return *std::ranges::find(obstacles_, obstacles.costs(), &grid::ObstacleMap::costs);
  };
  for (const grid::Hierarchy& hierarchy : other.hierarchies_)
    hierarchies_.emplace_back(hierarchy, own(hierarchy.obstacles()));
  for (const auto& [collider, hierarchy] : other.profiles_) {
    std::size_t index = 0;
    while (&other.hierarchies_[index] != hierarchy) ++index;
    profiles_.push_back({{own(collider.obstacles()), collider.radius()}, &hierarchies_[index]});
  }
}

std::unique_ptr<Navigator> GridNavigator::clone() const {
  return std::make_unique<GridNavigator>(*this);
}

void GridNavigator::save(Writer& writer) const {
  for (const grid::ObstacleMap& obstacles : obstacles_) writer(obstacles);
  for (const grid::Hierarchy& hierarchy : hierarchies_) hierarchy.save(writer);
}

void GridNavigator::load(Reader& reader) {
  for (grid::ObstacleMap& obstacles : obstacles_) reader(obstacles);
  for (grid::Hierarchy& hierarchy : hierarchies_) hierarchy.load(reader);
}

void GridNavigator::edit(const maps::Edit& edit) {
  for (grid::ObstacleMap& obstacles : obstacles_) {
    if (!obstacles.apply(edit)) continue;
    for (grid::Hierarchy& hierarchy : hierarchies_) {
      if (&hierarchy.obstacles() == &obstacles) hierarchy.invalidate(edit.cells);
    }
  }
}

// A hierarchy that searches are waiting for comes first, then one whose landmarks are unusable.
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
  return std::make_unique<grid::GridSearch>(profiles_);
}

std::uint32_t GridNavigator::region(ProfileId profile, Place place) const {
  Work work = 0;
  return grid::entry_node(profiles_[profile], place.at, work).region;
}

Place GridNavigator::nearest_reachable(ProfileId profile, Place from, Place goal,
                                       Work& work) const {
  return {grid::nearest_reachable(profiles_[profile], from.at, goal.at, work)};
}

Place GridNavigator::guess(ProfileId profile, Place from, Place goal) const {
  return {grid::guess(profiles_[profile], from.at, goal.at)};
}

Work GridNavigator::tighten(ProfileId profile, Route& route, std::uint32_t wanted) const {
  return grid::smooth(profiles_[profile].collider, route, wanted);
}

std::optional<std::int64_t> GridNavigator::line_cost(ProfileId profile, Place from, Place to,
                                                     Work& work) const {
  return profiles_[profile].collider.with_tolerance().line_cost(from.at, to.at, work);
}

int GridNavigator::standing_factor(ProfileId profile, Place place, Work& work) const {
  const grid::GridCollider collider = profiles_[profile].collider.with_tolerance();
  return collider.obstacles().factor_under(place.at, collider.radius(), work);
}

int GridNavigator::factor_at(ProfileId profile, Place place) const {
  return std::max(profiles_[profile].collider.obstacles().factor(cell_of(place.at)), 1);
}

std::size_t GridNavigator::memory_bytes() const {
  std::size_t bytes = 0;
  for (const grid::ObstacleMap& obstacles : obstacles_) bytes += obstacles.memory_bytes();
  for (const grid::Hierarchy& hierarchy : hierarchies_) bytes += hierarchy.memory_bytes();
  return bytes;
}

}  // namespace tickmarch::sim
