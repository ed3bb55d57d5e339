#include "tickmarch/sim/queue/detour_search.h"

#include <algorithm>

#include "tickmarch/maps/bounds.h"

namespace tickmarch::sim {
namespace {

constexpr int kCostShift = kCellShift - 4;
constexpr int kStraightCost = 16, kDiagonalCost = 22;

}  // namespace

DetourSearch::DetourSearch(const Navigator& navigator, const Blockers& blockers, Coord radius,
                           Vec2 held_up)
    : navigator_(navigator), blockers_(blockers), side_(blockers.side_cells()), held_up_(held_up) {
  // A body an even number of cells wide fits its narrowest gap on a cell's edge, not its centre.
  const Coord inset = (2 * radius + kCell - 1) / kCell % 2 == 0 ? 0 : kCell / 2;
  first_node_ = {blockers.corner().x * kCell + inset, blockers.corner().y * kCell + inset};
}

void DetourSearch::begin(ProfileId profile, std::span<const Place> starts, Place goal) {
  phase_ = Phase::Attach;
  profile_ = profile;
  goal_ = goal;
  starts_.assign(starts.begin(), starts.end());
  held_up_start_ =
      std::ranges::min_element(starts, {},
                               [&](Place start) { return length_squared(start.at - held_up_); }) -
      starts.begin();
  start_nodes_.clear();
  start_bounds_ = {{side_, side_}, {0, 0}};
  unsettled_starts_ = traced_count_ = 0;
  dearest_estimate_ = INT32_MAX;
  nodes_.clear();
  open_.clear();
  pen_.clear();
  pen_explored_ = 0;
  shut_in_ = false;
  routes_.assign(starts.size(), {});
}

Work DetourSearch::advance(Work budget) {
  Work spent = 0;
  while (!done() && spent < budget) {
    spent += phase_ == Phase::Attach  ? attach_next()
             : phase_ == Phase::Flood ? settle_next()
                                      : trace_next();
  }
  return spent;
}

Place DetourSearch::place_of(std::int32_t node) const {
  return {first_node_ + Vec2{node % side_ * kCell, node / side_ * kCell}, nodes_[node].height};
}

std::optional<std::int64_t> DetourSearch::line_cost(Place from, Place to, Work& work) const {
  if (!blockers_.allow_line(from.at, to.at, work)) return std::nullopt;
  return navigator_.line_cost(profile_, from, to, work);
}

// Between neighbouring nodes. Sets the height of the second.
std::optional<std::int64_t> DetourSearch::step_cost(Place here, Place& there, Work& work) const {
  if (blockers_.covers(there.at) || blockers_.covers(here.at + scaled(there.at - here.at, 1, 2))) {
    return std::nullopt;
  }
  if (navigator_.has_floors()) there.height = navigator_.slide(profile_, here, there.at).height;
  return navigator_.line_cost(profile_, here, there, work);
}

// The nearest node that the place can walk to, or -1.
std::int32_t DetourSearch::attach(Place place, Work& work) {
  const Cell near = cell_of(place.at - first_node_);
  std::int32_t best = -1;
  std::int64_t least = INT64_MAX;
  for (int y = std::max(near.y - 1, 0); y <= std::min(near.y + 2, side_ - 1); ++y) {
    for (int x = std::max(near.x - 1, 0); x <= std::min(near.x + 2, side_ - 1); ++x) {
      const Place there{place_of(y * side_ + x).at, place.height};
      if (best >= 0 && !within(place.at, there.at, static_cast<Coord>(least))) continue;
      if (const auto cost = line_cost(place, there, work); cost && *cost < least) {
        least = *cost;
        best = y * side_ + x;
      }
    }
  }
  if (best >= 0) nodes_[best].height = place.height;
  return best;
}

void DetourSearch::reach(std::int32_t node, std::int32_t cost, std::int32_t toward_goal) {
  nodes_[node].cost = cost;
  nodes_[node].toward_goal = toward_goal;
  const Cell cell{node % side_, node / side_};
  const int across = std::max({start_bounds_.low.x - cell.x, cell.x - start_bounds_.high.x, 0});
  const int down = std::max({start_bounds_.low.y - cell.y, cell.y - start_bounds_.high.y, 0});
  const int estimate = cost + kStraightCost * std::max(across, down) +
                       (kDiagonalCost - kStraightCost) * std::min(across, down);
  open_.push(heap_key(estimate, node));
}

Work DetourSearch::attach_next() {
  // Clearing a large window is too much for one step.
  constexpr std::size_t kNodesPerStep = 16384;
  if (const auto all = static_cast<std::size_t>(squared(side_)); nodes_.size() < all) {
    nodes_.reserve(all);
    nodes_.resize(std::min(all, nodes_.size() + kNodesPerStep));
    return kNodesPerStep / 8;
  }
  Work work = 1;
  if (start_nodes_.size() == starts_.size()) {
    if (const std::int32_t node = attach(goal_, work); node >= 0) reach(node, 0, -1);
    // One that is pressed into the blockers may have no node, and then another stands in for it.
    const auto attached = std::ranges::find_if(start_nodes_, [](int node) { return node >= 0; });
    if (attached != start_nodes_.end()) {
      pen_.push_back(start_nodes_[held_up_start_] >= 0 ? start_nodes_[held_up_start_] : *attached);
      nodes_[pen_.front()].in_pen = true;
    }
    phase_ = Phase::Flood;
    return work;
  }
  const std::int32_t node = attach(starts_[start_nodes_.size()], work);
  start_nodes_.push_back(node);
  if (node >= 0) {
    ++nodes_[node].starts_waiting;
    ++unsettled_starts_;
    start_bounds_ = maps::including(start_bounds_, {node % side_, node / side_});
  }
  return work;
}

void DetourSearch::explore_pen(Work& work) {
  const std::int32_t node = pen_[pen_explored_++];
  const Place here = place_of(node);
  const Cell cell{node % side_, node / side_};
  for (int y = std::max(cell.y - 1, 0); y <= std::min(cell.y + 1, side_ - 1); ++y) {
    for (int x = std::max(cell.x - 1, 0); x <= std::min(cell.x + 1, side_ - 1); ++x, ++work) {
      Node& next = nodes_[y * side_ + x];
      Place there{first_node_ + Vec2{x * kCell, y * kCell}, here.height};
      if (next.in_pen ? next.cost == kUnseen : !step_cost(here, there, work)) continue;
      if (next.cost != kUnseen) {
        pen_explored_ = pen_.size();
        return;
      }
      next.in_pen = true;
      next.height = there.height;
      pen_.push_back(y * side_ + x);
    }
  }
  shut_in_ = pen_explored_ == pen_.size();
}

Work DetourSearch::settle_next() {
  Work work = 16;
  if (pen_explored_ < pen_.size()) explore_pen(work);
  if (shut_in_ || open_.empty() || unsettled_starts_ == 0 ||
      priority_of(open_.top()) > dearest_estimate_) {
    phase_ = Phase::Trace;
    return work;
  }
  const std::int64_t estimate = priority_of(open_.top());
  const auto node = static_cast<std::int32_t>(index_of(open_.pop()));
  if (nodes_[node].settled) return work;
  nodes_[node].settled = true;
  unsettled_starts_ -= nodes_[node].starts_waiting;
  // Once most starts have a way, the search goes only a little further. Otherwise one unit that is
  // shut in would cost a search of the whole window. That unit can ask again by itself.
  const std::int32_t held_up = start_nodes_[held_up_start_];
  if (nodes_[node].starts_waiting != 0 && 4 * unsettled_starts_ < starts_.size() &&
      (held_up < 0 || nodes_[held_up].settled)) {
    dearest_estimate_ =
        std::min(dearest_estimate_, estimate + estimate / 4 + 16 * std::int64_t{kStraightCost});
  }

  const Place here = place_of(node);
  const Cell cell{node % side_, node / side_};
  for (int y = std::max(cell.y - 1, 0); y <= std::min(cell.y + 1, side_ - 1); ++y) {
    for (int x = std::max(cell.x - 1, 0); x <= std::min(cell.x + 1, side_ - 1); ++x, ++work) {
      const std::int32_t next = y * side_ + x;
      // Most neighbours cannot gain even on plain ground, and need no line check.
      const int least_step = x == cell.x || y == cell.y ? kStraightCost : kDiagonalCost;
      if (nodes_[next].settled || nodes_[node].cost + least_step >= nodes_[next].cost) continue;
      Place there{first_node_ + Vec2{x * kCell, y * kCell}, here.height};
      const std::optional<std::int64_t> step = step_cost(here, there, work);
      if (!step) continue;
      const auto cost = static_cast<std::int32_t>(nodes_[node].cost + (*step >> kCostShift));
      if (cost >= nodes_[next].cost) continue;
      nodes_[next].height = there.height;
      reach(next, cost, node);
      work += 8;
    }
  }
  return work;
}

Work DetourSearch::begin_trace() {
  std::int32_t node = start_nodes_[traced_count_];
  if (node < 0 || !nodes_[node].settled) {
    ++traced_count_;
    return 1;
  }
  Route& route = routes_[traced_count_];
  route.points.push_back({starts_[traced_count_]});
  route.cost = std::int64_t{nodes_[node].cost} << kCostShift;
  way_.clear();
  for (; node >= 0; node = nodes_[node].toward_goal) way_.push_back(place_of(node));
  way_.push_back(goal_);
  seen_ = 0;
  hidden_ = way_.size();
  return 1 + std::min<Work>(std::ssize(way_), kMaxStepWork / 2);
}

// Smooths the way of one start, with one line check a step. A binary search finds the furthest
// point of the way that the route's last corner can see.
Work DetourSearch::trace_next() {
  Work work = 1;
  if (traced_count_ == starts_.size()) {
    phase_ = Phase::Done;
    return work;
  }
  Route& route = routes_[traced_count_];
  if (route.points.empty()) return begin_trace();
  if (seen_ + 1 < hidden_) {
    const std::size_t middle = (seen_ + hidden_) / 2;
    (line_cost(route.points.back().place, way_[middle], work) ? seen_ : hidden_) = middle;
    return work;
  }
  route.points.push_back({way_[seen_]});
  hidden_ = way_.size();
  if (++seen_ == way_.size()) {
    route.final_count = static_cast<std::uint32_t>(route.points.size());
    ++traced_count_;
  }
  return work;
}

}  // namespace tickmarch::sim
