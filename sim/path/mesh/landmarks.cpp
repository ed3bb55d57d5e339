#include "tickmarch/sim/path/mesh/landmarks.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "tickmarch/sim/path/common/min_heap.h"

namespace tickmarch::sim::mesh {
namespace {

using grid::all_lanes;
using grid::kLaneCount;

constexpr int kFar = std::numeric_limits<std::int16_t>::max();
constexpr std::int64_t kUnreached = std::numeric_limits<std::int64_t>::max();
// Redoing a tile moves its portals a little. Gains below this are not passed on.
constexpr Coord kLeastGain = 3 * kCell;
// Past this many portals, fewer landmarks keep loading short.
constexpr std::size_t kManyPortals = 1'000'000;

Marks far_marks() { return {all_lanes(kFar), all_lanes(kFar)}; }

Marks least(const Marks& a, const Marks& b) {
  return {grid::lane_min(a[0], b[0]), grid::lane_min(a[1], b[1])};
}

// Calls visit(other portal, cost), taking links both ways.
template <class Visit>
void for_each_neighbour(const Mesh& mesh, PortalId id, Visit visit) {
  for (const int side : {0, 1}) {
    const Polygon& polygon = mesh.polygon(mesh.portal(id).sides[side]);
    const Door own = mesh.door(id, side);
    for (const Door& door : polygon.doors) {
      visit(door.portal, polygon.walk(own.at, door.at) + own.toll + door.toll);
    }
  }
}

// Dijkstra's search from `source`. Appends the portals that it reaches to `reached`.
void spread(const Mesh& mesh, PortalId source, std::vector<std::int64_t>& costs,
            std::vector<PortalId>& reached, grid::MinHeap& open) {
  costs[source] = 0;
  open.push(key_of(0, source));
  while (!open.empty()) {
    const std::uint64_t key = open.pop();
    const PortalId id = id_of(key);
    const std::int64_t so_far = costs[id];
    if (key != key_of(so_far, id)) continue;
    reached.push_back(id);
    for_each_neighbour(mesh, id, [&](PortalId next, std::int64_t cost) {
      if (so_far + cost >= costs[next]) return;
      costs[next] = so_far + cost;
      open.push(key_of(so_far + cost, next));
    });
  }
}

}  // namespace

void MarkRange::include(const Marks& marks) {
  low = least(low, marks);
  high = {grid::lane_max(high[0], marks[0]), grid::lane_max(high[1], marks[1])};
}

void Landmarks::place(const Mesh& mesh) {
  const std::size_t count = mesh.portal_slots();
  marks_.reserve(count + count / 8);  // so that an edit does not move them all
  marks_.assign(count, Marks{});
  states_.assign(count, {});

  // A first search finds the connected parts, and how large costs get.
  grid::MinHeap open;
  std::vector<std::int64_t> nearest(count, kUnreached);
  std::vector<PortalId> members, reached;
  std::vector<std::size_t> part_starts;
  for (PortalId id = 0; id < count; ++id) {
    if (nearest[id] != kUnreached) continue;
    part_starts.push_back(members.size());
    spread(mesh, id, nearest, members, open);
  }
  part_starts.push_back(members.size());
  const std::int64_t widest = 2 * (count == 0 ? 0 : std::ranges::max(nearest));
  for (unit_shift_ = 7; widest >> unit_shift_ >= kFar;) ++unit_shift_;
  unit_ = std::int64_t{1} << unit_shift_;

  // Each landmark is the portal farthest from those before it.
  std::vector<std::int64_t> costs;
  for (int lane = 0; lane < (count > kManyPortals ? 4 : 2 * kLaneCount); ++lane) {
    costs.assign(count, kUnreached);
    for (std::size_t part = 0; part + 1 < part_starts.size(); ++part) {
      const auto portals =
          std::span(members).first(part_starts[part + 1]).subspan(part_starts[part]);
      reached.clear();
      spread(mesh, std::ranges::max(portals, {}, [&](PortalId id) { return nearest[id]; }), costs,
             reached, open);
    }
    for (PortalId id = 0; id < count; ++id) {
      nearest[id] = lane == 0 ? costs[id] : std::min(nearest[id], costs[id]);
      marks_[id][lane / kLaneCount][lane % kLaneCount] =
          static_cast<std::int16_t>(costs[id] >> unit_shift_);
    }
  }
}

Marks Landmarks::plus(const Marks& marks, std::int64_t cost) const {
  const auto steps = static_cast<int>(std::min<std::int64_t>((cost >> unit_shift_) + 1, kFar));
  const Marks capped = least(marks, {all_lanes(kFar - steps), all_lanes(kFar - steps)});
  return {capped[0] + all_lanes(steps), capped[1] + all_lanes(steps)};
}

Marks Landmarks::at(const Polygon& polygon, Vec2 point) const {
  Marks marks = far_marks();
  for (const Door& door : polygon.doors) {
    marks = least(marks, plus(marks_[door.portal], polygon.walk(point, door.at) + door.toll));
  }
  return marks;
}

Work Landmarks::add(const Mesh& mesh, std::span<const PortalId> portals) {
  marks_.resize(mesh.portal_slots());
  states_.resize(mesh.portal_slots());
  for (const PortalId id : portals) {
    marks_[id] = far_marks();
    states_[id].born = repairs_;
    enqueue(id);
  }
  return std::ssize(portals);
}

void Landmarks::enqueue(PortalId portal) {
  const int queue = states_[portal].born == repairs_ ? kUrgent : kLater;
  if (!std::exchange(states_[portal].queued[queue], true)) queues_[queue].push_back(portal);
}

void Landmarks::offer(PortalId portal, const Marks& marks) {
  Marks& own = marks_[portal];
  const int gain = grid::largest_lane(grid::lane_max(own[0] - marks[0], own[1] - marks[1]));
  if (gain * unit_ <= (states_[portal].born == repairs_ ? kCell / 2 : kLeastGain)) return;
  own = least(own, marks);
  enqueue(portal);
}

Work Landmarks::step(const Mesh& mesh) {
  const int queue = usable() ? kLater : kUrgent;
  const PortalId id = queues_[queue].front();
  queues_[queue].pop_front();
  Work work = 2;
  if (mesh.portal(id).sides[0] != kNone) {
    if (queue == kUrgent) {
      for_each_neighbour(mesh, id, [&](PortalId next, std::int64_t cost) {
        marks_[id] = least(marks_[id], plus(marks_[next], cost));
        ++work;
      });
    }
    for_each_neighbour(mesh, id, [&](PortalId next, std::int64_t cost) {
      offer(next, plus(marks_[id], cost));
      ++work;
    });
  }
  states_[id].queued[queue] = false;
  if (queue == kUrgent && usable()) ++repairs_;
  return work;
}

}  // namespace tickmarch::sim::mesh
