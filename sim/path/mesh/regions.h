// Which polygons can reach which. Polygons joined by edges share a label, from 1; links lead from
// one label to another.
#pragma once

#include <bitset>
#include <cstdint>
#include <vector>

#include "tickmarch/sim/path/mesh/nav_mesh.h"

namespace tickmarch::sim::mesh {

using Label = std::uint32_t;

// Numbers the connected parts of a block of tiles, a polygon at a step.
class Flood {
 public:
  // Parts are numbered from 1 as they are met, tile by tile, with the tile `last` left to the end.
  void begin(const Mesh& mesh, CellRect block, Cell last);
  bool done() const { return seed_tile_ == tiles_.size() && open_.empty(); }
  Work step(const Mesh& mesh);

  // By polygon; stale outside the block.
  std::vector<Label>& parts() { return parts_; }
  // By part: the tiles that it covers, and its first polygon. Index 0 is not used.
  std::vector<CellRect>& extents() { return extents_; }
  std::span<const PolygonId> seeds() const { return seeds_; }

 private:
  CellRect block_;
  std::vector<Cell> tiles_;
  std::size_t cleared_tiles_ = 0, seed_tile_ = 0, seed_index_ = 0;
  std::vector<PolygonId> open_, seeds_;
  std::vector<Label> parts_;
  std::vector<CellRect> extents_;
};

// Where chains of links lead.
class LinkReach {
 public:
  void begin(const Mesh& mesh, std::span<const Label> labels);
  bool done() const { return reached_.size() == labels_.size(); }
  Work step();

  bool same_hops(const LinkReach& other) const { return hops_ == other.hops_; }
  bool touches(Label label) const { return index_of(label) < labels_.size(); }
  bool leads(Label from, Label to) const;

 private:
  std::size_t index_of(Label label) const;

  std::vector<std::pair<Label, Label>> hops_;  // sorted
  std::vector<Label> labels_;                  // at the ends of the hops; sorted
  std::vector<std::bitset<std::size_t{2} * maps::kMaxLinks>> reached_;
  std::vector<Label> open_;
};

struct Regions {
  std::vector<Label> labels;      // by polygon; 0 for new ground in the middle of a repair
  std::vector<CellRect> extents;  // by label: tiles that hold all its polygons
  LinkReach links;

  bool reaches(Label from, Label to) const { return from == to || links.leads(from, to); }
};

void include(CellRect& extent, Cell tile);

}  // namespace tickmarch::sim::mesh
