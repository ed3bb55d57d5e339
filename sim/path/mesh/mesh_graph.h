// Everything that one profile's searches read.
#pragma once

#include "tickmarch/maps/bounds.h"
#include "tickmarch/sim/path/mesh/floor_collider.h"
#include "tickmarch/sim/path/mesh/landmarks.h"
#include "tickmarch/sim/path/mesh/nav_mesh.h"
#include "tickmarch/sim/path/mesh/regions.h"

namespace tickmarch::sim::mesh {

// A lower bound on the cost between a portal and the nearest of some places.
class MeshHeuristic {
 public:
  void begin(Vec2 point, const Distances& distances);
  void include(Vec2 point, const Distances& distances);
  // A way out of the places that takes a link costs at least this.
  void cap_at(std::int64_t cost) { cap_ = cost; }
  const maps::Box& box() const { return box_; }

  std::int64_t of(const MeshLandmarks& landmarks, int least_factor, PortalId portal,
                  Vec2 at) const {
    const std::int64_t straight =
        std::int64_t{approximate_length(box_.nearest(at) - at)} * least_factor;
    return std::max(std::min(straight, cap_), landmarks.lower_bound(portal, distances_));
  }

 private:
  maps::Box box_;
  DistanceRange distances_{};
  std::int64_t cap_ = kUnlimitedWork;
};

struct MeshGraph {
  MeshGraph(const maps::Floors& floors, const Profile& profile, std::span<const maps::Link> links)
      : collider(floors, profile), mesh(floors, profile.radius, links) {}

  // The place itself if it is on the mesh, else the nearest that is. No polygon if there is none.
  MeshPoint locate(Place place, Work& work) const;
  // As in Navigator.
  Place nearest_reachable(Place from, Place goal, Work& work) const;
  Place guess(Place from, Place goal) const;
  // The least that a route from within `starts` can cost if it takes a link that beats walking.
  std::int64_t cheapest_hop(const maps::Box& starts, Work& work) const;

  FloorCollider collider;
  NavMesh mesh;
  MeshRegions regions;
  MeshLandmarks landmarks;
};

}  // namespace tickmarch::sim::mesh
