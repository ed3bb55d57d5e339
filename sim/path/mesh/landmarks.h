// The ALT heuristic for the navmesh: each portal's distance from 16 landmarks in its connected
// component. common/landmark_distances.h explains the bound.
//
// The landmarks are chosen once, and after an edit distances are only ever lowered. That keeps the
// bound valid. A new wall makes it looser, which slows searches but does not lengthen routes.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <span>
#include <vector>

#include "tickmarch/sim/path/common/landmark_distances.h"
#include "tickmarch/sim/path/mesh/nav_mesh.h"
#include "tickmarch/sim/path/preparation.h"

namespace tickmarch::sim::mesh {

using Distances = LandmarkDistances<2>;
using DistanceRange = LandmarkRange<2>;

class MeshLandmarks {
 public:
  // Chooses the landmarks and measures every portal, all at once. Copies share the result.
  void place(const NavMesh& mesh, const Preparation& preparation);

  // The distances of a point, by way of its polygon's portals.
  Distances at(const Polygon& polygon, Vec2 point) const;
  // A lower bound on the cost between the portal and every one of the places.
  std::int64_t lower_bound(PortalId portal, const DistanceRange& places) const {
    return std::int64_t{places.lower_bound(distances_[portal])} << shift_;
  }
  // The same from only the landmarks that lie beyond the place. It is a better guide for greedy
  // steps: walking toward such a landmark leads past the place, while walking away from one may
  // lead anywhere.
  std::int64_t progress_estimate(PortalId portal, const Distances& place) const {
    return std::int64_t{distances_[portal].excess_over(place)} << shift_;
  }

  // Queues new portals for step(). Once usable(), they have distances. Once settled(), any shortcut
  // that they make has been propagated to the older portals.
  Work add(const NavMesh& mesh, std::span<const PortalId> portals);
  Work step(const NavMesh& mesh);
  bool usable() const { return queues_[kUrgent].empty(); }
  bool settled() const { return usable() && queues_[kLater].empty(); }

  static void fields(auto& self, auto& archive) {
    archive(self.distances_, self.states_, self.queues_, self.repairs_);
  }

 private:
  static constexpr int kUrgent = 0, kLater = 1;
  struct State {
    std::uint32_t added_in = 0;    // the value of `repairs_` when the portal was added
    std::array<bool, 4> queued{};  // by queue; four, so that there is no padding to save
  };

  Distances plus(const Distances& distances, std::int64_t cost) const;
  void offer(PortalId portal, const Distances& distances);
  void enqueue(PortalId portal);

  maps::PagedArray<Distances, 7> distances_;
  int shift_ = 0;  // a stored distance is a cost shifted right by this
  maps::PagedArray<State, 8> states_;
  std::array<std::deque<PortalId>, 2> queues_;
  std::uint32_t repairs_ = 1;
};

}  // namespace tickmarch::sim::mesh
