#include "tickmarch/sim/path/grid/regions.h"

#include <algorithm>

namespace tickmarch::sim::grid {
namespace {

constexpr int kMaxComponents = kClusterNodes / 2;

// Whether every run of set bits in `runs` overlaps a set bit of `other`.
bool every_run_meets(unsigned runs, unsigned other) {
  while (runs != 0) {
    // Adding the lowest set bit carries through the lowest run, which the AND then clears.
    const unsigned rest = runs & (runs + (runs & -runs));
    if (((runs ^ rest) & other) == 0) return false;
    runs = rest;
  }
  return true;
}

}  // namespace

// Connections are unchanged if old and new components match one to one, and so do the openings in
// each side.
bool GridRegions::inherit_labels(ClusterId id, const Cluster& old) {
  const Cluster& now = graph_->cluster(id);
  bool same = now.component_count == old.component_count && graph_->link_ends(id).empty();
  for (int side = 0; side < 4; ++side) {
    same = same && every_run_meets(old.crossable[side], now.crossable[side]) &&
           every_run_meets(now.crossable[side], old.crossable[side]);
  }
  std::array<int, kMaxComponents + 1> was{}, becomes{};
  std::array<RegionId, kMaxComponents + 1> inherited{};
  for (int local = 0; local < kClusterNodes; ++local) {
    const int before = old.component_at(local), after = now.component_at(local);
    if (before == 0 || after == 0 || was[after] == before) continue;
    same = same && was[after] == 0 && becomes[before] == 0;
    was[after] = before;
    becomes[before] = after;
    inherited[after] = of_component(id, before);
  }
  Labels& labels = labels_.write(id);
  labels.others.resize(std::max(now.component_count - 1, 0));
  for (int component = 1; component <= now.component_count; ++component) {
    same = same && was[component] != 0;
    labels.of(component)[live_] = inherited[component];
  }
  return same;
}

void GridRegions::restart() {
  phase_ = Phase::Erase;
  cursor_ = 0;
  frontier_.clear();
  hops_.clear();
  tables_[1 - live_].count = 0;
}

Work GridRegions::step() {
  if (!frontier_.empty()) return flood();
  Table& table = tables_[1 - live_];
  const auto next_phase = [&](Phase phase) {
    phase_ = phase;
    cursor_ = 0;
  };
  if (phase_ == Phase::Erase) {
    labels_.write(cursor_).first[1 - live_] = 0;
    for (auto& labels : labels_.write(cursor_).others) labels[1 - live_] = 0;
    if (++cursor_ == graph_->cluster_count()) next_phase(Phase::FloodLinks);
  } else if (phase_ == Phase::FloodLinks && cursor_ < 2 * graph_->links().size()) {
    const std::array<PortalId, 2> ends = graph_->links()[cursor_ / 2].portals;
    const std::uint32_t end = cursor_++ % 2;
    if (ends[0] == kNoPortal || ends[1] == kNoPortal) return 1;
    seed(component_of(ends[end]));
    if (end == 1)
      hops_.emplace_back(new_label(component_of(ends[0])), new_label(component_of(ends[1])));
  } else if (phase_ == Phase::FloodLinks) {
    std::ranges::sort(hops_);
    table.linked = table.count;
    table.reach = BitRows(static_cast<int>(table.linked), static_cast<int>(table.linked));
    next_phase(Phase::FloodRest);
    return 1 + 8 * static_cast<Work>(hops_.size());
  } else if (phase_ == Phase::FloodRest && cursor_ < graph_->cluster_count()) {
    const int components = graph_->cluster(cursor_).component_count;
    for (int component = 1; component <= components && frontier_.empty(); ++component)
      seed({cursor_, component});
    if (frontier_.empty()) ++cursor_;
  } else if (phase_ == Phase::FloodRest) {
    next_phase(Phase::Connect);
  } else if (cursor_ < table.linked) {
    return connect(++cursor_);
  } else {
    live_ = 1 - live_;
    next_phase(Phase::Done);
  }
  return 1;
}

GridRegions::Component GridRegions::component_of(PortalId portal) const {
  return {graph_->cluster_of(graph_->portal(portal).node()), graph_->portal(portal).component};
}

void GridRegions::seed(Component component) {
  if (new_label(component) != 0) return;
  new_label(component) = ++tables_[1 - live_].count;
  frontier_.push_back(component);
}

Work GridRegions::flood() {
  const Component component = frontier_.back();
  frontier_.pop_back();
  const Cluster& cluster = graph_->cluster(component.cluster);
  for (int i = 0; i < cluster.border_count(); ++i) {
    const ClusterPortal& portal = graph_->portal(cluster.first_portal + i);
    if (portal.component != component.number) continue;
    const Component beyond = component_of(portal.partner);
    if (new_label(beyond) != 0) continue;
    new_label(beyond) = new_label(component);
    frontier_.push_back(beyond);
  }
  return 2 + cluster.border_count();
}

// Fills in one row of the reachability table, by breadth-first search over the links.
Work GridRegions::connect(RegionId from) {
  BitRows& reach = tables_[1 - live_].reach;
  const int row = static_cast<int>(from - 1);
  Work work = 0;
  reached_.assign(1, from);
  reach.set(row, row, true);
  for (std::size_t i = 0; i < reached_.size(); ++i, work += 4) {
    const RegionId here = reached_[i];
    for (auto hop = std::ranges::lower_bound(hops_, std::pair(here, RegionId{0}));
         hop != hops_.end() && hop->first == here; ++hop, ++work) {
      const int column = static_cast<int>(hop->second - 1);
      if (reach.at(column, row)) continue;
      reach.set(column, row, true);
      reached_.push_back(hop->second);
    }
  }
  return work;
}

void GridRegions::Table::assign(const std::vector<bool>& bits) {
  const int side = static_cast<int>(linked);
  reach = BitRows(side, side);
  for (int i = 0; i < side * side; ++i) reach.set(i % side, i / side, bits[i]);
}

void GridRegions::share() {
  labels_.share();
  for (Table& table : tables_) table.reach.share();
}

std::size_t GridRegions::memory_bytes() const {
  std::size_t bytes = tables_[0].reach.memory_bytes() + tables_[1].reach.memory_bytes();
  for (ClusterId id = 0; id < labels_.size(); ++id) {
    bytes += sizeof(Labels) + labels_[id].others.capacity() * 2 * sizeof(RegionId);
  }
  return bytes;
}

}  // namespace tickmarch::sim::grid
