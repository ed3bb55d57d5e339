#include "tickmarch/sim/path/queries/path_queries.h"

#include <algorithm>
#include <string>

namespace tickmarch::sim {
namespace {

constexpr Coord kLineOfWalkPrecision = kCell / 32;
constexpr Coord kFleeingSlack = 2 * kCell;  // enough to get round a corner

tl::unexpected<std::string> not_ready() {
  return fail("paths are being repaired after an edit; ask again on a later tick");
}

}  // namespace

PathQueries::PathQueries(const Navigator& navigator, ProfileId profile, Coord radius,
                         std::span<const maps::Link> links)
    : navigator_(navigator),
      profile_(profile),
      radius_(radius),
      links_(links),
      search_(navigator.make_search()),
      cells_(navigator, profile, radius, links),
      goals_(navigator, profile, links, cells_, *search_) {}

void PathQueries::search(Place from, Place goal, Route& route) {
  search_->begin(profile_, {&from, 1}, goal);
  search_->advance(kUnlimitedWork);
  navigator_.tighten(profile_, search_->route(0), UINT32_MAX);
  route = search_->route(0);
}

Result<PathResult> PathQueries::preview(Place from, Place goal) {
  if (!navigator_.ready()) return not_ready();
  PathResult result;
  Work work = 0;
  const Place end = navigator_.nearest_reachable(profile_, from, goal, work);
  search(from, end, result.route);
  if (!result.route.points.empty()) {
    result.status = end.at == goal.at ? PathStatus::Found : PathStatus::Nearest;
  }
  return result;
}

Result<std::optional<PathQueries::Target>> PathQueries::nearest_target(
    Place from, std::span<const Place> targets) {
  if (!navigator_.ready()) return not_ready();
  // Try targets in order of a lower bound: no route costs less than its straight line, or than the
  // walk to a link plus the hop.
  std::int64_t by_link = INT64_MAX;
  for (const maps::Link& link : links_) {
    by_link = std::min(by_link, distance(from.at, link.from.at) + hop_cost(link));
  }
  std::vector<std::pair<std::int64_t, std::size_t>> candidates;
  candidates.reserve(targets.size());
  for (std::size_t i = 0; i < targets.size(); ++i) {
    candidates.emplace_back(std::min<std::int64_t>(distance(from.at, targets[i].at), by_link), i);
  }
  std::ranges::sort(candidates);

  std::optional<Target> best;
  Route route;
  for (const auto& [least, index] : candidates) {
    if (best && least >= best->route.cost) break;
    Work work = 0;
    const Place end = navigator_.nearest_reachable(profile_, from, targets[index], work);
    if (end.at != targets[index].at) continue;
    search(from, end, route);
    route.cost = cost_of(route);
    if (!route.points.empty() && (!best || route.cost < best->route.cost)) best = {index, route};
  }
  return best;
}

Place PathQueries::line_of_walk(const Navigator& navigator, ProfileId profile, Place from,
                                Place to) {
  Work work = 0;
  if (navigator.line_cost(profile, from, to, work)) return to;
  const Coord span = distance(from.at, to.at);
  Place reached = from;
  for (Coord clear = 0, blocked = span; blocked - clear > kLineOfWalkPrecision;) {
    const Coord along = clear + (blocked - clear) / 2;
    const Vec2 on_line = from.at + scaled(to.at - from.at, along, span);
    const Place next = navigator.slide(profile, reached, on_line);
    if (next.at == on_line && navigator.line_cost(profile, from, next, work)) {
      clear = along;
      reached = next;
    } else {
      blocked = along;
    }
  }
  return reached;
}

Result<std::vector<PathQueries::Reached>> PathQueries::flood(const CellSearch::Query& query) const {
  // A search of its own, since a flood can take far more memory than is worth keeping.
  CellSearch search(navigator_, profile_, radius_, links_);
  search.begin(query);
  std::vector<Reached> reached;
  while (const std::optional<CellSearch::Step> step = search.next()) {
    if (reached.size() == kMaxReachedPlaces)
      return fail("more than " + std::to_string(kMaxReachedPlaces) + " cells are within the cost");
    reached.push_back({step->place, step->cost});
  }
  return reached;
}

Result<std::vector<PathQueries::Reached>> PathQueries::within_cost(Place from,
                                                                   std::int64_t limit) const {
  return flood({.from = from, .limit = limit});
}

Result<Place> PathQueries::flee(Place from, Vec2 threat, std::int64_t limit) const {
  const Coord now = distance(from.at, threat);
  const auto reached = flood({.from = from,
                              .limit = limit,
                              .avoid = threat,
                              .avoid_radius = std::max(now / 2, now - kFleeingSlack)});
  if (!reached) return fail(reached.error());
  Place best = from;
  for (const Reached& option : *reached) {
    if (length_squared(option.place.at - threat) > length_squared(best.at - threat)) {
      best = option.place;
    }
  }
  return best;
}

std::int64_t PathQueries::cost_of(const Route& route) const {
  return route_cost(route, links_, [&](Place from, Place to) {
    Work work = 0;
    return navigator_.line_cost(profile_, from, to, work).value_or(distance(from.at, to.at));
  });
}

}  // namespace tickmarch::sim
