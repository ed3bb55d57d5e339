#include "tickmarch/sim/path/grid/portal_search.h"

#include <algorithm>

#include "tickmarch/maps/bounds.h"

namespace tickmarch::sim::grid {
namespace {

// The heuristic is inflated by one part in this. Of the many routes that are nearly as good as the
// best, the search then follows one instead of trying them all.
constexpr Cost kInflationDivisor = 16;
constexpr Work kExpandWork = 8, kPushWork = 2;

}  // namespace

void PortalSearch::begin(const Hierarchy& hierarchy, Cell goal) {
  hierarchy_ = &hierarchy;
  goal_ = goal;
  if (generation_ == UINT32_MAX) {
    generation_ = 0;
    clusters_.clear();
  }
  ++generation_;
  states_.clear();
  const PortalGraph& graph = hierarchy.graph();

  if (clusters_.size() < graph.cluster_count()) clusters_.resize(graph.cluster_count());
  open_.clear();
  sources_.clear();
  unreached_ = 0;
  worst_source_cost_ = 0;
  use_landmarks_ = hierarchy.landmarks().valid();
}

inline PortalSearch::ClusterState& PortalSearch::enter(ClusterId cluster) {
  ClusterState& state = clusters_[cluster];
  if (state.generation == generation_) return state;
  const Cluster& entered = hierarchy_->graph().cluster(cluster);
  state = {generation_, kNone, static_cast<std::uint32_t>(states_.size()) - entered.first_portal};
  states_.resize(states_.size() + entered.portal_count);
  return state;
}

bool PortalSearch::expanded(PortalId portal) const {
  const PortalGraph& graph = hierarchy_->graph();
  return graph.in_use(portal) &&
         clusters_[graph.cluster_of(graph.portal(portal).node())].generation == generation_ &&
         states_[state_index(portal)].status == Status::Closed;
}

std::uint32_t PortalSearch::add_source(Cell node, Work& work) {
  const PortalGraph& graph = hierarchy_->graph();
  ClusterState& cluster = enter(graph.cluster_of(node));
  int looks = 0;
  for (auto i = cluster.first_source; i != kNone; i = sources_[i].next_in_cluster, ++looks) {
    if (sources_[i].node != node) continue;
    work += looks / 4;
    return i;
  }
  work += looks / 4 + 10 + 2 * graph.cluster_at(node).portal_count;

  const Distances distances = hierarchy_->landmarks().at(node);
  if (sources_.empty()) {
    source_range_ = {distances, distances};
    bounds_ = {node, node};
  }
  source_range_.include(distances);
  bounds_ = maps::including(bounds_, node);
  sources_.push_back({.node = node, .next_in_cluster = cluster.first_source});
  cluster.first_source = static_cast<std::uint32_t>(sources_.size() - 1);
  ++unreached_;

  // Within the goal's cluster, a route by way of any portal gives an upper bound on the cost.
  if (graph.cluster_of(node) == graph.cluster_of(goal_)) {
    graph.for_portals_from(node, [&](PortalId portal, Cost cost) {
      const Cost onward = graph.cost_to(goal_, portal);
      if (onward != kNoLocalCost) offer(sources_.back(), cost + onward, kNoPortal);
    });
  }
  return cluster.first_source;
}

Work PortalSearch::seed_from_goal() {
  const PortalGraph& graph = hierarchy_->graph();
  work_ = 10 + static_cast<Work>(graph.links().size());
  to_first_link_ = kNoCost;
  for (const PortalGraph::Link& link : graph.links()) {
    const Cost walk = octile(link.nodes[0], bounds_) * hierarchy_->obstacles().least_factor();
    to_first_link_ = std::min(to_first_link_, walk + link.exact.cost);
  }
  const std::uint32_t offset = enter(graph.cluster_of(goal_)).state_offset;
  graph.for_portals_from(goal_, [&](PortalId portal, Cost cost) {
    relax(portal, states_[portal + offset], cost, kNoPortal);
  });
  return work_;
}

inline Cost PortalSearch::estimate(PortalId portal) const {
  const Cost walk = octile(hierarchy_->graph().portal(portal).node(), bounds_) *
                    hierarchy_->obstacles().least_factor();
  Cost least = std::min(walk, to_first_link_);
  if (use_landmarks_)
    least = std::max(least, hierarchy_->landmarks().lower_bound(portal, source_range_));
  return least + least / kInflationDivisor;
}

inline void PortalSearch::relax(PortalId portal, State& state, Cost cost, PortalId parent) {
  if (state.status == Status::Unseen) {
    state.status = Status::Open;
    state.estimate_or_user_data = estimate(portal);
  } else if (state.status == Status::Closed || state.cost <= cost) {
    return;
  }
  state.cost = cost;
  state.parent = parent;
  open_.push(heap_key(cost + state.estimate_or_user_data, portal));
  work_ += kPushWork;
}

void PortalSearch::offer(Source& source, Cost cost, PortalId via) {
  if (cost >= source.cost) return;
  if (source.cost == kNoCost) --unreached_;
  source.cost = cost;
  source.via = via;
  worst_source_cost_ = sources_.size() == 1 ? cost : std::max(worst_source_cost_, cost);
}

// Expands a portal by crossing to its partner and relaxing every portal of the cluster beyond. The
// search runs backward, so it crosses a link only from its exit.
Work PortalSearch::step() {
  const PortalId id = index_of(open_.pop());
  State& state = states_[state_index(id)];
  if (state.status != Status::Open) return kPushWork;
  state.status = Status::Closed;
  state.estimate_or_user_data = kNone;
  const PortalGraph& graph = hierarchy_->graph();
  const ClusterPortal& portal = graph.portal(id);
  if (portal.partner == kNoPortal || portal.kind == PortalKind::LinkEntrance) return kPushWork;

  work_ = kExpandWork;
  const Cost entered = state.cost + portal.crossing_cost;
  const ClusterPortal& entry = graph.portal(portal.partner);
  const ClusterId beyond = graph.cluster_of(entry.node());
  const std::uint32_t offset = enter(beyond).state_offset;
  states_[portal.partner + offset].status = Status::Closed;  // crossing straight back gains nothing
  graph.for_sibling_portals(portal.partner, [&](PortalId next, Cost cost) {
    relax(next, states_[next + offset], entered + cost, id);
  });

  const Cluster& cluster = graph.cluster(beyond);
  const auto index = static_cast<int>(portal.partner - cluster.first_portal);
  for (auto i = clusters_[beyond].first_source; i != kNone; i = sources_[i].next_in_cluster) {
    const Cost cost = cluster.cost_to(sources_[i].node, index, entry);
    if (cost != kNoLocalCost) offer(sources_[i], entered + cost, id);
    ++work_;
  }
  return work_ + cluster.portal_count / 2;
}

}  // namespace tickmarch::sim::grid
