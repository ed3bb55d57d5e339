// Finds where in a tile a body fits, and cuts that into rectangles. It uses integers only and works
// in small steps, so a match can redo a tile after an edit.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "tickmarch/maps/navmesh/floors.h"
#include "tickmarch/maps/navmesh/voxel_grid.h"

namespace tickmarch::maps {

class TileCutter {
 public:
  TileCutter(const Floors& floors, const Body& body);

  void begin(Cell tile);
  bool done() const { return column_ == kColumnCount && cut_count_ == sheets_.size(); }
  // Returns the work spent, in the units of a path budget.
  int step();
  // All the steps of one tile.
  void cut(Cell tile);

  std::span<const Sheet> sheets() const { return sheets_; }
  TileShapes& shapes() { return shapes_; }

 private:
  static constexpr int kColumnCount = kTileColumns * kTileColumns;

  // A column's four voxels are numbered 2y + x.
  using Factors = std::array<std::uint8_t, 4>;
  // What one row of columns must offer to each voxel: how many open columns to the left and to the
  // right, each counting the middle one. 0 if the row is out of reach.
  struct Need {
    std::array<int, 4> left{}, right{};
    int widest = 0;
  };

  int fit_column(Cell offset);
  Factors fit(Column column, FloorId floor, int& work) const;
  int open_run(Column column, FloorId floor, int direction, int wanted, int& work) const;
  Factors dearest_touched(Column column, FloorId floor) const;
  int cut_rectangles(Sheet sheet);

  const Floors& floors_;
  Costs costs_;
  Lattice lattice_;
  std::vector<Need> needs_;  // for the rows from -margin to margin

  Cell tile_;
  int column_ = kColumnCount;
  std::size_t cut_count_ = 0;
  std::vector<Sheet> sheets_;
  TileShapes shapes_;
};

}  // namespace tickmarch::maps
