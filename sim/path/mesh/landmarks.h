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
#include <vector>

#include "tickmarch/sim/path/common/simd.h"
#include "tickmarch/sim/path/mesh/nav_mesh.h"

namespace tickmarch::sim::mesh {

using LandmarkDistances = std::array<Int16x8, 2>;

// The least and greatest costs from each landmark among some places.
struct LandmarkRange {
  LandmarkDistances low, high;

  void include(const LandmarkDistances& distances);
};

class MeshLandmarks {
 public:
  void place(const NavMesh& mesh);

  LandmarkDistances at(const Polygon& polygon, Vec2 point) const;
  // No way from the portal to one of the places costs less.
  std::int64_t lower_bound(PortalId portal, const LandmarkRange& places) const {
    const LandmarkDistances& distances = distances_[portal];
    const auto outside = [&](int half) {
      return simd_max(distances[half] - places.high[half], places.low[half] - distances[half]);
    };
    return std::int64_t{horizontal_max(simd_max(outside(0), outside(1)))} * unit_;
  }
  // The same from the landmarks that lie beyond the place. Walking toward one leads past the
  // place, while walking away from one may lead anywhere.
  std::int64_t progress_estimate(PortalId portal, const LandmarkDistances& place) const {
    const LandmarkDistances& distances = distances_[portal];
    return horizontal_max(simd_max(distances[0] - place[0], distances[1] - place[1])) * unit_;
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

  LandmarkDistances plus(const LandmarkDistances& distances, std::int64_t cost) const;
  void offer(PortalId portal, const LandmarkDistances& distances);
  void enqueue(PortalId portal);

  std::vector<LandmarkDistances> distances_;
  std::int64_t unit_ = 1;  // of a mark, in costs
  int unit_shift_ = 0;
  std::vector<State> states_;
  std::array<std::deque<PortalId>, 2> queues_;
  std::uint32_t repairs_ = 1;
};

}  // namespace tickmarch::sim::mesh
