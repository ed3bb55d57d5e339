#include "tickmarch/sim/path/grid/hierarchy.h"

#include <algorithm>

#include "tickmarch/maps/bounds.h"

namespace tickmarch::sim::grid {

Hierarchy::Hierarchy(const GridCollider& collider, std::span<const maps::Link> links,
                     const Preparation& preparation)
    : obstacles_(collider.obstacles()),
      node_grid_(collider, preparation),
      widest_(obstacles_, node_grid_.footprint().widest_radius()),
      graph_(node_grid_, links),
      regions_(graph_),
      landmarks_(graph_, regions_),
      queued_(graph_.cluster_count()) {
  constexpr ClusterId kClustersAtOnce = 256;
  std::vector<ClusterBuilder> builders(std::min(kClustersAtOnce, graph_.cluster_count()));
  for (ClusterId first = 0; first < graph_.cluster_count(); first += kClustersAtOnce) {
    const ClusterId count = std::min(kClustersAtOnce, graph_.cluster_count() - first);
    preparation.run(count, [&](ClusterId i) {
      ClusterBuilder& builder = builders[i];
      builder.begin(node_grid_, graph_.origin(first + i), graph_.link_ends(first + i));
      while (!builder.done()) builder.measure();
      while (!builder.traced()) builder.trace_paths(node_grid_, widest_);
    });
    for (ClusterId i = 0; i < count; ++i) install(first + i, builders[i]);
  }
}

Hierarchy::Hierarchy(const Hierarchy& other, const ObstacleMap& obstacles)
    : obstacles_(obstacles),
      node_grid_(other.node_grid_),
      widest_(obstacles, other.widest_.radius()),
      graph_(other.graph_),
      regions_(other.regions_, graph_),
      landmarks_(other.landmarks_, graph_, regions_),
      dirty_(other.dirty_),
      queued_(other.queued_),
      rebuilt_(other.rebuilt_),
      building_(other.building_),
      builder_(other.builder_) {}

void Hierarchy::finish(const Preparation& preparation) {
  for (; !settled(); repair_step()) preparation.throw_if_cancelled();
  node_grid_.share();
  graph_.share();
  regions_.share();
  landmarks_.share();
}

void Hierarchy::invalidate(CellRect cells) {
  // Labels can be inherited only from a graph that was not in the middle of a repair.
  if (building_ || rebuilt_ > 0 || !regions_.done()) regions_.restart();
  // One node more, since a cluster's portals depend on the nodes just across its border.
  const CellRect nodes = maps::grown(cells, node_grid_.footprint().width / 2 + 1);
  const int right = std::min(nodes.high.x >> kClusterShift, graph_.clusters_across() - 1);
  const int bottom = std::min(nodes.high.y >> kClusterShift, graph_.clusters_down() - 1);
  for (int y = std::max(nodes.low.y, 0) >> kClusterShift; y <= bottom; ++y) {
    for (int x = std::max(nodes.low.x, 0) >> kClusterShift; x <= right; ++x) {
      const ClusterId id = y * graph_.clusters_across() + x;
      if (!queued_[id]) dirty_.push_back(id);
      queued_[id] = true;
    }
  }
}

Work Hierarchy::repair_step() {
  if (!dirty_.empty()) return rebuild_step();
  return regions_.done() ? landmarks_.step() : regions_.step();
}

Work Hierarchy::rebuild_step() {
  const ClusterId id = dirty_[rebuilt_];
  if (!building_) {
    building_ = true;
    queued_[id] = false;
    const Cell origin = graph_.origin(id);
    const Work work = node_grid_.refresh(obstacles_, origin);
    return work + builder_.begin(node_grid_, origin, graph_.link_ends(id));
  }
  if (!builder_.done()) return builder_.measure();
  if (!builder_.traced()) return builder_.trace_paths(node_grid_, widest_);

  constexpr Work kReplaceWork = 100;
  install(id, builder_);
  building_ = false;
  if (++rebuilt_ == dirty_.size()) {
    dirty_.clear();
    rebuilt_ = 0;
  }
  return kReplaceWork + 2 * graph_.cluster(id).portal_count;
}

void Hierarchy::install(ClusterId id, ClusterBuilder& builder) {
  graph_.replace(id, builder);
  const bool same_connections = regions_.inherit_labels(id, builder.cluster());
  if (!same_connections) regions_.restart();
  landmarks_.on_cluster_rebuilt(id, !same_connections);
}

// The cluster that is being rebuilt has its new nodes already, so its old tables are saved whole.
void Hierarchy::save(Writer& writer) const {
  visit(*this, writer);
  if (!building_) return;
  const Cluster& old = graph_.cluster(dirty_[rebuilt_]);
  writer(old.node_costs, old.components);
}

void Hierarchy::load(Reader& reader) {
  visit(*this, reader);
  if (!reader.require(!building_ || rebuilt_ < dirty_.size())) return;
  Cluster old;
  if (building_) reader(old.node_costs, old.components);
  graph_.restore_tables(node_grid_, building_ ? dirty_[rebuilt_] : graph_.cluster_count(), old);
}

std::size_t Hierarchy::memory_bytes() const {
  return sizeof *this + node_grid_.memory_bytes() + graph_.memory_bytes() +
         regions_.memory_bytes() + landmarks_.memory_bytes();
}

}  // namespace tickmarch::sim::grid
