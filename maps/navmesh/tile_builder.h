// Builds one tile of a navmesh: erodes the walkable area by the unit's radius, voxel by voxel, and
// greedily merges what is left into rectangles. It uses integers only and works in small steps, so
// a match can rebuild a tile after an edit.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "tickmarch/maps/map.h"
#include "tickmarch/maps/navmesh/floors.h"
#include "tickmarch/maps/navmesh/tile_polygons.h"
#include "tickmarch/maps/navmesh/voxel_grid.h"

namespace tickmarch::maps {

class TileBuilder {
 public:
  TileBuilder(const Floors& floors, const Profile& profile);
  // A copy for a copy of the floors.
  TileBuilder(TileBuilder other, const Floors& floors) : TileBuilder(std::move(other)) {
    floors_ = &floors;
  }

  void begin(Cell tile);
  bool done() const { return column_ == kColumnCount && merged_count_ == layers_.size(); }
  // Returns the work spent, in the units of a path budget.
  int step();
  // Runs begin() and every step.
  void build(Cell tile);

  std::span<const VoxelLayer> layers() const { return layers_; }
  TilePolygons& result() { return result_; }

  static void fields(auto& self, auto& archive) {
    archive(self.tile_, self.column_, self.merged_count_, self.layers_, self.result_.polygons,
            self.result_.corners);
  }

 private:
  static constexpr int kColumnCount = kTileColumns * kTileColumns;

  // A column's four voxels are numbered 2y + x.
  using Factors = std::array<std::uint8_t, 4>;
  // The open ground that each of a column's voxels needs in one nearby row: how many columns to the
  // left and to the right, each counting the middle one. 0 if the row is out of the voxel's reach.
  struct RowClearance {
    std::array<int, 4> left{}, right{};
    int widest = 0;
  };

  int fit_column(Cell offset);
  Factors fit(Column column, FloorId floor, int& work) const;
  int open_run(Column column, FloorId floor, int direction, int wanted, int& work) const;
  Factors highest_factors(Column column, FloorId floor) const;
  int merge_rectangles(VoxelLayer layer);

  const Floors* floors_;
  Costs costs_;
  VoxelGrid voxels_;
  std::vector<RowClearance> rows_;  // for the rows from -margin to margin

  Cell tile_;
  int column_ = kColumnCount;
  std::size_t merged_count_ = 0;
  std::vector<VoxelLayer> layers_;
  TilePolygons result_;
};

}  // namespace tickmarch::maps
