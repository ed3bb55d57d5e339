#include "tickmarch/sim/path/grid/grid_search.h"

#include <algorithm>

#include "tickmarch/maps/bounds.h"
#include "tickmarch/sim/path/grid/smoothing.h"
#include "tickmarch/sim/path/path_result.h"

namespace tickmarch::sim::grid {
namespace {

// Starts with a route this short, or this near the goal, are also searched node by node.
constexpr Cost kShortRoute = 56 * kStraight, kCloseBy = 32 * kStraight;
// That search gives up unless it can save one part in this.
constexpr Cost kWorthwhileGain = 16;

void append(std::vector<Waypoint>& points, Vec2 at) {
  if (points.empty() || points.back().place.at != at) points.push_back({{at}});
}

// Adds the corners of the cheapest path from a node to a portal of its cluster, without the two
// ends.
void trace_to_portal(const Hierarchy& hierarchy, Cell from, PortalId id,
                     std::vector<Waypoint>& points, Work& work) {
  const ClusterPortal& portal = hierarchy.graph().portal(id);
  const Cluster& cluster = hierarchy.graph().cluster_at(from);
  const auto index = static_cast<int>(id - cluster.first_portal);
  Cell heading{};
  for (Cell node = from; node != portal.node(); work += 5) {
    const Cell next = cluster.step_toward(node, index, portal, hierarchy.node_grid());
    const Cell way{next.x - node.x, next.y - node.y};
    if (way != heading && node != from) append(points, hierarchy.node_grid().position(node));
    heading = way;
    node = next;
  }
}

}  // namespace

void GridSearch::begin(ProfileId profile, std::span<const Place> starts, Place goal) {
  profile_ = &profiles_[profile];
  goal_ = goal.at;
  starts_.clear();
  for (const Place& start : starts) starts_.push_back({start.at});
  if (routes_.size() < starts.size()) routes_.resize(starts.size());
  segments_.clear();
  segment_points_.clear();
  tracing_ = kNoPortal;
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
      break;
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
      if (tracing_ != kNoPortal) return extend_route(routes_[cursor_]);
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
  const NodeGrid& node_grid = profile_->hierarchy->node_grid();
  const int factor = std::max(node_grid.factor(source.node), node_grid.factor(goal_entry_.node));
  const bool is_short =
      source.cost <= kShortRoute * factor || octile(source.node, goal_entry_.node) <= kCloseBy;
  if (source.via == kNoPortal) {
    short_range_.add_source(source.node, source.cost);
  } else if (is_short && short_range_.covers(source.node)) {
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
    trace(source.node, source.via, route.points, work);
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

Work GridSearch::extend_route(Route& route) {
  Work work = 1;
  const PortalId next = portal_search_.after(tracing_);
  std::uint32_t& user_data = portal_search_.user_data(tracing_);
  if (user_data == kNone) {
    user_data = static_cast<std::uint32_t>(segments_.size());
    const auto begin = static_cast<std::uint32_t>(segment_points_.size());
    const Cell node = profile_->hierarchy->graph().portal(tracing_).node();
    segment_points_.push_back({{profile_->hierarchy->node_grid().position(node)}});
    trace(node, next, segment_points_, work);
    segments_.push_back({begin + 1, static_cast<std::uint32_t>(segment_points_.size())});
  }
  for (auto i = segments_[user_data].begin; i < segments_[user_data].end; ++i) {
    route.points.push_back(segment_points_[i]);
  }
  tracing_ = next;
  if (next != kNoPortal) return work;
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

// Appends the path from a node through its cluster to `via`, the portal just beyond. With no `via`,
// the path leads to the goal.
void GridSearch::trace(Cell from, PortalId via, std::vector<Waypoint>& points, Work& work) const {
  const Hierarchy& hierarchy = *profile_->hierarchy;
  const NodeGrid& node_grid = hierarchy.node_grid();
  const PortalGraph& graph = hierarchy.graph();

  if (via == kNoPortal) {
    // Costs are stored only toward portals, so the last segment is traced from the goal.
    if (!goes_straight(from, goal_entry_.node, graph.cost_to(goal_entry_.node, tracing_), work)) {
      const auto first = static_cast<std::ptrdiff_t>(points.size());
      trace_to_portal(hierarchy, goal_entry_.node, tracing_, points, work);
      std::reverse(points.begin() + first, points.end());
    }
    append(points, node_grid.position(goal_entry_.node));
    return;
  }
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

// Whether a straight line between two nodes is walkable and costs no more than `limit`.
bool GridSearch::goes_straight(Cell from, Cell to, Cost limit, Work& work) const {
  if (skip_smoothing_) return false;
  const NodeGrid& node_grid = profile_->hierarchy->node_grid();
  const auto cost =
      profile_->collider.line_cost(node_grid.position(from), node_grid.position(to), work);
  // The margin allows for a diagonal step being searched as 14, not 14.14.
  return cost && *cost <= to_route_cost(limit + limit / 64 + 1);
}

std::vector<Cell> GridSearch::explored() const {
  std::vector<Cell> nodes;
  const PortalGraph& graph = profile_->hierarchy->graph();
  for (PortalId portal = 0; portal < graph.portal_limit(); ++portal) {
    if (portal_search_.expanded(portal)) nodes.push_back(graph.portal(portal).node());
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
