#include "tickmarch/sim/path/mesh/funnel.h"

namespace tickmarch::sim::mesh {
namespace {

bool lies_on(const Gate& gate, Vec2 point) {
  return cross(gate.left - point, gate.right - point) == 0 &&
         dot(gate.left - point, gate.right - point) <= 0;
}

}  // namespace

Gate gate_through(const Portal& portal, PolygonId leaving) {
  const int left = portal.sides[0] == leaving ? 0 : 1;
  return {portal.ends[left], portal.ends[1 - left], leaving};
}

Corner next_corner(std::span<const Gate> gates, std::size_t first, Vec2 apex, Work& work) {
  while (!gates[first].pinned && lies_on(gates[first], apex)) ++first;
  Corner left{gates[first].left, first}, right{gates[first].right, first};
  for (std::size_t i = first;; ++i) {
    ++work;
    const Gate& gate = gates[i];
    if (cross(right.at - apex, gate.right - apex) <= 0) {
      if (cross(left.at - apex, gate.right - apex) < 0) return left;
      right = {gate.right, i};
    }
    if (cross(left.at - apex, gate.left - apex) >= 0) {
      if (cross(right.at - apex, gate.left - apex) > 0) return right;
      left = {gate.left, i};
    }
    if (gate.pinned) return {gate.left, i};
  }
}

bool finalise_next(const Walls& walls, Route& route, bool may_be_blocked, Work& work) {
  std::vector<Waypoint>& points = route.points;
  const Work limit = work + kMaxStepWork / 8;
  const std::size_t first = route.final_count;
  const Place anchor = points[first - 1].place;
  const auto is_cheap = [&](Place from, Place to) {
    return within(from.at, to.at, walls.cheap_length());
  };
  ++work;

  std::size_t next = first;
  std::optional<std::int64_t> cost;  // from the anchor to points[next], once it is known
  for (; next + 1 < points.size() && work < limit; ++next) {
    const Place corner = points[next].place, after = points[next + 1].place;
    if (points[next].by_link != 0 || points[next + 1].by_link != 0 || !is_cheap(anchor, after))
      break;
    const auto direct = walls.line_cost(anchor, after, work);
    if (!direct) break;
    const std::int64_t least =
        rough_length(corner.at - anchor.at) + rough_length(after.at - corner.at);
    if (*direct > (least + least / 128) * walls.least_factor()) {
      if (!is_cheap(anchor, corner) || !is_cheap(corner, after)) break;
      if (!cost) cost = walls.line_cost(anchor, corner, work);
      const auto onward = walls.line_cost(corner, after, work);
      if (cost && onward && *direct > *cost + *onward) break;
    }
    cost = direct;
  }
  if (may_be_blocked && !cost) {
    const Place to = points[next].place;
    if (!walls.line_cost(points[next].by_link != 0 ? to : anchor, to, work)) return false;
  }
  points.erase(points.begin() + static_cast<std::ptrdiff_t>(first),
               points.begin() + static_cast<std::ptrdiff_t>(next));
  ++route.final_count;
  return true;
}

}  // namespace tickmarch::sim::mesh
