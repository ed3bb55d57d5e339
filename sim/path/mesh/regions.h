// Connected-component labelling of the navmesh, which tells without a search whether one polygon
// can reach another. Polygons that are joined by edges share a region, and regions count from 1.
// One-way links lead from region to region.
#pragma once

#include <bitset>
#include <cstdint>
#include <span>
#include <vector>

#include "tickmarch/sim/path/mesh/nav_mesh.h"

namespace tickmarch::sim::mesh {

using RegionId = std::uint32_t;
using RegionLabels = maps::PagedArray<RegionId, 9>;  // by polygon

// A resumable flood fill that numbers the connected components of a block of tiles.
class ComponentFlood {
 public:
  // Components are numbered from 1 as they are met, tile by tile, with the tile `last` at the end.
  void begin(const NavMesh& mesh, CellRect block, Cell last);
  bool done() const { return seed_tile_ == tiles_.size() && open_.empty(); }
  Work step(const NavMesh& mesh);

  // Each polygon's component. Entries for polygons outside the block are stale.
  RegionLabels& components() { return components_; }
  // Each component's bounding tiles, and its first polygon. Index 0 is not used.
  std::vector<CellRect>& extents() { return extents_; }
  std::span<const PolygonId> seeds() const { return seeds_; }

  static void fields(auto& self, auto& archive) {
    archive(self.block_, self.tiles_, self.cleared_tiles_, self.seed_tile_, self.seed_index_,
            self.open_, self.seeds_, self.components_, self.extents_);
  }

 private:
  CellRect block_;
  std::vector<Cell> tiles_;
  std::size_t cleared_tiles_ = 0, seed_tile_ = 0, seed_index_ = 0;
  std::vector<PolygonId> open_, seeds_;
  RegionLabels components_;
  std::vector<CellRect> extents_;
};

// The transitive closure of the links between regions, computed one region at a step.
class LinkReachability {
 public:
  void begin(const NavMesh& mesh, const RegionLabels& labels);
  bool done() const { return reached_.size() == labels_.size(); }
  Work step();

  bool same_hops(const LinkReachability& other) const { return hops_ == other.hops_; }
  // Whether a link joins the region to another.
  bool touches(RegionId label) const { return index_of(label) < labels_.size(); }
  bool leads(RegionId from, RegionId to) const;

  static void fields(auto& self, auto& archive) {
    archive(self.hops_, self.labels_, self.reached_);
  }

 private:
  std::size_t index_of(RegionId label) const;

  std::vector<std::pair<RegionId, RegionId>> hops_;  // sorted
  std::vector<RegionId> labels_;                     // at the ends of the hops; sorted
  std::vector<std::bitset<std::size_t{2} * maps::kMaxLinks>> reached_;
  std::vector<RegionId> open_;
};

struct MeshRegions {
  RegionLabels labels;            // may be 0 during a repair
  std::vector<CellRect> extents;  // by region: the tiles that bound it
  LinkReachability links;

  bool reaches(RegionId from, RegionId to) const { return from == to || links.leads(from, to); }
  static void fields(auto& self, auto& archive) { archive(self.labels, self.extents, self.links); }
};

}  // namespace tickmarch::sim::mesh
