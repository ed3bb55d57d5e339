// A body's circle against the columns themselves. This is exact, where the mesh is cautious, and it
// sees an edit at once.
#pragma once

#include <cstdint>
#include <optional>

#include "tickmarch/maps/navmesh/floors.h"
#include "tickmarch/sim/path/navigator.h"

namespace tickmarch::sim::mesh {

class FloorCollider {
 public:
  FloorCollider(const maps::Floors& floors, const Profile& profile);

  // As in Navigator.
  std::optional<std::int64_t> line_cost(Place from, Place to, Work& work) const;
  Place slide(Place from, Vec2 to) const;
  int factor_at(Place place) const;

  // Whether a body can stand there without being pushed.
  bool fits(Place place) const;
  // The place with the height of the nearest floor there, if there is one.
  Place on_floor(Place place) const;
  int least_factor() const { return least_factor_; }
  // The longest line that is sure to be checked well within one step of work.
  Coord cheap_length() const { return cheap_length_; }

 private:
  struct Contact {
    Vec2 away;  // from the wall to the body's centre
    std::int64_t distance_squared;
  };

  // Each calls `hit` with the corner of every column in its way that the body cannot enter, and
  // stops with true when that returns true.
  template <class Hit>
  bool scan(maps::Column column, maps::FloorId floor, Cell direction, int count, Hit hit) const;
  template <class Hit>
  bool scan_square(maps::Column column, maps::FloorId floor, int reach, Hit hit) const;

  Contact nearest_wall(Vec2 point, maps::FloorId floor) const;
  Place short_step(Place from, Vec2 to) const;

  const maps::Floors& floors_;
  maps::Costs costs_;
  Coord radius_;
  Coord line_radius_;  // less what a resting body may sink into a wall
  Coord mesh_radius_;  // less what the mesh rounds off
  int circle_reach_;   // in columns: how far the circle sticks out of its own
  int line_reach_;     // the same for the band that it sweeps at 45 degrees
  int least_factor_;
  Coord cheap_length_;
};

}  // namespace tickmarch::sim::mesh
