// The grid as a search graph for matches: hierarchical, weighted, resumable and near-optimal.
#pragma once

#include <deque>
#include <memory>
#include <span>
#include <vector>

#include "tickmarch/maps/map.h"
#include "tickmarch/sim/path/grid/nearest_node.h"
#include "tickmarch/sim/path/navigator.h"

namespace tickmarch::sim {

// Copies what it needs. The result is ready and settled.
std::unique_ptr<Navigator> make_grid_navigator(const maps::Map& map,
                                               std::span<const Profile> profiles);

class GridNavigator final : public Navigator {
 public:
  GridNavigator(const maps::Map& map, std::span<const Profile> profiles);
  GridNavigator(const GridNavigator&) = delete;
  GridNavigator& operator=(const GridNavigator&) = delete;

  void edit(const maps::Edit& edit) override;
  Work repair(Work budget) override;
  bool ready() const override;
  bool settled() const override;

  std::unique_ptr<Search> make_search() const override;
  std::uint32_t region(ProfileId profile, Place place) const override;
  Place nearest_reachable(ProfileId profile, Place from, Place goal, Work& work) const override;
  Place guess(ProfileId profile, Place from, Place goal) const override;
  Work tighten(ProfileId profile, Route& route, std::uint32_t wanted) const override;
  std::optional<std::int64_t> line_cost(ProfileId profile, Place from, Place to,
                                        Work& work) const override;
  int factor_at(ProfileId profile, Place place) const override;

  std::span<const grid::GridProfile> profiles() const { return profiles_; }
  std::size_t memory_bytes() const;

 private:
  grid::Hierarchy* most_urgent();

  maps::Terrain terrain_;
  // Profiles share these where they can. Deques, because each is pointed to by the next.
  std::deque<grid::ObstacleMap> obstacles_;
  std::deque<grid::Hierarchy> hierarchies_;
  std::vector<grid::GridProfile> profiles_;
};

}  // namespace tickmarch::sim
