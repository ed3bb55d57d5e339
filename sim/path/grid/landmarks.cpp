#include "tickmarch/sim/path/grid/landmarks.h"

#include <algorithm>

namespace tickmarch::sim::grid {
namespace {

// A portal that moves along its border shortens many routes slightly. A gain of up to this cost is
// not propagated.
constexpr int kNegligible = 15;
constexpr std::uint32_t kPortalsPerStep = 64;
constexpr std::uint32_t kNewConnectionStaleness = 8;
constexpr std::uint32_t kMinStalenessToRebuild = 32;

}  // namespace

// The distances of a place that is `by` farther from every landmark, rounded up.
Distances GridLandmarks::farther(const Distances& distances, Cost by) const {
  const Cost scaled = std::min<Cost>((by + (1U << shift_) - 1) >> shift_, kMaxLandmarkDistance);
  return distances.plus(static_cast<int>(scaled));
}

Distances GridLandmarks::at(Cell node) const {
  Distances least = Distances::unknown();
  graph_->for_portals_from(
      node, [&](PortalId portal, Cost cost) { least.lower_to(farther(distances_[portal], cost)); });
  return least;
}

void GridLandmarks::on_cluster_rebuilt(ClusterId cluster, bool connections_changed) {
  if (first_build_) return;
  distances_.grow_to(graph_->portal_limit());
  queued_.resize(graph_->portal_limit());
  const Cluster& rebuilt = graph_->cluster(cluster);
  for (PortalId portal = rebuilt.first_portal; portal < rebuilt.first_portal + rebuilt.portal_count;
       ++portal) {
    distances_.write(portal) = Distances::unknown();
    queue_for_repair(portal);
  }
  staleness_ += connections_changed ? kNewConnectionStaleness : 1;
  if (phase_ != Phase::Done) {
    begin_round();
  } else if (staleness_ >= std::max(kMinStalenessToRebuild, graph_->cluster_count() / 4)) {
    staleness_ = 0;
    round_ = -1;
    begin_round();
  }
}

Work GridLandmarks::step() {
  if (next_to_repair_ < to_repair_.size()) return repair();
  if (phase_ == Phase::Choose) return choose();
  if (phase_ == Phase::Seed) return seed();
  return phase_ == Phase::Measure ? measure() : write();
}

void GridLandmarks::queue_for_repair(PortalId portal) {
  if (queued_[portal]) return;
  queued_[portal] = true;
  to_repair_.push_back(portal);
}

void GridLandmarks::lower(PortalId portal, const Distances& limit) {
  if (distances_[portal].excess_over(limit) <= kNegligible >> shift_) return;
  distances_.write(portal).lower_to(limit);
  queue_for_repair(portal);
}

// Relaxes the edges of one portal. Links count as two-way here and in measure(), which can only
// lower a bound.
Work GridLandmarks::repair() {
  const PortalId id = to_repair_[next_to_repair_++];
  Work work = 3;
  if (graph_->in_use(id)) {
    const ClusterPortal& portal = graph_->portal(id);
    if (portal.partner != kNoPortal) {
      lower(id, farther(distances_[portal.partner], portal.crossing_cost));
      lower(portal.partner, farther(distances_[id], portal.crossing_cost));
    }
    graph_->for_sibling_portals(id, [&](PortalId other, Cost cost) {
      lower(other, farther(distances_[id], cost));
      ++work;
    });
  }
  queued_[id] = false;
  if (2 * next_to_repair_ >= to_repair_.size()) {
    to_repair_.erase(to_repair_.begin(),
                     to_repair_.begin() + static_cast<std::ptrdiff_t>(next_to_repair_));
    next_to_repair_ = 0;
  }
  return work;
}

// Nothing of the last round may stay, since a rebuild at work is saved byte for byte.
void GridLandmarks::begin_round() {
  phase_ = Phase::Choose;
  cursor_ = 0;
  candidates_.clear();
  costs_.clear();
  open_.clear();
}

// Farthest-point selection: each region's next landmark is the portal that is farthest from the
// landmarks chosen so far.
Work GridLandmarks::choose() {
  if (cursor_ == 0) {
    distances_.grow_to(graph_->portal_limit());
    candidates_.assign(regions_->count() + 1, {});
    costs_.reserve(graph_->portal_limit());
  }
  // ORing these in makes the landmarks that are not yet chosen count as infinitely far.
  Distances ignored{};
  for (int i = std::max(round_, 1); i < Distances::kCount; ++i)
    ignored.set(i, kMaxLandmarkDistance);
  for (const PortalId end = std::min(cursor_ + kPortalsPerStep, graph_->portal_limit());
       cursor_ < end; ++cursor_) {
    costs_.push_back(kNoCost);
    if (!graph_->in_use(cursor_)) continue;
    const Distances& distances = distances_[cursor_];
    Int16x8 nearest = splat(kMaxLandmarkDistance);
    for (int i = 0; i < kLandmarkGroups; ++i) {
      nearest = simd_min(nearest, distances.groups[i] | ignored.groups[i]);
    }
    const int remoteness = -horizontal_max(-nearest);
    const ClusterPortal& portal = graph_->portal(cursor_);
    Candidate& best =
        candidates_[regions_->of_component(graph_->cluster_of(portal.node()), portal.component)];
    if (remoteness > best.remoteness) best = {remoteness, cursor_};
  }
  if (cursor_ == graph_->portal_limit()) {
    phase_ = Phase::Seed;
    cursor_ = 0;
  }
  return kPortalsPerStep;
}

Work GridLandmarks::seed() {
  if (const PortalId portal = candidates_[cursor_].portal; portal != kNoPortal) {
    costs_[portal] = 0;
    open_.push(heap_key(0, portal));
  }
  if (++cursor_ == candidates_.size()) {
    phase_ = Phase::Measure;
    cursor_ = 0;
  }
  return 1;
}

Work GridLandmarks::measure() {
  if (open_.empty()) {
    phase_ = Phase::Write;
    if (first_build_ && round_ < 0) {
      Cost farthest = 0;
      for (const Cost cost : costs_) farthest = std::max(farthest, cost == kNoCost ? 0 : cost);
      // No two portals are more than twice `farthest` apart.
      while (farthest >> shift_ > kMaxLandmarkDistance / 2) ++shift_;
    }
    return 1;
  }
  const std::uint64_t key = open_.pop();
  const PortalId id = index_of(key);
  const Cost here = priority_of(key);
  Work work = 4;
  if (here != costs_[id]) return work;
  const auto relax = [&](PortalId next, Cost cost) {
    if (here + cost >= costs_[next]) return;
    costs_[next] = here + cost;
    open_.push(heap_key(here + cost, next));
    work += 2;
  };
  const ClusterPortal& portal = graph_->portal(id);
  if (portal.partner != kNoPortal) relax(portal.partner, portal.crossing_cost);
  graph_->for_sibling_portals(id, relax);
  return work + graph_->cluster_at(portal.node()).portal_count / 2;
}

Work GridLandmarks::write() {
  const int landmark = std::max(round_, 0);
  for (const PortalId end = std::min(cursor_ + kPortalsPerStep, graph_->portal_limit());
       cursor_ < end; ++cursor_) {
    const Cost scaled = std::min<Cost>(costs_[cursor_] >> shift_, kMaxLandmarkDistance);
    distances_.write(cursor_).set(landmark, static_cast<int>(scaled));
  }
  half_written_ = cursor_ < graph_->portal_limit();
  if (!half_written_) {
    begin_round();
    if (++round_ == Distances::kCount) {
      phase_ = Phase::Done;
      first_build_ = false;
    }
  }
  return kPortalsPerStep / 2;
}

void GridLandmarks::share() {
  distances_.share();
  costs_ = std::vector<Cost>();
  candidates_ = std::vector<Candidate>();
}

std::size_t GridLandmarks::memory_bytes() const {
  return distances_.size() * sizeof(Distances) + costs_.capacity() * sizeof(Cost) +
         candidates_.capacity() * sizeof(Candidate) + to_repair_.capacity() * sizeof(PortalId);
}

}  // namespace tickmarch::sim::grid
