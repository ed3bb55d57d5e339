#include "tickmarch/server/game/fog/viewshed.h"

#include <bit>
#include <cstdlib>
#include <limits>
#include <memory>
#include <set>
#include <utility>

namespace tickmarch::server {
namespace {

// The line from the viewer to a cell crosses each row in one run of cells. A run of blockers in
// that row hides the cell exactly when the two runs overlap, so its shadow is from[row][first
// blocker] & up_to[row][last blocker]. Rows count away from the viewer, up or down. Columns and
// bits count from kRadius to the viewer's left.
template <class Word>
struct ShadowTable {
  static constexpr int kRadius = std::numeric_limits<Word>::digits / 2 - 1;
  static constexpr int kColumns = 2 * kRadius + 1;
  using Rows = std::array<Word, kRadius + 1>;

  ShadowTable() {
    for (int y = 0; y <= kRadius; ++y) {
      for (int x = -kRadius; x <= kRadius; ++x) add_line_to(x, y);
    }
    for (int row = 0; row <= kRadius; ++row) {
      for (int i = 1; i < kColumns; ++i) {
        for (int y = row; y <= kRadius; ++y) {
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
    const Word bit = Word{1} << (x + kRadius);
    for (int i = 1; i <= steps; ++i) {
      const int row = (dy * i + kHalf) >> kShift;
      const int column = kRadius + ((dx * i + kHalf) >> kShift) * (x < 0 ? -1 : 1);
      from[row][column][y] |= bit;
      up_to[row][column][y] |= bit;
    }
  }

  // By row and column: the cells whose line touches that row from that column on, or up to it.
  alignas(64) std::array<std::array<Rows, kColumns>, kRadius + 1> from{}, up_to{};
};

// Writes the rows of a window from its middle to the `farthest`, going up or down.
template <class Word>
void cast_shadows(const BitWindow& higher, int radius, int way, int farthest, BitWindow& seen) {
  using Table = ShadowTable<Word>;
  static const auto kShadows = std::make_unique<const Table>();
  const BitWindow& whole = Viewshed::disc(radius);
  const int left = Table::kRadius - radius;
  // Doing all rows of a short table, or an even count of a long one, vectorises. That beats
  // visiting only the rows behind each blocker.
  typename Table::Rows hidden{};
  const int rows = sizeof hidden <= 64 ? Table::kRadius + 1 : (farthest | 1) + 1;
  for (int row = 0; row <= farthest; ++row) {
    for (auto blockers = static_cast<Word>(higher[radius + way * row] << left); blockers != 0;) {
      // Adding the lowest set bit carries through the first run, to the bit just past it.
      const Word carried = blockers + (blockers & (0 - blockers));
      const auto& after = kShadows->from[row][std::countr_zero(blockers)];
      const auto& before = kShadows->up_to[row][std::countr_zero(carried) - 1];
      for (int y = 0; y < rows; ++y) hidden[y] |= after[y] & before[y];
      blockers &= carried;
    }
  }
  for (int row = 0; row <= farthest; ++row)
    seen[radius + way * row] = whole[radius + row] & ~std::uint64_t{hidden[row] >> left};
}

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

  for (const int way : {-1, 1}) {
    // The viewer's own row is in both halves, and one of them will do for it.
    const int farthest = way < 0 ? -top : bottom;
    if (farthest < 0 || (farthest == 0 && (way < 0 || top < 0))) continue;
    // Most sight is short enough for a table that stays in the cache.
    if (radius <= ShadowTable<std::uint32_t>::kRadius) {
      cast_shadows<std::uint32_t>(higher, radius, way, farthest, seen);
    } else {
      cast_shadows<std::uint64_t>(higher, radius, way, farthest, seen);
    }
  }
}

}  // namespace tickmarch::server
