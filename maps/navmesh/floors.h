// The surfaces that units walk on, as a layered heightfield: a grid of square columns, each with
// some floors above one another. On a grid map a column is a cell and has one floor. A 3D level may
// have finer columns, and has them only over the part of the map that it covers.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <memory>
#include <vector>

#include "tickmarch/maps/bounds.h"
#include "tickmarch/maps/geometry.h"
#include "tickmarch/maps/map.h"
#include "tickmarch/maps/paged_array.h"
#include "tickmarch/maps/terrain.h"

namespace tickmarch::maps {

using Column = Cell;
using FloorId = std::uint32_t;
inline constexpr FloorId kNoFloor = ~FloorId{0};

inline constexpr int kMinColumnShift = kCellShift - 2;
inline constexpr int kMaxFloorsInColumn = 8;
inline constexpr std::size_t kMaxFloors = std::size_t{1} << 25;
inline constexpr Coord kMaxHeight = 250 * kCell;  // either side of 0
inline constexpr Coord kHeightStep = kCell / 16;  // baking rounds heights down to this
// The floors of one column are more than this apart.
inline constexpr Coord kHeadroom = 2 * kCell;

constexpr int width_of(CellRect rect) { return rect.high.x - rect.low.x + 1; }
constexpr int height_of(CellRect rect) { return rect.high.y - rect.low.y + 1; }
constexpr bool contains(CellRect rect, Cell cell) { return overlap(rect, {cell, cell}); }
// Counting row by row.
constexpr int index_in(CellRect rect, Cell cell) {
  return (cell.y - rect.low.y) * width_of(rect) + cell.x - rect.low.x;
}
inline CellRect area_of(const Terrain& terrain) {
  return {{0, 0}, {terrain.width() - 1, terrain.height() - 1}};
}

// The stored form of a level's floors. Columns come row by row, and each one's floors from the
// lowest up.
struct FloorData {
  CellRect area;                     // the cells that have columns
  int column_shift = kCellShift;     // a column's side is 1 << column_shift
  std::vector<std::uint8_t> counts;  // of each column's floors; empty on a grid map
  std::vector<Coord> heights;
  std::vector<Ground> grounds;
  Coord max_step = kDefaultStep;  // the level's own setting
};

inline bool is_on_map(const Terrain& terrain, Place place) {
  return terrain.contains(cell_of(place.at)) && place.height >= -kMaxHeight &&
         place.height <= kMaxHeight;
}

// The highest step that a unit can take between neighbouring columns.
constexpr Coord climb_for(int column_shift, Coord max_step) {
  return std::max(max_step, 1 << column_shift);
}
static_assert(2 * kMaxStep <= kHeadroom, "a step must lead to only one floor of a column");

// A copy shares all but the pages of floors that edits have changed.
class Floors {
 public:
  // With no floor data, the floors are the terrain's cells, all at height 0.
  explicit Floors(const Terrain& terrain, FloorData floor_data = {});

  bool flat() const { return first_ == nullptr; }
  int shift() const { return shift_; }
  CellRect area() const { return area_; }
  CellRect columns() const { return columns_of(area_); }
  Coord climb() const { return climb_; }
  bool contains(Column column) const {
    return static_cast<unsigned>(column.x - corner_.x) < static_cast<unsigned>(width_) &&
           static_cast<unsigned>(column.y - corner_.y) < static_cast<unsigned>(height_);
  }
  Column column_of(Vec2 point) const { return {point.x >> shift_, point.y >> shift_}; }
  CellRect columns_of(CellRect cells) const;

  // A column's floors have the ids from first() up to but not including end(). It must be one
  // of columns().
  FloorId first(Column column) const { return flat() ? index(column) : first_[index(column)]; }
  FloorId end(Column column) const {
    return flat() ? index(column) + 1 : first_[index(column) + 1];
  }
  bool has_one_floor(Column column) const { return end(column) - first(column) == 1; }
  // The floor of `column` that a unit can step to from `height`, or kNoFloor.
  FloorId step_to(Column column, Coord height) const {
    if (!contains(column)) return kNoFloor;
    if (flat()) return index(column);
    for (FloorId floor = first(column), last = end(column); floor < last; ++floor) {
      if (std::abs(heights_[floor] - height) <= climb_) return floor;
    }
    return kNoFloor;
  }
  // The floor of `column` that is nearest to `height`, or kNoFloor if it has none.
  FloorId nearest(Column column, Coord height) const;
  FloorId nearest(Place place) const { return nearest(column_of(place.at), place.height); }

  Coord height_of(FloorId floor) const { return flat() ? 0 : heights_[floor]; }
  Ground ground_of(FloorId floor) const { return surfaces_[floor].ground; }
  // 0 for kNoFloor.
  int factor(const Costs& costs, FloorId floor) const {
    return floor == kNoFloor ? 0 : costs[surfaces_[floor].ground];
  }
  // Every column fewer than this many away, on both axes, continues the floor with the same ground.
  // Collision tests use it to skip open ground.
  int uniform_radius(FloorId floor) const { return surfaces_[floor].uniform_radius; }

  // Changes every floor of the cells as Terrain::apply() would. It makes no new floors.
  void apply(const Edit& edit);

  static void fields(auto& self, auto& archive) { archive(self.surfaces_); }

 private:
  // What an edit can change of a floor.
  struct Surface {
    Ground ground = kPlain;
    std::uint8_t uniform_radius = 0;

    friend bool operator==(Surface, Surface) = default;
  };
  struct Shape {
    std::vector<FloorId> first;  // by column
    std::vector<Coord> heights;  // by floor
  };

  FloorId index(Column column) const {
    return (column.y - corner_.y) * width_ + column.x - corner_.x;
  }
  void sweep_uniform_radius(std::vector<Surface>& surfaces, int direction) const;

  int shift_;
  CellRect area_;
  Column corner_;       // the top left one
  int width_, height_;  // in columns
  Coord climb_;
  std::shared_ptr<const Shape> shape_;  // null on a grid map, as are the two pointers into it
  const FloorId* first_ = nullptr;
  const Coord* heights_ = nullptr;
  PagedArray<Surface, 10> surfaces_;  // in large pages, so that their table stays in the cache
};

// Whether the class can enter cliffs and buildings. On a level, such a unit moves over the flat
// terrain and ignores the floors.
bool flies(const Costs& costs);

}  // namespace tickmarch::maps
