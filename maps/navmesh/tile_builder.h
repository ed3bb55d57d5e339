// Finds where in a tile a body fits, and cuts that into rectangles. It uses integers only and works
// in small steps, so a match can redo a tile after an edit.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "tickmarch/maps/navmesh/floors.h"
#include "tickmarch/maps/navmesh/tile_polygons.h"
#include "tickmarch/maps/navmesh/voxel_grid.h"

namespace tickmarch::maps {

class TileBuilder {
 public:
  TileBuilder(const Floors& floors, const BakeProfile& profile);

  void begin(Cell tile);
  bool done() const { return column_ == kColumnCount && merged_count_ == layers_.size(); }
  // Returns the work spent, in the units of a path budget.
  int step();
  // All the steps of one tile.
  void build(Cell tile);

  std::span<const VoxelLayer> layers() const { return layers_; }
  TilePolygons& result() { return result_; }

 private:
  static constexpr int kColumnCount = kTileColumns * kTileColumns;

  // A column's four voxels are numbered 2y + x.
  using Factors = std::array<std::uint8_t, 4>;
  // What one row of columns must offer to each voxel: how many open columns to the left and to the
  // right, each counting the middle one. 0 if the row is out of reach.
  struct RowClearance {
    std::array<int, 4> left{}, right{};
    int widest = 0;
  };

  int fit_column(Cell offset);
  Factors fit(Column column, FloorId floor, int& work) const;
  int open_run(Column column, FloorId floor, int direction, int wanted, int& work) const;
  Factors highest_factors(Column column, FloorId floor) const;
  int merge_rectangles(VoxelLayer layer);

  const Floors& floors_;
  Costs costs_;
  VoxelGrid voxel_grid_;
  std::vector<RowClearance> rows_;  // for the rows from -margin to margin

  Cell tile_;
  int column_ = kColumnCount;
  std::size_t merged_count_ = 0;
  std::vector<VoxelLayer> layers_;
  TilePolygons result_;
};

}  // namespace tickmarch::maps
