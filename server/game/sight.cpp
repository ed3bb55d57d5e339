#include "tickmarch/server/game/sight.h"

#include <algorithm>
#include <bit>
#include <cstdlib>

namespace tickmarch::server {
namespace {

constexpr int kLongestSight = sim::kMaxSight / kCell;
// So near, the ground hides nothing: a unit sees whoever can strike it from the slope above.
constexpr int kAlwaysSeen = 2;
constexpr std::size_t kMostRecent = 1 << 16;

// Each layer has a margin, so that painting needs no clipping across.
constexpr int kMargin = 64;

}  // namespace

Horizons::Horizons(const maps::Terrain& terrain, const game::Elevations& elevations)
    : elevations_(elevations),
      width_(terrain.width()),
      height_(terrain.height()),
      cells_(terrain.cells().size()),
      recent_(std::min(kMostRecent, std::bit_ceil(cells_.size()))) {
  terrain_changed(terrain, {{0, 0}, {width_ - 1, height_ - 1}});
}

void Horizons::terrain_changed(const maps::Terrain& terrain, CellRect cells) {
  bool changed = false;
  for (int y = cells.low.y; y <= cells.high.y; ++y) {
    for (int x = cells.low.x; x <= cells.high.x; ++x) {
      const std::uint8_t elevation = elevations_[terrain.at({x, y}) & ~maps::kBuiltOn];
      changed = changed || cells_[y * width_ + x] != elevation;
      cells_[y * width_ + x] = elevation;
    }
  }
  if (!changed) return;
  for (Entry& entry : recent_) entry.key = UINT32_MAX;
}

std::span<const std::uint64_t> Horizons::disc(int radius) {
  static constexpr auto kDiscs = [] {
    std::array<std::array<std::uint64_t, 2 * kLongestSight + 1>, kLongestSight + 1> discs{};
    for (int r = 0; r <= kLongestSight; ++r) {
      for (int y = -r; y <= r; ++y) {
        const int half = isqrt(r * r + r - y * y);
        discs[r][y + r] = ((std::uint64_t{1} << (2 * half + 1)) - 1) << (r - half);
      }
    }
    return discs;
  }();
  return std::span(kDiscs[radius]).first(2 * radius + 1);
}

std::span<const std::uint64_t> Horizons::over_ground(Cell from, int radius) {
  const auto key = static_cast<std::uint32_t>(radius << 24 | from.y << 12 | from.x);
  // An army's cells do not collide with each other.
  Entry& entry = recent_[(from.y * 257 + from.x + radius * 21'313) & (recent_.size() - 1)];
  if (entry.key != key) {
    entry.key = key;
    trace(from, radius, entry.rows);
  }
  return entry.rows.empty() ? disc(radius) : entry.rows;
}

// Leaves `rows` empty if nothing is in the way.
void Horizons::trace(Cell from, int radius, std::vector<std::uint64_t>& rows) const {
  const std::uint8_t* here = &cells_[from.y * width_ + from.x];
  const int left = std::max(-radius, -from.x), right = std::min(radius, width_ - 1 - from.x);
  const int top = std::max(-radius, -from.y), bottom = std::min(radius, height_ - 1 - from.y);
  std::uint8_t highest = 0;
  for (int y = top; y <= bottom; ++y) {
    for (int x = left; x <= right; ++x) highest = std::max(highest, here[y * width_ + x]);
  }
  rows.clear();
  if (highest <= *here) return;

  const auto in_line_of_sight = [&](int x, int y) {
    const int steps = std::max(std::abs(x), std::abs(y));
    if (steps <= kAlwaysSeen) return true;
    // Mirrored lines round alike, so that neither side of a symmetric map sees more.
    constexpr int kShift = 16, kHalf = 1 << (kShift - 1);
    const int dx = (std::abs(x) << kShift) / steps + 1, dy = (std::abs(y) << kShift) / steps + 1;
    const int across = x < 0 ? -1 : 1, down = y < 0 ? -width_ : width_;
    for (int i = steps; i > 0; --i) {
      const int offset =
          ((dx * i + kHalf) >> kShift) * across + ((dy * i + kHalf) >> kShift) * down;
      if (here[offset] > *here) return false;
    }
    return true;
  };
  rows.assign(disc(radius).begin(), disc(radius).end());
  for (int y = top; y <= bottom; ++y) {
    for (int x = left; x <= right; ++x) {
      const std::uint64_t bit = std::uint64_t{1} << (x + radius);
      if ((rows[y + radius] & bit) != 0 && !in_line_of_sight(x, y)) rows[y + radius] ^= bit;
    }
  }
}

Sight::Sight(int width, int height)
    : width_(width),
      height_(height),
      words_across_((width + 2 * kMargin + 63) / 64),
      ground_(static_cast<std::size_t>(words_across_) * height),
      sky_(ground_) {}

void Sight::clear() {
  std::ranges::fill(ground_, 0);
  std::ranges::fill(sky_, 0);
}

void Sight::add(Horizons& horizons, Vec2 at, Coord sight, bool flies) {
  const Cell cell{std::clamp(cell_of(at).x, 0, width_ - 1),
                  std::clamp(cell_of(at).y, 0, height_ - 1)};
  const int radius = std::clamp((sight + kCell / 2) / kCell, 0, kLongestSight);
  paint(sky_, cell, Horizons::disc(radius));
  paint(ground_, cell, flies ? Horizons::disc(radius) : horizons.over_ground(cell, radius));
}

void Sight::paint(std::vector<std::uint64_t>& layer, Cell middle,
                  std::span<const std::uint64_t> rows) {
  const int radius = static_cast<int>(rows.size() / 2), left = middle.x - radius + kMargin;
  const int top = std::max(middle.y - radius, 0), bottom = std::min(middle.y + radius, height_ - 1);
  const int shift = left % 64, stride = words_across_;
  std::uint64_t* words = &layer[top * stride + left / 64];
  rows = rows.subspan(top - middle.y + radius, bottom - top + 1);
  for (std::size_t y = 0; y < rows.size(); ++y) words[y * stride] |= rows[y] << shift;
  if (shift + 2 * radius < 64) return;
  for (std::size_t y = 0; y < rows.size(); ++y) words[y * stride + 1] |= rows[y] >> (64 - shift);
}

bool Sight::sees(Cell cell, bool flies) const {
  if (cell.x < 0 || cell.y < 0 || cell.x >= width_ || cell.y >= height_) return false;
  const int x = cell.x + kMargin;
  return ((flies ? sky_ : ground_)[cell.y * words_across_ + x / 64] >> x % 64 & 1) != 0;
}

bool Sight::sees_any(CellRect cells) const {
  const int left = std::max(cells.low.x, 0) + kMargin,
            right = std::min(cells.high.x, width_ - 1) + kMargin;
  for (int x = left; x <= right; x = x / 64 * 64 + 64) {
    const std::uint64_t mask =
        ~std::uint64_t{0} << x % 64 & ~std::uint64_t{0} >> (63 - std::min(right - x / 64 * 64, 63));
    for (int y = std::max(cells.low.y, 0); y <= std::min(cells.high.y, height_ - 1); ++y) {
      if ((ground_[y * words_across_ + x / 64] & mask) != 0) return true;
    }
  }
  return false;
}

}  // namespace tickmarch::server
