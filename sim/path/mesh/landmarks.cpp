#include "tickmarch/sim/path/mesh/landmarks.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "tickmarch/sim/path/common/min_heap.h"

namespace tickmarch::sim::mesh {
namespace {

constexpr std::int64_t kUnreached = std::numeric_limits<std::int64_t>::max();
// Rebuilding a tile moves its portals a little. Gains of up to this cost are not propagated.
constexpr Coord kMinGain = 3 * kCell;
// Past this many portals, fewer landmarks keep loading short.
constexpr std::size_t kManyPortals = 1'000'000;

// Calls visit(other portal, cost), taking links both ways.
template <class Visit>
void for_each_neighbour(const NavMesh& mesh, PortalId id, Visit visit) {
  for (const int side : {0, 1}) {
    const Polygon& polygon = mesh.polygon(mesh.portal(id).sides[side]);
    const PortalSide own = mesh.portal_side(id, side);
    for (const PortalSide& other : polygon.portals) {
      visit(other.portal, polygon.walk(own.at, other.at) + own.link_cost + other.link_cost);
    }
  }
}

// Dijkstra's search from `source`. Appends the portals that it reaches to `reached`.
void dijkstra(const NavMesh& mesh, PortalId source, std::vector<std::int64_t>& costs,
              std::vector<PortalId>& reached, MinHeap& open, const Preparation& preparation) {
  costs[source] = 0;
  open.push(wide_heap_key(0, source));
  while (!open.empty()) {
    const std::uint64_t key = open.pop();
    const PortalId id = wide_index_of(key);
    const std::int64_t so_far = costs[id];
    if (key != wide_heap_key(so_far, id)) continue;
    reached.push_back(id);
    preparation.throw_if_cancelled();
    for_each_neighbour(mesh, id, [&](PortalId next, std::int64_t cost) {
      if (so_far + cost >= costs[next]) return;
      costs[next] = so_far + cost;
      open.push(wide_heap_key(so_far + cost, next));
    });
  }
}

}  // namespace

void MeshLandmarks::place(const NavMesh& mesh, const Preparation& preparation) {
  const std::size_t count = mesh.portal_limit();
  distances_.grow_to(count);
  distances_.take_all();
  states_.grow_to(count);

  // A first search finds the connected components, and how large the costs get.
  MinHeap open;
  std::vector<std::int64_t> nearest(count, kUnreached);
  std::vector<PortalId> members, reached;
  std::vector<std::size_t> starts;
  for (PortalId id = 0; id < count; ++id) {
    if (nearest[id] != kUnreached) continue;
    starts.push_back(members.size());
    dijkstra(mesh, id, nearest, members, open, preparation);
  }
  starts.push_back(members.size());
  const std::int64_t widest = 2 * (count == 0 ? 0 : std::ranges::max(nearest));
  for (shift_ = 7; widest >> shift_ >= kMaxLandmarkDistance;) ++shift_;

  // Each landmark is the portal farthest from those before it.
  std::vector<std::int64_t> costs;
  for (int landmark = 0; landmark < (count > kManyPortals ? 4 : Distances::kCount); ++landmark) {
    costs.assign(count, kUnreached);
    for (std::size_t component = 0; component + 1 < starts.size(); ++component) {
      const auto portals =
          std::span(members).first(starts[component + 1]).subspan(starts[component]);
      reached.clear();
      dijkstra(mesh, std::ranges::max(portals, {}, [&](PortalId id) { return nearest[id]; }), costs,
               reached, open, preparation);
    }
    for (PortalId id = 0; id < count; ++id) {
      nearest[id] = landmark == 0 ? costs[id] : std::min(nearest[id], costs[id]);
      distances_.write(id).set(landmark, static_cast<int>(costs[id] >> shift_));
    }
  }
  distances_.share();
}

Distances MeshLandmarks::plus(const Distances& distances, std::int64_t cost) const {
  const auto steps =
      static_cast<int>(std::min<std::int64_t>((cost >> shift_) + 1, kMaxLandmarkDistance));
  return distances.plus(steps);
}

Distances MeshLandmarks::at(const Polygon& polygon, Vec2 point) const {
  Distances distances = Distances::unknown();
  for (const PortalSide& side : polygon.portals) {
    distances.lower_to(
        plus(distances_[side.portal], polygon.walk(point, side.at) + side.link_cost));
  }
  return distances;
}

Work MeshLandmarks::add(const NavMesh& mesh, std::span<const PortalId> portals) {
  distances_.grow_to(mesh.portal_limit());
  states_.grow_to(mesh.portal_limit());
  for (const PortalId id : portals) {
    distances_.write(id) = Distances::unknown();
    states_.write(id).added_in = repairs_;
    enqueue(id);
  }
  return std::ssize(portals);
}

void MeshLandmarks::enqueue(PortalId portal) {
  const int queue = states_[portal].added_in == repairs_ ? kUrgent : kLater;
  if (!std::exchange(states_.write(portal).queued[queue], true)) queues_[queue].push_back(portal);
}

void MeshLandmarks::offer(PortalId portal, const Distances& distances) {
  const std::int64_t gain = std::int64_t{distances_[portal].excess_over(distances)} << shift_;
  if (gain <= (states_[portal].added_in == repairs_ ? kCell / 2 : kMinGain)) return;
  distances_.write(portal).lower_to(distances);
  enqueue(portal);
}

Work MeshLandmarks::step(const NavMesh& mesh) {
  const int queue = usable() ? kLater : kUrgent;
  const PortalId id = queues_[queue].front();
  queues_[queue].pop_front();
  Work work = 2;
  if (mesh.portal(id).sides[0] != kNone) {
    if (queue == kUrgent) {
      for_each_neighbour(mesh, id, [&](PortalId next, std::int64_t cost) {
        distances_.write(id).lower_to(plus(distances_[next], cost));
        ++work;
      });
    }
    for_each_neighbour(mesh, id, [&](PortalId next, std::int64_t cost) {
      offer(next, plus(distances_[id], cost));
      ++work;
    });
  }
  states_.write(id).queued[queue] = false;
  if (queue == kUrgent && usable()) ++repairs_;
  return work;
}

}  // namespace tickmarch::sim::mesh
