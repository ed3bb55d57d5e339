#include "tickmarch/sim/path/queries/path_queries.h"

#include <algorithm>
#include <functional>
#include <queue>
#include <string>
#include <unordered_map>

#include "tickmarch/sim/path/grid/node_grid.h"
#include "tickmarch/sim/path/grid/steps.h"

namespace tickmarch::sim {
namespace {

constexpr Coord kLineOfWalkPrecision = kCell / 32;
constexpr Coord kFleeingSlack = 2 * kCell;  // enough to get round a corner

tl::unexpected<std::string> not_ready() {
  return fail("paths are being repaired after an edit; ask again on a later tick");
}

}  // namespace

// Dijkstra's algorithm over one place for each cell and floor, keeping out of a circle around
// `avoid`. It asks the navigator only about straight lines, so it works on any graph.
class PathQueries::DijkstraFlood {
 public:
  DijkstraFlood(const PathQueries& queries, std::int64_t limit, Vec2 avoid, Coord avoid_radius)
      : navigator_(queries.navigator_),
        profile_(queries.profile_),
        offset_(grid::Footprint(std::max(queries.radius_, 1)).offset),
        limit_(limit),
        avoid_(avoid),
        avoid_radius_(avoid_radius) {
    for (const maps::Link& link : queries.links_) {
      links_by_cell_[key(cell_of(link.from.at))].push_back(&link);
    }
  }

  Result<std::vector<Reached>> run(Place from) {
    const Place outside = navigator_.nearest_reachable(profile_, from, from, work_);
    join(outside, distance(from.at, outside.at));
    std::vector<Reached> reached;
    while (!open_.empty()) {
      const auto [cost, index] = open_.top();
      open_.pop();
      const Reached here = nodes_[index].reached;
      if (cost != here.cost) continue;
      if (reached.size() == kMaxReachedPlaces) {
        return fail("more than " + std::to_string(kMaxReachedPlaces) +
                    " cells are within the cost");
      }
      reached.push_back(here);
      const Cell cell = cell_of(here.place.at);
      for (int step = 0; step < 8; ++step) walk(here.place, grid::stepped(cell, step), cost);
      const auto links = links_by_cell_.find(key(cell));
      if (links == links_by_cell_.end()) continue;
      for (const maps::Link* link : links->second) {
        const auto approach = navigator_.line_cost(profile_, here.place, link->from, work_);
        if (approach) join(link->to, cost + *approach + hop_cost(*link));
      }
    }
    return reached;
  }

 private:
  static constexpr std::uint32_t kNone = UINT32_MAX;

  struct Node {
    Reached reached;
    std::uint32_t other_floor;  // the next node in the same cell
  };
  using Entry = std::pair<std::int64_t, std::uint32_t>;

  static std::int64_t key(Cell cell) { return std::int64_t{cell.y} * (1 << 24) + cell.x; }

  // Steps from an arbitrary place to the nodes around it.
  void join(Place from, std::int64_t cost) {
    const Cell cell = cell_of(from.at);
    walk(from, cell, cost);
    for (int step = 0; step < 8; ++step) walk(from, grid::stepped(cell, step), cost);
  }

  void walk(Place from, Cell cell, std::int64_t so_far) {
    const Vec2 at{cell.x * kCell + offset_, cell.y * kCell + offset_};
    if (length_squared(at - avoid_) < squared(avoid_radius_)) return;
    const Place to = navigator_.slide(profile_, from, at);
    if (to.at != at) return;
    std::uint32_t& first = first_by_cell_.try_emplace(key(cell), kNone).first->second;
    std::uint32_t index = first;
    while (index != kNone && std::abs(nodes_[index].reached.place.height - to.height) >= kCell) {
      index = nodes_[index].other_floor;
    }
    const std::int64_t to_beat = index == kNone ? INT64_MAX : nodes_[index].reached.cost;
    if (to_beat <= so_far) return;
    const auto leg = navigator_.line_cost(profile_, from, to, work_);
    if (!leg || so_far + *leg > limit_ || so_far + *leg >= to_beat) return;
    if (index == kNone) {
      nodes_.push_back({{}, first});
      first = index = static_cast<std::uint32_t>(nodes_.size() - 1);
    }
    nodes_[index].reached = {to, so_far + *leg};
    open_.emplace(so_far + *leg, index);
  }

  const Navigator& navigator_;
  ProfileId profile_;
  Coord offset_;
  std::int64_t limit_;
  Vec2 avoid_;
  Coord avoid_radius_;
  Work work_ = 0;
  std::vector<Node> nodes_;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open_;
  // These are never iterated, so their order cannot affect the result.
  std::unordered_map<std::int64_t, std::uint32_t> first_by_cell_;
  std::unordered_map<std::int64_t, std::vector<const maps::Link*>> links_by_cell_;
};

PathQueries::PathQueries(const Navigator& navigator, ProfileId profile, Coord radius,
                         std::span<const maps::Link> links)
    : navigator_(navigator),
      profile_(profile),
      radius_(radius),
      links_(links),
      search_(navigator.make_search()) {}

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

Place PathQueries::line_of_walk(Place from, Place to) const {
  Work work = 0;
  if (navigator_.line_cost(profile_, from, to, work)) return to;
  const Coord span = distance(from.at, to.at);
  Place reached = from;
  for (Coord clear = 0, blocked = span; blocked - clear > kLineOfWalkPrecision;) {
    const Coord along = clear + (blocked - clear) / 2;
    const Vec2 on_line = from.at + scaled(to.at - from.at, along, span);
    const Place next = navigator_.slide(profile_, reached, on_line);
    if (next.at == on_line && navigator_.line_cost(profile_, from, next, work)) {
      clear = along;
      reached = next;
    } else {
      blocked = along;
    }
  }
  return reached;
}

Result<std::vector<PathQueries::Reached>> PathQueries::within_cost(Place from,
                                                                   std::int64_t limit) const {
  return DijkstraFlood(*this, limit, {}, 0).run(from);
}

Result<Place> PathQueries::flee(Place from, Vec2 threat, std::int64_t limit) const {
  const Coord now = distance(from.at, threat);
  const auto reached =
      DijkstraFlood(*this, limit, threat, std::max(now / 2, now - kFleeingSlack)).run(from);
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
