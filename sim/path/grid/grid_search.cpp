#include "tickmarch/sim/path/grid/grid_search.h"

#include <algorithm>

#include "tickmarch/sim/path/grid/smoothing.h"

namespace tickmarch::sim::grid {
namespace {

// Starts with a route this short, or this near the goal, are searched node by node as well.
constexpr Cost kShortRoute = 56 * kStraight, kCloseBy = 32 * kStraight;
constexpr Cost kWorthwhileGain = 16;  // that search gives up unless it can save one part in this
constexpr std::uint32_t kFinalPoints = 3;

void append(std::vector<Waypoint>& points, Vec2 at) {
  if (points.empty() || points.back().place.at != at) points.push_back({{at}});
}

// Adds the corners of the cheapest way from a node to a gate of its chunk, but for the two ends.
template <class Add>
void descend(const Hierarchy& hierarchy, Cell from, GateId id, Work& work, Add add_corner) {
  const Gate& gate = hierarchy.graph().gate(id);
  const Chunk& chunk = hierarchy.graph().chunk_at(from);
  const auto index = static_cast<int>(id - chunk.first_gate);
  Cell heading{};
  for (Cell node = from; node != gate.node(); work += 5) {
    const Cell next = chunk.step_toward(node, index, gate, hierarchy.lattice());
    const Cell way{next.x - node.x, next.y - node.y};
    if (way != heading && node != from) add_corner(hierarchy.lattice().position(node));
    heading = way;
    node = next;
  }
}

}  // namespace

void RouteSearch::begin(ProfileId profile, std::span<const Place> starts, Place goal) {
  walker_ = &walkers_[profile];
  goal_ = goal.at;
  starts_.clear();
  for (const Place& start : starts) starts_.push_back({start.at});
  if (routes_.size() < starts.size()) routes_.resize(starts.size());
  stretches_.clear();
  trail_.clear();
  tracing_ = kNoGate;
  enter(Phase::Goal);
}

Work RouteSearch::advance(Work budget) {
  Work spent = 0;
  while (spent < budget && !done()) spent += step();
  return spent;
}

void RouteSearch::enter(Phase phase) {
  phase_ = phase;
  cursor_ = 0;
}

Work RouteSearch::step() {
  switch (phase_) {
    case Phase::Goal:
      enter(Phase::Starts);
      return place_goal();
    case Phase::Starts:
      if (cursor_ < starts_.size()) return place_start(cursor_++);
      enter(gates_.sources().empty() ? Phase::Done : Phase::Gates);
      return done() ? 1 : gates_.launch();
    case Phase::Gates:
      if (!gates_.done()) return gates_.step();
      enter(Phase::PickNear);
      break;
    case Phase::PickNear:
      if (cursor_ < gates_.sources().size()) return pick_if_near(gates_.sources()[cursor_++]);
      enter(Phase::Near);
      break;
    case Phase::Near:
      if (!near_.done()) return near_.step();
      enter(Phase::Routes);
      break;
    case Phase::Routes:
      if (tracing_ != kNoGate) return extend_route(routes_[cursor_]);
      if (cursor_ < starts_.size()) return begin_route(starts_[cursor_], routes_[cursor_]);
      enter(Phase::Done);
      break;
    case Phase::Done:
      break;
  }
  return 1;
}

Work RouteSearch::place_goal() {
  Work work = 10;
  const Hierarchy& hierarchy = *walker_->hierarchy;
  goal_hold_ = foothold_beside(*walker_, goal_, work);
  gates_.begin(hierarchy, goal_hold_.node);
  near_.begin(hierarchy.lattice(), hierarchy.walls().least_factor(), goal_hold_.node);
  return work;
}

Work RouteSearch::place_start(std::size_t index) {
  Work work = 4;
  Start& start = starts_[index];
  Route& route = routes_[index];
  route.points.clear();
  route.final_count = 0;
  route.cost = 0;

  const Hierarchy& hierarchy = *walker_->hierarchy;
  const Body body = walker_->body.fits(start.at, work) ? walker_->body : walker_->body.squeezed();
  const auto straight = body.line_cost(start.at, goal_, work);
  const std::int64_t least = std::int64_t{distance(start.at, goal_)} * body.walls().least_factor();
  if (straight == least && !leave_rough_ && !link_could_beat(start.at, least, work)) {
    route.points.assign({Waypoint{{start.at}}, Waypoint{{goal_}}});
    route.final_count = 2;
    route.cost = least;
    return work;
  }
  if (goal_hold_.region == 0) return work;
  const Foothold hold = foothold(*walker_, start.at, work);
  if (hierarchy.regions().reaches(hold.region, goal_hold_.region)) {
    start.source = gates_.add_source(hold.node, work);
    start.walks_out = !hold.walkable;
  }
  return work;
}

bool RouteSearch::link_could_beat(Vec2 from, std::int64_t cost, Work& work) const {
  const int factor = walker_->body.walls().least_factor();
  Cost to_link = kNoCost / 2, from_link = kNoCost / 2;
  for (const GateGraph::Link& link : walker_->hierarchy->graph().links()) {
    to_link = std::min(to_link, octile(cell_of(from), link.nodes[0]) * factor + link.exact.cost);
    from_link = std::min(from_link, octile(link.nodes[1], cell_of(goal_)) * factor);
    ++work;
  }
  return in_coords(to_link + from_link) < cost;
}

Work RouteSearch::pick_if_near(const GateSearch::Source& source) {
  const Lattice& lattice = walker_->hierarchy->lattice();
  const int factor = std::max(lattice.factor(source.node), lattice.factor(goal_hold_.node));
  const bool is_short =
      source.cost <= kShortRoute * factor || octile(source.node, goal_hold_.node) <= kCloseBy;
  if (source.via == kNoGate) {
    near_.add_source(source.node, source.cost);
  } else if (is_short && near_.covers(source.node)) {
    near_.add_source(source.node, source.cost - source.cost / kWorthwhileGain);
  }
  return 2;
}

Work RouteSearch::begin_route(const Start& start, Route& route) {
  Work work = 4;
  if (start.source == kNone) {
    ++cursor_;
    return 1;
  }
  const Lattice& lattice = walker_->hierarchy->lattice();
  const GateSearch::Source& source = gates_.sources()[start.source];
  route.points.push_back({{start.at}});
  append(route.points, lattice.position(source.node));
  route.final_count = start.walks_out ? static_cast<std::uint32_t>(route.points.size()) : 1;

  if (!near_.expanded(source.node) || near_.cost(source.node) > source.cost) {
    route.cost = in_coords(source.cost);
    trace(source.node, source.via, route.points, work);
    tracing_ = source.via;
    return work;
  }
  route.cost = in_coords(near_.cost(source.node));
  for (Cell node = source.node; node != goal_hold_.node; ++work) {
    const int step = near_.step_from(node);
    node = stepped(node, step);
    if (node == goal_hold_.node || near_.step_from(node) != step) {
      append(route.points, lattice.position(node));
    }
  }
  return work + finish_route(start, route);
}

Work RouteSearch::extend_route(Route& route) {
  Work work = 1;
  const GateId next = gates_.after(tracing_);
  std::uint32_t& note = gates_.note(tracing_);
  if (note == kNone) {
    note = static_cast<std::uint32_t>(stretches_.size());
    const auto begin = static_cast<std::uint32_t>(trail_.size());
    const Cell node = walker_->hierarchy->graph().gate(tracing_).node();
    trail_.push_back({{walker_->hierarchy->lattice().position(node)}});
    trace(node, next, trail_, work);
    stretches_.push_back({begin + 1, static_cast<std::uint32_t>(trail_.size())});
  }
  for (auto i = stretches_[note].begin; i < stretches_[note].end; ++i) {
    route.points.push_back(trail_[i]);
  }
  if (next != kNoGate) {
    tracing_ = next;
    return work;
  }
  tracing_ = kNoGate;
  return work + finish_route(starts_[cursor_], route);
}

Work RouteSearch::finish_route(const Start& start, Route& route) {
  const Lattice& lattice = walker_->hierarchy->lattice();
  append(route.points, goal_);
  if (route.points.size() == 1) route.points.push_back({{goal_}});
  route.cost += distance(start.at, lattice.position(gates_.sources()[start.source].node)) +
                distance(lattice.position(goal_hold_.node), goal_);
  ++cursor_;
  return 4 + (leave_rough_ ? 0 : smooth(walker_->body, route, kFinalPoints));
}

// Appends the way from a node through its chunk to `via`, just outside, or else to the goal.
void RouteSearch::trace(Cell from, GateId via, std::vector<Waypoint>& points, Work& work) const {
  const Hierarchy& hierarchy = *walker_->hierarchy;
  const Lattice& lattice = hierarchy.lattice();
  const GateGraph& graph = hierarchy.graph();
  const Chunk& chunk = graph.chunk_at(from);
  const auto cost_to = [&](Cell node, GateId gate) {
    return chunk.cost_to(node, static_cast<int>(gate - chunk.first_gate), graph.gate(gate));
  };
  const auto add = [&](Vec2 corner) { append(points, corner); };

  if (via == kNoGate) {
    // Costs are stored toward gates only, so the last stretch is traced from its end.
    if (!goes_straight(from, goal_hold_.node, cost_to(goal_hold_.node, tracing_), work)) {
      const auto first = static_cast<std::ptrdiff_t>(points.size());
      descend(hierarchy, goal_hold_.node, tracing_, work, add);
      std::reverse(points.begin() + first, points.end());
    }
    add(lattice.position(goal_hold_.node));
    return;
  }
  const Gate& beyond = graph.gate(via);
  const Cell exit = graph.gate(beyond.partner).node();
  const bool hops = beyond.kind != GateKind::Border;
  const Cost limit = cost_to(from, beyond.partner) + beyond.crossing;
  if (hops || !goes_straight(from, beyond.node(), limit, work)) {
    descend(hierarchy, from, beyond.partner, work, add);
    add(lattice.position(exit));
  }
  if (hops) {
    const maps::Link& link = graph.links()[beyond.link].exact;
    const auto usable = [&](Vec2 end, Cell node) {
      const Vec2 at = lattice.position(node);
      return !leave_rough_ && walker_->body.can_walk(at, end, work) ? end : at;
    };
    add(usable(link.from.at, exit));
    points.push_back({{usable(link.to.at, beyond.node())}, 1});
  }
  add(lattice.position(beyond.node()));
}

bool RouteSearch::goes_straight(Cell from, Cell to, Cost limit, Work& work) const {
  if (leave_rough_) return false;
  const Lattice& lattice = walker_->hierarchy->lattice();
  const auto cost = walker_->body.line_cost(lattice.position(from), lattice.position(to), work);
  // A diagonal step is searched as a little shorter than it is.
  return cost && *cost <= in_coords(limit + limit / 64 + 1);
}

std::vector<Cell> RouteSearch::explored() const {
  std::vector<Cell> nodes;
  const GateGraph& graph = walker_->hierarchy->graph();
  for (GateId gate = 0; gate < graph.gate_limit(); ++gate) {
    if (gates_.expanded(gate)) nodes.push_back(graph.gate(gate).node());
  }
  const CellRect window = grown({goal_hold_.node, goal_hold_.node}, NearSearch::kReach);
  for (int y = window.low.y; y <= window.high.y; ++y) {
    for (int x = window.low.x; x <= window.high.x; ++x) {
      if (near_.expanded({x, y})) nodes.push_back({x, y});
    }
  }
  return nodes;
}

}  // namespace tickmarch::sim::grid
