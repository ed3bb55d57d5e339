#include "tickmarch/sim/route/corridors.h"

#include <algorithm>

namespace tickmarch::sim {
namespace {

maps::Box widened(maps::Box box, Coord by) {
  return {box.low - Vec2{by, by}, box.high + Vec2{by, by}};
}

}  // namespace

Corridors::Id Corridors::acquire() {
  const Id id = pool_.acquire();
  watches_.resize(pool_.size());
  return id;
}

void Corridors::watch(Id id, NavGraphId graph, Coord radius, bool has_links) {
  // Smoothing may move a corner this far.
  constexpr Coord kSmoothing = 2 * kCell;
  constexpr Coord kAnywhere = 2 * maps::kMaxMapSide * kCell;
  const Corridor& way = pool_[id];
  const Vec2 start = way.point(0).place.at, goal = way.asked_goal().at;
  maps::Box route{start, start};
  for (std::uint32_t i = 1; i <= way.last(); ++i) route.include(way.point(i).place.at);
  // A way that is shorter than the route stays within half its cost of the point between its ends.
  const Vec2 middle = scaled(start + goal, 1, 2);
  const auto reach = static_cast<Coord>(
      has_links || way.end().at != goal
          ? kAnywhere
          : std::min<std::int64_t>(way.cost() / 2 + way.width() + Corridor::kSharedStart,
                                   kAnywhere));
  watches_[id].route = widened(route, radius + way.width() + kSmoothing);
  watches_[id].short_cuts = widened({middle, middle}, reach);
  watches_[id].graph = graph;
}

void Corridors::join(Id id, UnitId unit) {
  UnitId& first = watches_[id].first;
  links_[unit] = {kNone, first};
  if (first != kNone) links_[first].previous = unit;
  first = unit;
  ++pool_[id].walker_count;
}

void Corridors::leave(Id id, UnitId unit) {
  const auto [previous, next] = links_[unit];
  (previous == kNone ? watches_[id].first : links_[previous].next) = next;
  if (next != kNone) links_[next].previous = previous;
  if (--pool_[id].walker_count != 0) return;
  watches_[id] = {};
  pool_.release(id);
}

}  // namespace tickmarch::sim
