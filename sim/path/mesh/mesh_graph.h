// Everything that one profile's searches read.
#pragma once

#include "tickmarch/maps/bounds.h"
#include "tickmarch/sim/path/mesh/floor_collider.h"
#include "tickmarch/sim/path/mesh/landmarks.h"
#include "tickmarch/sim/path/mesh/nav_mesh.h"
#include "tickmarch/sim/path/mesh/regions.h"

namespace tickmarch::sim::mesh {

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
