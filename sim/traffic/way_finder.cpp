#include "tickmarch/sim/traffic/way_finder.h"

#include <algorithm>
#include <utility>

#include "tickmarch/sim/path/path_result.h"

namespace tickmarch::sim {

std::optional<Place> WayFinder::reachable(Place from, Place place) const {
  if (!can_walk_straight(place, place) ||
      navigator_.region(profile_, place) != navigator_.region(profile_, from)) {
    return std::nullopt;
  }
  const Place nearest = navigator_.nearest_reachable(profile_, from, place, work_);
  return nearest.at == place.at ? std::optional(nearest) : std::nullopt;
}

bool WayFinder::can_walk_straight(Place from, Place to) const {
  return navigator_.line_cost(profile_, from, to, work_).has_value();
}

std::vector<Route> WayFinder::routes_to(std::span<const Place> starts, Place goal) {
  std::vector<Route> routes(starts.size());
  if (starts.empty()) return routes;
  if (!search_) search_ = navigator_.make_search();
  search_->begin(profile_, starts,
                 navigator_.nearest_reachable(profile_, starts.front(), goal, work_));
  work_ += search_->advance(kMaxSearchWork);
  if (!search_->done()) {
    search_.reset();
    return routes;
  }
  for (std::size_t i = 0; i < starts.size(); ++i) std::swap(routes[i], search_->route(i));
  return routes;
}

std::vector<Route> WayFinder::routes_from(Place start, std::span<const Place> ends) {
  std::vector<Route> routes = routes_to(ends, start);
  for (Route& route : routes) {
    // A link may lead only one way.
    if (std::ranges::any_of(route.points, &Waypoint::by_link)) clear_route(route);
    std::ranges::reverse(route.points);
    route.final_count = route.points.empty() ? 0 : 1;
  }
  return routes;
}

Route WayFinder::with_first_via(const ViaPoints& via, Route from_last) {
  if (via.size() < 2 || from_last.points.empty()) return from_last;
  from_last.points.insert(from_last.points.begin(), {via.front()});
  ++from_last.final_count;
  from_last.cost += distance(via.front().at, via.back().at);
  return from_last;
}

Route WayFinder::onward_from(Place from, const ViaPoints& via, Place goal) {
  if (!reachable(from, via.front()) || !can_walk_straight(via.front(), via.back())) return {};
  return with_first_via(via, std::move(routes_to({&via.back(), 1}, goal).front()));
}

bool WayFinder::is_only_gap(const Section& section, Coord width) const {
  const Vec2 along = with_length(section.forward, 2 * kCell + 4 * radius_);
  for (Coord beyond = kCell; beyond < std::max(width / 3, 6 * kCell); beyond += kCell + radius_) {
    for (const Coord offset : {-section.room_left - beyond, section.room_right + beyond}) {
      const Vec2 at = section.beside(offset);
      const Coord height = section.centre.height;
      if (can_walk_straight({at - along, height}, {at + along, height})) return false;
    }
  }
  return true;
}

void WayFinder::begin_earlier(Route& route, Vec2 run_up) const {
  const Place start = route.points.front().place;
  if (run_up == Vec2{} || !can_walk_straight(start, {start.at - run_up, start.height})) return;
  const std::optional<Place> earlier = reachable(start, {start.at - run_up, start.height});
  if (!earlier) return;
  route.cost += length(run_up);
  if (route.final_count > 1 && route.points[1].by_link == 0 &&
      can_walk_straight(*earlier, route.points[1].place)) {
    route.points.front().place = *earlier;
  } else {
    route.points.insert(route.points.begin(), {*earlier});
    ++route.final_count;
  }
}

Way WayFinder::way_by(Place start, const ViaPoints& via, Place goal, Coord width) {
  if (via.empty()) return measure({}, routes_to({&start, 1}, goal).front(), width);
  const Route onward = onward_from(start, via, goal);
  Route before = std::move(routes_to({&start, 1}, via.front()).front());
  if (before.points.empty() || onward.points.empty()) return {};
  return measure(std::move(before), onward, width);
}

Way WayFinder::measure_taut(Route before, const Route& onward, Coord width) const {
  append_route(before, onward);
  before.final_count = 1;
  return {navigator_, profile_, std::move(before), width, radius_, work_};
}

Way WayFinder::measure(Route before, const Route& onward, Coord width) const {
  if (!before.points.empty()) work_ += navigator_.tighten(profile_, before, UINT32_MAX);
  append_route(before, onward);
  return {navigator_, profile_, std::move(before), width, radius_, work_};
}

}  // namespace tickmarch::sim
