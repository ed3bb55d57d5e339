// Connected-component labelling of the grid, which tells without a search whether one node can
// reach another. It flood-fills the clusters' components across their portals, and then takes the
// transitive closure of the one-way links between regions.
//
// The labels are double-buffered: the old ones keep answering while new ones are made in steps.
#pragma once

#include <array>
#include <cstdint>
#include <utility>
#include <vector>

#include "tickmarch/sim/base/archive.h"
#include "tickmarch/sim/path/grid/bit_rows.h"
#include "tickmarch/sim/path/grid/portal_graph.h"

namespace tickmarch::sim::grid {

// Nodes that can walk to each other share a region. Regions count from 1, and 0 means none.
using RegionId = std::uint32_t;

class GridRegions {
 public:
  explicit GridRegions(const PortalGraph& graph) : graph_(&graph), labels_(graph.cluster_count()) {}
  // A copy for a copy of the graph.
  GridRegions(GridRegions other, const PortalGraph& graph) : GridRegions(std::move(other)) {
    graph_ = &graph;
  }

  RegionId count() const { return tables_[live_].count; }
  RegionId of_component(ClusterId cluster, int component) const {
    return component == 0 ? 0 : labels_[cluster].of(component)[live_];
  }
  // 0 for a closed node.
  RegionId of_node(Cell node) const {
    const ClusterId cluster = graph_->cluster_of(node);
    return of_component(cluster, graph_->cluster(cluster).component_at(local_index(node)));
  }
  // Whether a unit can get from one to the other, on foot or through links.
  bool reaches(RegionId from, RegionId to) const {
    const Table& table = tables_[live_];
    if (from == 0 || to == 0) return false;
    return from == to || (from <= table.linked && to <= table.linked &&
                          table.reach.at(static_cast<int>(to - 1), static_cast<int>(from - 1)));
  }

  // Gives the components of a cluster that was just rebuilt their old labels. Returns false if the
  // edit may have joined or split regions; the caller must then restart().
  bool inherit_labels(ClusterId id, const Cluster& old);

  // Begins to label the whole map again. Call step() until done().
  void restart();
  bool done() const { return phase_ == Phase::Done; }
  Work step();
  void share();

  std::size_t memory_bytes() const;

  static void fields(auto& self, auto& archive) {
    archive(self.labels_, self.tables_, self.live_, self.phase_, self.cursor_, self.frontier_,
            self.hops_);
  }

 private:
  enum class Phase : std::uint8_t { Erase, FloodLinks, FloodRest, Connect, Done };
  struct Table {
    RegionId count = 0;
    RegionId linked = 0;  // regions 1 to this have a link
    BitRows reach;        // bit (to - 1, from - 1), for those regions

    // The bits are listed one by one, since the bitmap is made anew whenever the map is labelled.
    static void fields(auto& self, auto& archive) {
      const int side = static_cast<int>(self.linked);
      std::vector<bool> bits(static_cast<std::size_t>(side) * side);
      for (int i = 0; i < side * side; ++i) bits[i] = self.reach.at(i % side, i / side);
      archive(self.count, self.linked, bits);
      if constexpr (Loads<decltype(archive)>) {
        if (archive.require(bits.size() == std::uint64_t{self.linked} * self.linked))
          self.assign(bits);
      }
    }
    void assign(const std::vector<bool>& bits);
  };
  // Of one cluster's components, by table. Most clusters have only one, which needs no pointer.
  struct Labels {
    std::array<RegionId, 2> first{};
    std::vector<std::array<RegionId, 2>> others;

    std::array<RegionId, 2>& of(int component) {
      return component == 1 ? first : others[component - 2];
    }
    const std::array<RegionId, 2>& of(int component) const {
      return component == 1 ? first : others[component - 2];
    }
    static void fields(auto& self, auto& archive) { archive(self.first, self.others); }
  };
  struct Component {
    ClusterId cluster;
    int number;
  };

  RegionId& new_label(Component component) {
    return labels_.write(component.cluster).of(component.number)[1 - live_];
  }
  Component component_of(PortalId portal) const;
  void seed(Component component);
  Work flood();
  Work connect(RegionId from);

  const PortalGraph* graph_;
  maps::PagedArray<Labels, 5> labels_;  // by cluster
  std::array<Table, 2> tables_;
  int live_ = 0;  // the table that answers; the other is being built

  Phase phase_ = Phase::Done;
  std::uint32_t cursor_ = 0;
  std::vector<Component> frontier_;
  std::vector<std::pair<RegionId, RegionId>> hops_;  // links, as sorted (from, to)
  std::vector<RegionId> reached_;
};

}  // namespace tickmarch::sim::grid
