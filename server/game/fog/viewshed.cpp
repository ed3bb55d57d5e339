#include "tickmarch/server/game/fog/viewshed.h"

#include <bit>
#include <cstdlib>
#include <memory>
#include <set>
#include <utility>

namespace tickmarch::server {
namespace {

// The line from the viewer to a cell crosses each row in one run of cells. A run of blockers in
// that row hides the cell exactly when the two runs overlap, so its shadow is from[row][first
// blocker] & up_to[row][last blocker]. Rows count away from the viewer, up or down. Columns and
// bits count from kMaxSightCells to the viewer's left.
struct ShadowTable {
  static constexpr int kColumns = 2 * kMaxSightCells + 1;
  using Rows = std::array<std::uint64_t, kMaxSightCells + 1>;

  ShadowTable() {
    for (int y = 0; y <= kMaxSightCells; ++y) {
      for (int x = -kMaxSightCells; x <= kMaxSightCells; ++x) add_line_to(x, y);
    }
    for (int row = 0; row <= kMaxSightCells; ++row) {
      for (int i = 1; i < kColumns; ++i) {
        for (int y = row; y <= kMaxSightCells; ++y) {
          up_to[row][i][y] |= up_to[row][i - 1][y];
          from[row][kColumns - 1 - i][y] |= from[row][kColumns - i][y];
        }
      }
    }
  }

  void add_line_to(int x, int y) {
    const int steps = std::max(std::abs(x), y);
    if (steps <= kAlwaysSeen) return;
    // Mirrored lines round alike, so that neither side of a symmetric map sees more.
    constexpr int kShift = 16, kHalf = 1 << (kShift - 1);
    const int dx = (std::abs(x) << kShift) / steps + 1, dy = (y << kShift) / steps + 1;
    const std::uint64_t bit = std::uint64_t{1} << (x + kMaxSightCells);
    for (int i = 1; i <= steps; ++i) {
      const int row = (dy * i + kHalf) >> kShift;
      const int column = kMaxSightCells + ((dx * i + kHalf) >> kShift) * (x < 0 ? -1 : 1);
      from[row][column][y] |= bit;
      up_to[row][column][y] |= bit;
    }
  }

  // By row and column: the cells whose line touches that row from that column on, or up to it.
  std::array<std::array<Rows, kColumns>, kMaxSightCells + 1> from{}, up_to{};
};

}  // namespace

Viewshed::Viewshed(const maps::Terrain& terrain, const game::Elevations& elevations,
                   const maps::CellSolids* solids)
    : width_(terrain.width()), levels_(terrain.cells().size()) {
  const std::set<std::uint8_t> distinct(elevations.begin(), elevations.end());
  for (std::size_t ground = 0; ground < elevations.size(); ++ground) {
    const auto own = distinct.find(elevations[ground & ~std::size_t{maps::kBuiltOn}]);
    level_of_[ground] = static_cast<std::uint8_t>(std::distance(distinct.begin(), own));
  }
  if (solids != nullptr) {
    geometry_.emplace(*solids);
    // A level's cliffs are its steep faces and its holes, which hide only what they are in front
    // of.
    level_of_[maps::kCliff] = level_of_[maps::kCliff | maps::kBuiltOn] = level_of_[maps::kPlain];
  }
  above_.assign(distinct.size() - 1, BitGrid(terrain.width(), terrain.height()));
  terrain_changed(terrain, {{0, 0}, {terrain.width() - 1, terrain.height() - 1}});
}

bool Viewshed::terrain_changed(const maps::Terrain& terrain, CellRect cells) {
  bool changed = false;
  for (int y = cells.low.y; y <= cells.high.y; ++y) {
    for (int x = cells.low.x; x <= cells.high.x; ++x) {
      const std::uint8_t level = level_of_[terrain.at({x, y})];
      if (std::exchange(levels_[y * width_ + x], level) == level) continue;
      for (std::size_t i = 0; i < above_.size(); ++i) above_[i].set({x, y}, level > i);
      changed = true;
    }
  }
  return changed;
}

const BitWindow& Viewshed::disc(int radius) {
  static constexpr auto kDiscs = [] {
    std::array<BitWindow, kMaxSightCells + 1> discs{};
    for (int r = 0; r <= kMaxSightCells; ++r) {
      for (int y = -r; y <= r; ++y) discs[r][y + r] = disc_row(r, y);
    }
    return discs;
  }();
  return kDiscs[radius];
}

void Viewshed::visible_from(Cell from, Coord height, int radius, int top, int bottom,
                            BitWindow& seen) const {
  visible_over_elevations(from, radius, top, bottom, seen);
  if (!geometry_) return;
  const BitWindow clear = geometry_->visible_from(from, height, radius);
  for (int row = radius + top; row <= radius + bottom; ++row) seen[row] &= clear[row];
}

void Viewshed::visible_over_elevations(Cell from, int radius, int top, int bottom,
                                       BitWindow& seen) const {
  const std::size_t level = level_at(from);
  const BitWindow& whole = disc(radius);
  BitWindow higher;
  if (level == above_.size() ||
      !above_[level].read(from, radius, std::min(top, 0), std::max(bottom, 0), higher)) {
    for (int row = radius + top; row <= radius + bottom; ++row) seen[row] = whole[row];
    return;
  }

  static const auto kShadows = std::make_unique<const ShadowTable>();
  const int left = kMaxSightCells - radius;
  for (const int way : {-1, 1}) {
    // The viewer's own row is in both halves, and one of them will do for it.
    const int farthest = way < 0 ? -top : bottom;
    if (farthest < 0 || (farthest == 0 && (way < 0 || top < 0))) continue;
    // An even count of rows vectorises, which beats visiting only the rows behind each blocker.
    const int rows = (farthest | 1) + 1;
    ShadowTable::Rows hidden;
    std::fill_n(hidden.begin(), rows, 0);
    for (int row = 0; row <= farthest; ++row) {
      for (std::uint64_t blockers = higher[radius + way * row] << left; blockers != 0;) {
        // Adding the lowest set bit carries through the first run, to the bit just past it.
        const std::uint64_t carried = blockers + (blockers & (0 - blockers));
        const ShadowTable::Rows& after = kShadows->from[row][std::countr_zero(blockers)];
        const ShadowTable::Rows& before = kShadows->up_to[row][std::countr_zero(carried) - 1];
        for (int y = 0; y < rows; ++y) hidden[y] |= after[y] & before[y];
        blockers &= carried;
      }
      seen[radius + way * row] = whole[radius + row] & ~(hidden[row] >> left);
    }
  }
}

}  // namespace tickmarch::server
