#include "tickmarch/sim/path/mesh/funnel.h"

namespace tickmarch::sim::mesh {
namespace {

bool lies_on(const FunnelPortal& portal, Vec2 point) {
  return cross(portal.left - point, portal.right - point) == 0 &&
         dot(portal.left - point, portal.right - point) <= 0;
}

}  // namespace

FunnelPortal funnel_portal(const Portal& portal, PolygonId leaving) {
  const int left = portal.sides[0] == leaving ? 0 : 1;
  return {portal.ends[left], portal.ends[1 - left], leaving};
}

Corner next_corner(std::span<const FunnelPortal> corridor, std::size_t first, Vec2 apex,
                   Work& work) {
  while (!corridor[first].pinned && lies_on(corridor[first], apex)) ++first;
  Corner left{corridor[first].left, first}, right{corridor[first].right, first};
  for (std::size_t i = first;; ++i) {
    ++work;
    const FunnelPortal& portal = corridor[i];
    // Narrow each side of the funnel. When one side crosses the other, the other is a corner.
    if (cross(right.at - apex, portal.right - apex) <= 0) {
      if (cross(left.at - apex, portal.right - apex) < 0) return left;
      right = {portal.right, i};
    }
    if (cross(left.at - apex, portal.left - apex) >= 0) {
      if (cross(right.at - apex, portal.left - apex) > 0) return right;
      left = {portal.left, i};
    }
    if (portal.pinned) return {portal.left, i};
  }
}

bool finalise_next(const FloorCollider& collider, Route& route, bool may_be_blocked, Work& work) {
  std::vector<Waypoint>& points = route.points;
  const Work limit = work + kMaxStepWork / 8;
  const std::size_t first = route.final_count;
  const Place anchor = points[first - 1].place;
  const auto is_cheap = [&](Place from, Place to) {
    return within(from.at, to.at, collider.cheap_length());
  };
  ++work;

  std::size_t next = first;
  std::optional<std::int64_t> cost;  // from the anchor to points[next], once it is known
  for (; next + 1 < points.size() && work < limit; ++next) {
    const Place corner = points[next].place, after = points[next + 1].place;
    if (points[next].by_link != 0 || points[next + 1].by_link != 0 || !is_cheap(anchor, after))
      break;
    const auto direct = collider.line_cost(anchor, after, work);
    if (!direct) break;
    const std::int64_t least =
        approximate_length(corner.at - anchor.at) + approximate_length(after.at - corner.at);
    // Only a shortcut over costly ground has to be compared with the two legs that it replaces.
    if (*direct > (least + least / 128) * collider.least_factor()) {
      if (!is_cheap(anchor, corner) || !is_cheap(corner, after)) break;
      if (!cost) cost = collider.line_cost(anchor, corner, work);
      const auto onward = collider.line_cost(corner, after, work);
      if (cost && onward && *direct > *cost + *onward) break;
    }
    cost = direct;
  }
  if (may_be_blocked && !cost) {
    const Place to = points[next].place;
    if (!collider.line_cost(points[next].by_link != 0 ? to : anchor, to, work)) return false;
  }
  points.erase(points.begin() + static_cast<std::ptrdiff_t>(first),
               points.begin() + static_cast<std::ptrdiff_t>(next));
  ++route.final_count;
  return true;
}

}  // namespace tickmarch::sim::mesh
