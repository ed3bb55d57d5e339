// Collision between units and the map: what the walls leave of a step, how slow the ground is, and
// where a unit that is inside an obstacle can come out.
//
// On a flat map the answers come from a WallMap of the real terrain. On a level with floors
// above each other the terrain cannot say where the walls are, so they come from the navmesh.
#pragma once

#include <optional>
#include <vector>

#include "tickmarch/sim/move/wall_map.h"
#include "tickmarch/sim/nav/nav_graphs.h"
#include "tickmarch/sim/nav/terrain_layers.h"
#include "tickmarch/sim/units.h"

namespace tickmarch::sim {

class Walls {
 public:
  // What a unit could touch in this tick.
  enum class Surroundings : std::uint8_t { Plain, SlowGround, Wall };

  // `maps` are as PreparedMap::wall_maps() gives them. It builds any that are missing.
  Walls(const Setup& setup, const TerrainLayers& terrain, const NavGraphs& graphs,
        const Units& units, std::vector<std::optional<WallMap>> maps = {});

  void terrain_changed(CellRect cells);

  bool has_floors() const { return has_floors_; }
  Surroundings around(UnitId unit, const Body& body, Vec2 at) const {
    const WallMap& obstacles = map_for(unit, body);
    const Coord reach = body.radius + body.longest_step + 2;
    if (on_floors(body)) return Surroundings::Wall;
    if (!obstacles.rough_near(at, reach)) return Surroundings::Plain;
    return obstacles.wall_near(at, reach) ? Surroundings::Wall : Surroundings::SlowGround;
  }
  // The cost factor of the ground under the unit, by which its speed is divided.
  int ground_factor(UnitId unit) const;
  // What is left of a step that slides along the walls.
  Vec2 slide(UnitId unit, Vec2 step) const;
  // The height of the floor that the unit would stand on after a short step to `to`.
  Coord height_at(UnitId unit, Vec2 to) const;
  // Whether the unit could stand there. A graph's line check accepts a little less room than this.
  bool leave_room_for(UnitId unit, Vec2 at) const {
    const Body& body = units_.body(unit);
    return on_floors(body) || map_for(unit, body).fits(at, body.radius);
  }
  // Whether walls leave the unit no room on either side of that direction to let another by.
  bool hem_in(UnitId unit, Vec2 forward) const;
  // The nearest place where the unit fits; nothing if it fits where it is. From under cells that
  // were just `built` on, it passes through no other wall, and into a pocket only if it must.
  std::optional<Place> find_exit(UnitId unit, std::optional<CellRect> built = {}) const;

 private:
  const WallMap& map_for(UnitId unit, const Body& body) const {
    return *maps_[(has_gates_ ? first_map_of_team_[units_.team(unit)] : 0) + body.movement_class];
  }
  bool on_floors(const Body& body) const { return has_floors_ && !body.flies; }
  bool can_step_out(const Body& body, Place from, Place to, CellRect built) const;
  Place best_exit(UnitId unit, Place nearest, CellRect built) const;

  const Setup& setup_;
  const TerrainLayers& layers_;
  const maps::Terrain& terrain_;
  const NavGraphs& graphs_;
  const Units& units_;
  bool has_floors_, has_gates_;
  // By movement class, for those in use. With gates, the team of each nav graph has a set.
  std::vector<std::optional<WallMap>> maps_;
  std::array<std::size_t, kMaxPlayers + 1> first_map_of_team_{};
};

}  // namespace tickmarch::sim
