#include "tickmarch/sim/path/grid/grid_search.h"

#include <algorithm>
#include <array>
#include <utility>

#include "tickmarch/maps/bounds.h"
#include "tickmarch/sim/base/prefetch.h"
#include "tickmarch/sim/path/grid/smoothing.h"
#include "tickmarch/sim/path/path_result.h"

namespace tickmarch::sim::grid {
namespace {

// Starts with a route this short, or this near the goal, are also searched node by node.
constexpr Cost kShortRoute = 56 * kStraight, kCloseBy = 32 * kStraight;
// That search gives up unless it can save one part in this.
constexpr Cost kWorthwhileGain = 16;

constexpr std::size_t kClustersPerStep = 16;

void append(std::vector<Waypoint>& points, Vec2 at) {
  if (points.empty() || points.back().place.at != at) points.push_back({{at}});
}

// Adds the corners of the cheapest path from a node to a portal of its cluster, without the two
// ends.
void trace_to_portal(const Hierarchy& hierarchy, Cell from, PortalId id,
                     std::vector<Waypoint>& points, Work& work) {
  const Cluster& cluster = hierarchy.graph().cluster_at(from);
  work += cluster.for_corners(from, static_cast<int>(id - cluster.first_portal),
                              hierarchy.graph().portal(id), hierarchy.node_grid(), [&](Cell node) {
                                append(points, hierarchy.node_grid().position(node));
                              });
}

}  // namespace

void GridSearch::begin(ProfileId profile, std::span<const Place> starts, Place goal) {
  profile_ = &profiles_[profile];
  goal_ = goal.at;
  starts_.clear();
  for (const Place& start : starts) starts_.push_back({start.at});
  if (routes_.size() < starts.size()) routes_.resize(starts.size());
  tracing_ = kNone;
  enter(Phase::Goal);
}

Work GridSearch::advance(Work budget) {
  Work spent = 0;
  while (spent < budget && !done()) spent += step();
  return spent;
}

void GridSearch::enter(Phase phase) {
  phase_ = phase;
  cursor_ = 0;
}

Work GridSearch::step() {
  switch (phase_) {
    case Phase::Goal:
      enter(Phase::Starts);
      return place_goal();
    case Phase::Starts:
      if (cursor_ < starts_.size()) return place_start(cursor_++);
      enter(portal_search_.sources().empty() ? Phase::Done : Phase::Portals);
      return done() ? 1 : portal_search_.seed_from_goal();
    case Phase::Portals:
      if (!portal_search_.done()) return portal_search_.step();
      enter(Phase::PickShortRange);
      return portal_search_.finish();
    case Phase::PickShortRange:
      if (cursor_ < portal_search_.sources().size())
        return pick_if_short_range(portal_search_.sources()[cursor_++]);
      enter(Phase::ShortRange);
      break;
    case Phase::ShortRange:
      if (!short_range_.done()) return short_range_.step();
      enter(Phase::Routes);
      break;
    case Phase::Routes:
      if (tracing_ != kNone) return extend_route(routes_[cursor_]);
      if (cursor_ < starts_.size()) return begin_route(starts_[cursor_], routes_[cursor_]);
      enter(Phase::Done);
      break;
    case Phase::Done:
      break;
  }
  return 1;
}

Work GridSearch::place_goal() {
  Work work = 10;
  const Hierarchy& hierarchy = *profile_->hierarchy;
  goal_entry_ = adjacent_entry_node(*profile_, goal_, work);
  portal_search_.begin(hierarchy, goal_entry_.node);
  short_range_.begin(hierarchy.node_grid(), hierarchy.obstacles().least_factor(), goal_entry_.node);
  return work;
}

Work GridSearch::place_start(std::size_t index) {
  Work work = 4;
  Start& start = starts_[index];
  Route& route = routes_[index];
  clear_route(route);

  const Hierarchy& hierarchy = *profile_->hierarchy;
  const GridCollider collider = profile_->collider.fits(start.at, work)
                                    ? profile_->collider
                                    : profile_->collider.with_tolerance();
  const auto straight = collider.line_cost(start.at, goal_, work);
  const std::int64_t least =
      std::int64_t{distance(start.at, goal_)} * collider.obstacles().least_factor();
  if (straight == least && !skip_smoothing_ && !link_could_beat(start.at, least, work)) {
    route.points.assign({Waypoint{{start.at}}, Waypoint{{goal_}}});
    route.final_count = 2;
    route.cost = least;
    return work;
  }
  if (goal_entry_.region == 0) return work;
  const EntryNode entry = entry_node(*profile_, start.at, work);
  if (hierarchy.regions().reaches(entry.region, goal_entry_.region)) {
    start.source = portal_search_.add_source(entry.node, work);
    start.walks_out = !entry.walkable;
  }
  return work;
}

// Whether a route through links might cost less than `cost`, judging by octile distances.
bool GridSearch::link_could_beat(Vec2 from, std::int64_t cost, Work& work) const {
  const int factor = profile_->collider.obstacles().least_factor();
  Cost to_link = kNoCost / 2, from_link = kNoCost / 2;
  for (const PortalGraph::Link& link : profile_->hierarchy->graph().links()) {
    to_link = std::min(to_link, octile(cell_of(from), link.nodes[0]) * factor + link.exact.cost);
    from_link = std::min(from_link, octile(link.nodes[1], cell_of(goal_)) * factor);
    ++work;
  }
  return to_route_cost(to_link + from_link) < cost;
}

Work GridSearch::pick_if_short_range(const PortalSearch::Source& source) {
  if (!short_range_.covers(source.node)) return 1;
  const NodeGrid& node_grid = profile_->hierarchy->node_grid();
  const int factor = std::max(node_grid.factor(source.node), node_grid.factor(goal_entry_.node));
  const bool is_short =
      source.cost <= kShortRoute * factor || octile(source.node, goal_entry_.node) <= kCloseBy;
  if (source.via == kNone) {
    short_range_.add_source(source.node, source.cost);
  } else if (is_short) {
    short_range_.add_source(source.node, source.cost - source.cost / kWorthwhileGain);
  }
  return 2;
}

Work GridSearch::begin_route(const Start& start, Route& route) {
  Work work = 4;
  if (start.source == kNone) {
    ++cursor_;
    return 1;
  }
  const NodeGrid& node_grid = profile_->hierarchy->node_grid();
  const PortalSearch::Source& source = portal_search_.sources()[start.source];
  route.points.push_back({{start.at}});
  append(route.points, node_grid.position(source.node));
  route.final_count = start.walks_out ? static_cast<std::uint32_t>(route.points.size()) : 1;

  if (!short_range_.expanded(source.node) || short_range_.cost(source.node) > source.cost) {
    route.cost = to_route_cost(source.cost);
    trace(source.node, portal_search_.crossings()[source.via].portal, route.points, work);
    tracing_ = source.via;
    return work;
  }
  route.cost = to_route_cost(short_range_.cost(source.node));
  for (Cell node = source.node; node != goal_entry_.node; ++work) {
    const int step = short_range_.step_from(node);
    node = stepped(node, step);
    if (node == goal_entry_.node || short_range_.step_from(node) != step) {
      append(route.points, node_grid.position(node));
    }
  }
  return work + finish_route(start, route);
}

// Adds the paths across the next few clusters. They are all asked for first, so that the waits for
// memory overlap.
Work GridSearch::extend_route(Route& route) {
  const std::span<const PortalSearch::Crossing> crossings = portal_search_.crossings();
  const PortalGraph& graph = profile_->hierarchy->graph();
  const NodeGrid& node_grid = profile_->hierarchy->node_grid();
  std::array<const ClusterPath*, kClustersPerStep> paths{};
  std::size_t count = 0;
  for (auto at = crossings[tracing_]; count < paths.size() && at.next != kNone;
       at = crossings[at.next]) {
    paths[count++] = stored_path(at.portal, crossings[at.next].portal);
    prefetch(paths[count - 1]);
  }
  Work work = 0;
  for (const ClusterPath* path : std::span(paths).first(count)) {
    const Cell from = graph.portal(crossings[tracing_].portal).node();
    tracing_ = crossings[tracing_].next;
    const PortalId via = crossings[tracing_].portal;
    work += 3;
    if (path == nullptr || !path->stored()) {
      trace(from, via, route.points, work);
      continue;
    }
    const Cell origin{from.x & -kClusterSide, from.y & -kClusterSide};
    for (const int local : std::span(path->corners).first(path->corner_count)) {
      ++work;
      route.points.emplace_back().place.at = node_grid.position(local_node(origin, local));
    }
    route.points.emplace_back().place.at = node_grid.position(graph.portal(via).node());
  }
  if (count == paths.size()) return work;
  trace_to_goal(crossings[std::exchange(tracing_, kNone)].portal, route.points, work);
  return work + finish_route(starts_[cursor_], route);
}

Work GridSearch::finish_route(const Start& start, Route& route) {
  const NodeGrid& node_grid = profile_->hierarchy->node_grid();
  append(route.points, goal_);
  if (route.points.size() == 1) route.points.push_back({{goal_}});
  route.cost +=
      distance(start.at, node_grid.position(portal_search_.sources()[start.source].node)) +
      distance(node_grid.position(goal_entry_.node), goal_);
  ++cursor_;
  return 4 + (skip_smoothing_ ? 0 : smooth(profile_->collider, route, kFinalPoints));
}

// The path from a portal through its cluster to `via`, the portal just beyond. None is stored for
// the end of a link.
inline const ClusterPath* GridSearch::stored_path(PortalId from, PortalId via) const {
  const PortalGraph& graph = profile_->hierarchy->graph();
  const PartnerPlace& exit = graph.portal(via).beyond;
  const Cluster& cluster = graph.cluster(exit.cluster);
  const auto entry = static_cast<int>(from - cluster.first_portal);
  if (skip_smoothing_ || std::max<int>(entry, exit.index) >= cluster.border_count()) {
    return nullptr;
  }
  return &cluster.paths[entry * cluster.border_count() + exit.index];
}

// Appends the path from a node through its cluster to `via`, the portal just beyond.
void GridSearch::trace(Cell from, PortalId via, std::vector<Waypoint>& points, Work& work) const {
  const Hierarchy& hierarchy = *profile_->hierarchy;
  const NodeGrid& node_grid = hierarchy.node_grid();
  const PortalGraph& graph = hierarchy.graph();
  const ClusterPortal& beyond = graph.portal(via);
  const Cell exit = graph.portal(beyond.partner).node();
  const bool hops = beyond.kind != PortalKind::Border;
  const Cost limit = graph.cost_to(from, beyond.partner) + beyond.crossing_cost;
  if (hops || !goes_straight(from, beyond.node(), limit, work)) {
    trace_to_portal(hierarchy, from, beyond.partner, points, work);
    append(points, node_grid.position(exit));
  }
  if (hops) {
    const maps::Link& link = graph.links()[beyond.link].exact;
    const auto usable = [&](Vec2 end, Cell node) {
      const Vec2 at = node_grid.position(node);
      return !skip_smoothing_ && profile_->collider.can_walk(at, end, work) ? end : at;
    };
    append(points, usable(link.from.at, exit));
    points.push_back({{usable(link.to.at, beyond.node())}, 1});
  }
  append(points, node_grid.position(beyond.node()));
}

// Costs are stored only toward portals, so the last part of a route is traced from the goal.
void GridSearch::trace_to_goal(PortalId from, std::vector<Waypoint>& points, Work& work) const {
  const Hierarchy& hierarchy = *profile_->hierarchy;
  const PortalGraph& graph = hierarchy.graph();
  const Cell goal = goal_entry_.node;
  if (!goes_straight(graph.portal(from).node(), goal, graph.cost_to(goal, from), work)) {
    const auto first = static_cast<std::ptrdiff_t>(points.size());
    trace_to_portal(hierarchy, goal, from, points, work);
    std::reverse(points.begin() + first, points.end());
  }
  append(points, hierarchy.node_grid().position(goal));
}

bool GridSearch::goes_straight(Cell from, Cell to, Cost limit, Work& work) const {
  return !skip_smoothing_ &&
         profile_->hierarchy->node_grid().goes_straight(profile_->collider, from, to, limit, work);
}

std::vector<Cell> GridSearch::explored() const {
  std::vector<Cell> nodes;
  const PortalGraph& graph = profile_->hierarchy->graph();
  for (const PortalSearch::Crossing& crossing : portal_search_.crossings()) {
    nodes.push_back(graph.portal(crossing.portal).node());
  }
  const CellRect window =
      maps::grown({goal_entry_.node, goal_entry_.node}, ShortRangeSearch::kReach);
  for (int y = window.low.y; y <= window.high.y; ++y) {
    for (int x = window.low.x; x <= window.high.x; ++x) {
      if (short_range_.expanded({x, y})) nodes.push_back({x, y});
    }
  }
  return nodes;
}

}  // namespace tickmarch::sim::grid
