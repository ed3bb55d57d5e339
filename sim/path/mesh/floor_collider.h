// Tests a unit's circle against the columns of maps::Floors, not against the polygons. It is
// therefore exact where the mesh is conservative, and it sees an edit before the mesh is repaired.
#pragma once

#include <cstdint>
#include <optional>

#include "tickmarch/maps/navmesh/floors.h"
#include "tickmarch/sim/path/navigator.h"

namespace tickmarch::sim::mesh {

class FloorCollider {
 public:
  FloorCollider(const maps::Floors& floors, const Profile& profile);
  // A copy for a copy of the floors.
  FloorCollider(const FloorCollider& other, const maps::Floors& floors)
      : FloorCollider(floors, {other.costs_, other.radius_}) {}

  // As in Navigator.
  std::optional<std::int64_t> line_cost(Place from, Place to, Work& work) const;
  Place slide(Place from, Vec2 to) const;
  int factor_at(Place place) const;

  // Whether the unit can stand there without being pushed out of a wall.
  bool fits(Place place) const;
  // The place with the height of the nearest floor there, if there is one.
  Place on_floor(Place place) const;
  const maps::Floors& floors() const { return floors_; }
  int least_factor() const { return least_factor_; }
  // The longest line whose check is sure to cost well under kMaxStepWork.
  Coord cheap_length() const { return cheap_length_; }

 private:
  struct Contact {
    Vec2 away;  // from the wall to the unit's centre
    std::int64_t distance_squared;
  };

  // These two visit a row of columns, or a square of them. They call hit(top left corner) for each
  // column that the unit cannot enter, and return true as soon as that does.
  template <class Hit>
  bool scan(maps::Column column, maps::FloorId floor, Cell direction, int count, Hit hit) const;
  template <class Hit>
  bool scan_square(maps::Column column, maps::FloorId floor, int reach, Hit hit) const;

  Contact nearest_wall(Vec2 point, maps::FloorId floor) const;
  Place short_step(Place from, Vec2 to) const;

  const maps::Floors& floors_;
  maps::Costs costs_;
  Coord radius_;
  Coord line_radius_;  // for line checks: less the wall tolerance
  Coord mesh_radius_;  // as the mesh rounds it down
  int circle_reach_;   // how many columns the circle can reach beyond its own
  int line_reach_;     // the same for the band that it sweeps at 45 degrees
  int least_factor_;
  Coord cheap_length_;
};

}  // namespace tickmarch::sim::mesh
