// All that one profile's searches read, and the queries that need no search.
#pragma once

#include <span>

#include "tickmarch/maps/bounds.h"
#include "tickmarch/sim/path/mesh/floor_collider.h"
#include "tickmarch/sim/path/mesh/landmarks.h"
#include "tickmarch/sim/path/mesh/nav_mesh.h"
#include "tickmarch/sim/path/mesh/regions.h"

namespace tickmarch::sim::mesh {

struct MeshGraph {
  MeshGraph(const maps::Floors& floors, const Profile& profile, std::span<const maps::Link> links)
      : collider(floors, profile), mesh(floors, profile.radius, links) {}
  // A copy for a copy of the floors.
  MeshGraph(const MeshGraph& other, const maps::Floors& floors)
      : collider(other.collider, floors),
        mesh(other.mesh, floors),
        regions(other.regions),
        landmarks(other.landmarks) {}

  // The place itself if it is on the mesh, else the nearest that is. The result has no polygon if
  // the mesh is empty.
  MeshPoint locate(Place place, Work& work) const;
  // As in Navigator.
  Place nearest_reachable(Place from, Place goal, Work& work) const;
  Place guess(Place from, Place goal) const;
  // A lower bound on the cost of any route from within `starts` that takes a link which is cheaper
  // than walking.
  std::int64_t cheapest_hop(const maps::Box& starts, Work& work) const;

  static void fields(auto& self, auto& archive) {
    archive(self.mesh, self.regions, self.landmarks);
  }

  FloorCollider collider;
  NavMesh mesh;
  MeshRegions regions;
  MeshLandmarks landmarks;
};

}  // namespace tickmarch::sim::mesh
