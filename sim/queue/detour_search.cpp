#include "tickmarch/sim/queue/detour_search.h"

#include <algorithm>
#include <functional>

namespace tickmarch::sim {
namespace {

constexpr int kCostShift = kCellShift - 4;

}  // namespace

DetourSearch::DetourSearch(const Navigator& navigator, const Blockers& blockers, Coord radius)
    : navigator_(navigator), blockers_(blockers), side_(blockers.side_cells()) {
  // A body an even number of cells wide fits its narrowest gap on a cell's edge, not its centre.
  const Coord inset = (2 * radius + kCell - 1) / kCell % 2 == 0 ? 0 : kCell / 2;
  first_node_ = {blockers.corner().x * kCell + inset, blockers.corner().y * kCell + inset};
}

void DetourSearch::begin(ProfileId profile, std::span<const Place> starts, Place goal) {
  phase_ = Phase::Attach;
  profile_ = profile;
  goal_ = goal;
  starts_.assign(starts.begin(), starts.end());
  start_nodes_.clear();
  start_bounds_ = {{side_, side_}, {0, 0}};
  unsettled_starts_ = traced_count_ = 0;
  nodes_.clear();
  open_.clear();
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

// The nearest node that the place can walk to, or -1.
std::int32_t DetourSearch::attach(Place place, Work& work) {
  const Cell near = cell_of(place.at - first_node_);
  std::int32_t best = -1;
  std::int64_t least = INT64_MAX;
  for (int y = std::max(near.y - 1, 0); y <= std::min(near.y + 2, side_ - 1); ++y) {
    for (int x = std::max(near.x - 1, 0); x <= std::min(near.x + 2, side_ - 1); ++x) {
      const Place there{place_of(y * side_ + x).at, place.height};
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
  const int estimate = cost + 16 * std::max(across, down) + 6 * std::min(across, down);
  open_.push_back(static_cast<std::uint64_t>(estimate) << 32 | static_cast<std::uint32_t>(node));
  std::ranges::push_heap(open_, std::greater());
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
    phase_ = Phase::Flood;
    return work;
  }
  const std::int32_t node = attach(starts_[start_nodes_.size()], work);
  start_nodes_.push_back(node);
  if (node >= 0) {
    ++nodes_[node].starts_waiting;
    ++unsettled_starts_;
    CellRect& box = start_bounds_;
    box = {{std::min(box.low.x, node % side_), std::min(box.low.y, node / side_)},
           {std::max(box.high.x, node % side_), std::max(box.high.y, node / side_)}};
  }
  return work;
}

Work DetourSearch::settle_next() {
  Work work = 4;
  if (open_.empty() || unsettled_starts_ == 0) {
    phase_ = Phase::Trace;
    return work;
  }
  std::ranges::pop_heap(open_, std::greater());
  const auto node = static_cast<std::int32_t>(open_.back());
  open_.pop_back();
  if (nodes_[node].settled) return work;
  nodes_[node].settled = true;
  unsettled_starts_ -= nodes_[node].starts_waiting;

  const Place here = place_of(node);
  for (int y = std::max(node / side_ - 1, 0); y <= std::min(node / side_ + 1, side_ - 1); ++y) {
    for (int x = std::max(node % side_ - 1, 0); x <= std::min(node % side_ + 1, side_ - 1); ++x) {
      const std::int32_t next = y * side_ + x;
      if (nodes_[next].settled) continue;
      Place there{place_of(next).at, here.height};
      if (navigator_.has_floors()) there.height = navigator_.slide(profile_, here, there.at).height;
      const std::optional<std::int64_t> step = line_cost(here, there, work);
      if (!step) continue;
      const auto cost = static_cast<std::int32_t>(nodes_[node].cost + (*step >> kCostShift));
      if (cost >= nodes_[next].cost) continue;
      nodes_[next].height = there.height;
      reach(next, cost, node);
    }
  }
  return work;
}

// One line check a step: a corner goes wherever the last one loses sight of the path.
Work DetourSearch::trace_next() {
  Work work = 1;
  if (traced_count_ == starts_.size()) {
    phase_ = Phase::Done;
    return work;
  }
  Route& route = routes_[traced_count_];
  if (route.points.empty()) {
    trace_node_ = start_nodes_[traced_count_];
    if (trace_node_ < 0 || !nodes_[trace_node_].settled) {
      ++traced_count_;
      return work;
    }
    route.points.push_back({starts_[traced_count_]});
    route.cost = std::int64_t{nodes_[trace_node_].cost} << kCostShift;
  }
  const std::int32_t next = nodes_[trace_node_].toward_goal;
  if (!line_cost(route.points.back().place, next < 0 ? goal_ : place_of(next), work)) {
    route.points.push_back({place_of(trace_node_)});
  }
  trace_node_ = next;
  if (next < 0) {
    route.points.push_back({goal_});
    route.final_count = static_cast<std::uint32_t>(route.points.size());
    ++traced_count_;
  }
  return work;
}

}  // namespace tickmarch::sim
