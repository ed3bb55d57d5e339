// Each portal's cost from 16 far-apart landmarks. The difference between two places' costs from
// one landmark is a lower bound on the cost between them that, unlike a straight line, knows the
// walls (Goldberg and Harrelson's ALT). Every connected part of the mesh has landmarks of its own.
//
// After an edit costs are only ever lowered. That keeps the bounds true; a new wall makes them
// looser, which costs time but not length.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <span>
#include <vector>

#include "tickmarch/sim/path/common/landmark_distances.h"
#include "tickmarch/sim/path/mesh/nav_mesh.h"

namespace tickmarch::sim::mesh {

using Distances = LandmarkDistances<2>;
using DistanceRange = LandmarkRange<2>;

class MeshLandmarks {
 public:
  void place(const NavMesh& mesh);

  Distances at(const Polygon& polygon, Vec2 point) const;
  // No way from the portal to one of the places costs less.
  std::int64_t lower_bound(PortalId portal, const DistanceRange& places) const {
    return places.lower_bound(distances_[portal]) * unit_;
  }
  // The same from the landmarks that lie beyond the place. Walking toward one leads past the
  // place, while walking away from one may lead anywhere.
  std::int64_t progress_estimate(PortalId portal, const Distances& place) const {
    return distances_[portal].excess_over(place) * unit_;
  }

  // Takes over new portals. They have costs once usable(); by settled(), so has every portal that
  // they give a shorter way to.
  Work add(const NavMesh& mesh, std::span<const PortalId> portals);
  Work step(const NavMesh& mesh);
  bool usable() const { return queues_[kUrgent].empty(); }
  bool settled() const { return usable() && queues_[kLater].empty(); }

 private:
  static constexpr int kUrgent = 0, kLater = 1;
  struct State {
    std::uint32_t added_in = 0;  // the value of `repairs_` when it was added
    std::array<bool, 2> queued{};
  };

  Distances plus(const Distances& distances, std::int64_t cost) const;
  void offer(PortalId portal, const Distances& distances);
  void enqueue(PortalId portal);

  std::vector<Distances> distances_;
  std::int64_t unit_ = 1;  // of a mark, in costs
  int unit_shift_ = 0;
  std::vector<State> states_;
  std::array<std::deque<PortalId>, 2> queues_;
  std::uint32_t repairs_ = 1;
};

}  // namespace tickmarch::sim::mesh
