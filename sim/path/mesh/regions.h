// Which polygons can reach which. Polygons joined by edges share a label, from 1; links lead from
// one label to another.
#pragma once

#include <bitset>
#include <cstdint>
#include <vector>

#include "tickmarch/sim/path/mesh/nav_mesh.h"

namespace tickmarch::sim::mesh {

using RegionId = std::uint32_t;

// Numbers the connected parts of a block of tiles, a polygon at a step.
class ComponentFlood {
 public:
  // Parts are numbered from 1 as they are met, tile by tile, with the tile `last` left to the end.
  void begin(const NavMesh& mesh, CellRect block, Cell last);
  bool done() const { return seed_tile_ == tiles_.size() && open_.empty(); }
  Work step(const NavMesh& mesh);

  // By polygon; stale outside the block.
  std::vector<RegionId>& components() { return components_; }
  // By part: the tiles that it covers, and its first polygon. Index 0 is not used.
  std::vector<CellRect>& extents() { return extents_; }
  std::span<const PolygonId> seeds() const { return seeds_; }

 private:
  CellRect block_;
  std::vector<Cell> tiles_;
  std::size_t cleared_tiles_ = 0, seed_tile_ = 0, seed_index_ = 0;
  std::vector<PolygonId> open_, seeds_;
  std::vector<RegionId> components_;
  std::vector<CellRect> extents_;
};

// Where chains of links lead.
class LinkReachability {
 public:
  void begin(const NavMesh& mesh, std::span<const RegionId> labels);
  bool done() const { return reached_.size() == labels_.size(); }
  Work step();

  bool same_hops(const LinkReachability& other) const { return hops_ == other.hops_; }
  bool touches(RegionId label) const { return index_of(label) < labels_.size(); }
  bool leads(RegionId from, RegionId to) const;

 private:
  std::size_t index_of(RegionId label) const;

  std::vector<std::pair<RegionId, RegionId>> hops_;  // sorted
  std::vector<RegionId> labels_;                     // at the ends of the hops; sorted
  std::vector<std::bitset<std::size_t{2} * maps::kMaxLinks>> reached_;
  std::vector<RegionId> open_;
};

struct MeshRegions {
  std::vector<RegionId> labels;   // by polygon; 0 for new ground in the middle of a repair
  std::vector<CellRect> extents;  // by label: tiles that hold all its polygons
  LinkReachability links;

  bool reaches(RegionId from, RegionId to) const { return from == to || links.leads(from, to); }
};

}  // namespace tickmarch::sim::mesh
