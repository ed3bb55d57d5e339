// Pathfinding on the grid, for matches. The technique is HPA* (hierarchical path-finding A*, by
// Botea, Mueller and Schaeffer) with one abstract level, guided by ALT landmarks. Paths are nearly
// the cheapest, and searches and repairs both stop at a budget and resume.
//
// Each part builds on the ones before it:
// - ObstacleMap, GridCollider: blocked cells, and line checks for a circle
// - NodeGrid: the nodes where a unit of one size has clearance
// - Cluster, PortalGraph: squares of nodes, and the portals between them
// - GridRegions: connected components, to reject unreachable goals without a search
// - GridLandmarks: the heuristic
// - Hierarchy: owns the four above, and repairs them after an edit
// - GridSearch: runs PortalSearch and ShortRangeSearch, then smooths the routes
//
// All arithmetic is in integers. The amounts that the code adds to a Work count decide the tick on
// which a search ends, so changing one changes the simulation. Other units are not obstacles here,
// and the request queue decides when a search runs.
#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "tickmarch/maps/map.h"
#include "tickmarch/sim/path/grid/grid_profile.h"
#include "tickmarch/sim/path/navigator.h"

namespace tickmarch::sim {

// Keeps no reference to its arguments. The result is ready() and settled().
std::unique_ptr<Navigator> make_grid_navigator(const maps::Map& map,
                                               std::span<const Profile> profiles,
                                               const Preparation& preparation = {});

// Navigator documents the members.
class GridNavigator final : public Navigator {
 public:
  GridNavigator(const maps::Map& map, std::span<const Profile> profiles,
                const Preparation& preparation = {});
  GridNavigator(const GridNavigator& other);
  GridNavigator& operator=(const GridNavigator&) = delete;

  std::unique_ptr<Navigator> clone() const override;
  void save(Writer& writer) const override;
  void load(Reader& reader) override;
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
  int standing_factor(ProfileId profile, Place place, Work& work) const override;
  int factor_at(ProfileId profile, Place place) const override;

  std::span<const grid::GridProfile> profiles() const { return profiles_; }
  // Counts what it shares with its clones too.
  std::size_t memory_bytes() const;

 private:
  grid::Hierarchy* most_urgent();

  // Profiles with equal costs share an ObstacleMap, and with equal footprints too, a Hierarchy.
  // These are deques because their elements are pointed to.
  std::deque<grid::ObstacleMap> obstacles_;
  std::deque<grid::Hierarchy> hierarchies_;
  std::vector<grid::GridProfile> profiles_;
};

}  // namespace tickmarch::sim
