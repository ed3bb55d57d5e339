#include "tickmarch/sim/path/grid/obstacle_map.h"

#include <algorithm>
#include <cstdlib>

#include "tickmarch/maps/bounds.h"
#include "tickmarch/maps/ground_edit.h"

namespace tickmarch::sim::grid {
namespace {

constexpr int kFineShift = 16;  // extra bits for following a slope across the largest map
constexpr Work kLineWork = 5;
constexpr int kRowsPerWork = 2;
// Up to here, it is quicker to look at a line's whole box first than to work out its slope.
constexpr int kRowsOfShortLine = 6;

constexpr Vec2 transposed(Vec2 v) { return {v.y, v.x}; }
constexpr bool is_steep(Vec2 v) { return squared(v.y) > squared(v.x); }

bool overlaps(Cell cell, Vec2 centre, Coord radius) {
  const Vec2 corner{cell.x * kCell, cell.y * kCell};
  return length_squared(maps::away_from_square(centre, corner, kCell)) < squared(radius);
}

// Whether a circle that moves from a to b overlaps the cell. It does if a corner of the cell is
// within the radius of the line, if the line cuts through the cell, or if it overlaps at an end.
bool capsule_overlaps(Cell cell, Vec2 a, Vec2 b, Coord span, Coord radius) {
  const Vec2 low{cell.x * kCell, cell.y * kCell};
  const Vec2 way = b - a;
  int corners_to_the_right = 0;
  for (const Vec2 offset : {Vec2{0, 0}, Vec2{kCell, 0}, Vec2{0, kCell}, Vec2{kCell, kCell}}) {
    const Vec2 corner = low + offset - a;
    const std::int64_t aside = cross(way, corner), along = dot(way, corner);
    if (std::abs(aside) < std::int64_t{radius} * span && along > 0 && along < length_squared(way)) {
      return true;
    }
    corners_to_the_right += aside > 0 ? 1 : 0;
  }
  const bool cuts_through = corners_to_the_right % 4 != 0 && std::max(a.x, b.x) > low.x &&
                            std::min(a.x, b.x) < low.x + kCell && std::max(a.y, b.y) > low.y &&
                            std::min(a.y, b.y) < low.y + kCell;
  return cuts_through || overlaps(cell, a, radius) || overlaps(cell, b, radius);
}

// Takes the rows in the order of travel. In each, the cells under the band that the circle sweeps
// are one span of bits, and only the set bits need the exact test.
std::optional<Cell> first_hit(const BitRows& blocked, Vec2 a, Vec2 b, Coord span, Coord radius,
                              Work& work) {
  const Vec2 way = b - a;
  const int step = way.y < 0 ? -1 : 1;
  const int top = (std::min(a.y, b.y) - radius) >> kCellShift;
  const int bottom = (std::max(a.y, b.y) + radius - 1) >> kCellShift;
  const std::int64_t left = (std::min(a.x, b.x) - radius) >> kCellShift;
  const std::int64_t right = (std::max(a.x, b.x) + radius - 1) >> kCellShift;
  const int first_row = step > 0 ? top : bottom, rows = bottom - top + 1;
  if (rows <= kRowsOfShortLine && right - left < BitRows::kWindowBits &&
      blocked.clear_rows<0>(left, 0, static_cast<int>(right - left + 1), top, 1, rows) == rows) {
    work += rows / kRowsPerWork;
    return std::nullopt;
  }

  // In fixed point: the line's x in the middle of the row, its change from row to row, and half the
  // band's width. A horizontal line's band is limited only by `left` and `right`.
  std::int64_t middle = 0, slope = 0, half = std::int64_t{1} << 50;
  if (way.y != 0) {
    const std::int64_t rise = std::abs(way.y);
    slope = (std::int64_t{way.x} << (kFineShift + kCellShift)) / rise;
    const std::int64_t to_middle = (first_row * kCell + kCell / 2 - a.y) * step;
    middle = (std::int64_t{a.x} << kFineShift) + to_middle * (slope >> kCellShift);
    half = ((std::int64_t{radius} * (span + 1) / rise + 2) << kFineShift) + std::abs(slope) / 2;
  }
  const std::int64_t width = (2 * half >> (kFineShift + kCellShift)) + 2;  // in cells, at most
  for (int done = 0, y = first_row; done < rows; ++done, y += step, middle += slope) {
    if (width <= BitRows::kWindowBits) {
      const int clear = blocked.clear_rows<kFineShift + kCellShift>(
          middle - half, slope, static_cast<int>(width), y, step, rows - done);
      done += clear;
      if (done == rows) break;
      y += clear * step;
      middle += clear * slope;
    }
    const auto low =
        static_cast<int>(std::clamp((middle - half) >> (kFineShift + kCellShift), left, right));
    const auto high =
        static_cast<int>(std::min((middle + half) >> (kFineShift + kCellShift), right));
    for (int x = blocked.first_set(low, high, y); x <= high;
         x = blocked.first_set(x + 1, high, y)) {
      work += 2;
      if (capsule_overlaps({x, y}, a, b, span, radius)) {
        work += done / kRowsPerWork;
        return Cell{x, y};
      }
    }
  }
  work += rows / kRowsPerWork;
  return std::nullopt;
}

}  // namespace

ObstacleMap::ObstacleMap(const maps::Terrain& terrain, const maps::Costs& costs)
    : width_(terrain.width()),
      height_(terrain.height()),
      tiles_across_((width_ + kTileSide - 1) / kTileSide),
      ground_(index({width_ - 1, height_ - 1}) + 1, maps::kPlain),
      costs_(costs),
      blocked_{BitRows(width(), height()), BitRows(height(), width())},
      costly_(blocked_) {
  std::array<bool, 256> present{};
  for (const maps::Ground ground : terrain.cells()) present[ground & ~maps::kBuiltOn] = true;
  present[maps::kPlain] = true;
  for (int ground = 0; ground < 256; ++ground) {
    if (present[ground & ~maps::kBuiltOn] && costs[ground] != 0) {
      least_factor_ = std::min<int>(least_factor_, costs[ground]);
    }
  }
  // Every cell starts as plain and open at the least factor, which most are.
  const bool plain_is_least = costs[maps::kPlain] == least_factor_;
  for (Cell cell; cell.y < height_; ++cell.y) {
    for (cell.x = 0; cell.x < width_; ++cell.x) {
      if (terrain.at(cell) != maps::kPlain || !plain_is_least) set(cell, terrain.at(cell));
    }
  }
}

// Returns whether the cell's factor may have changed.
bool ObstacleMap::set(Cell cell, maps::Ground ground) {
  const int now = costs_[ground];
  if (now != 0 && now < least_factor_) lower_least_factor(now);
  ground_.set(index(cell), ground);
  const auto [x, y] = cell;
  const bool blocked = now == 0, costly = now > least_factor_, was_costly = costly_[0].at(x, y);
  if (!costly && !was_costly && blocked == blocked_[0].at(x, y)) return false;
  costly_cells_ += int{costly} - int{was_costly};
  blocked_[0].set(x, y, blocked);
  blocked_[1].set(y, x, blocked);
  costly_[0].set(x, y, costly);
  costly_[1].set(y, x, costly);
  return true;
}

// For ground that is painted, and cheaper than any that the map had. All open cells become costly.
void ObstacleMap::lower_least_factor(int factor) {
  least_factor_ = factor;
  for (Cell cell; cell.y < height_; ++cell.y) {
    for (cell.x = 0; cell.x < width_; ++cell.x) set(cell, ground_[index(cell)]);
  }
}

bool ObstacleMap::apply(const maps::Edit& edit) {
  const maps::Costs land = maps::land_costs();
  bool changed = false;
  for (Cell cell = edit.cells.low; cell.y <= edit.cells.high.y; ++cell.y) {
    for (cell.x = edit.cells.low.x; cell.x <= edit.cells.high.x; ++cell.x) {
      changed = set(cell, maps::edited_ground(ground_[index(cell)], edit, land)) || changed;
    }
  }
  return changed;
}

void ObstacleMap::share() {
  ground_.share();
  for (BitRows& bits : blocked_) bits.share();
  for (BitRows& bits : costly_) bits.share();
}

std::optional<Cell> ObstacleMap::cast_circle(Vec2 from, Vec2 to, Coord span, Coord radius,
                                             Work& work) const {
  work += kLineWork;
  for (const Vec2 end : {from, to}) {
    if (end.x < radius || end.y < radius || end.x > width() * kCell - radius ||
        end.y > height() * kCell - radius) {
      return cell_of(end);
    }
  }
  if (!is_steep(to - from)) return first_hit(blocked_[0], from, to, span, radius, work);
  const auto hit = first_hit(blocked_[1], transposed(from), transposed(to), span, radius, work);
  return hit ? std::optional(Cell{hit->y, hit->x}) : std::nullopt;
}

int ObstacleMap::factor_under(Vec2 centre, Coord radius, Work& work) const {
  const Cell low = cell_of(centre - Vec2{radius, radius});
  const Cell high = cell_of(centre + Vec2{radius - 1, radius - 1});
  const int under = factor(cell_of(centre));
  bool is_clear = true;
  for (int y = low.y; under != 0 && low != high && is_clear && y <= high.y; ++y)
    is_clear = !any_blocked(low.x, high.x, y);
  if (!is_clear) return cast_circle(centre, centre, 0, radius, work) ? 0 : under;
  work += kLineWork + (high.y - low.y + 1) / kRowsPerWork;
  return under;
}

// What the costly cells under a line add to its cost. It sums their widths along the main axis, row
// by row, and scales the sum to the line's length.
std::int64_t ObstacleMap::extra_cost(Vec2 from, Vec2 to, Coord span, Work& work) const {
  const bool steep = is_steep(to - from);
  Vec2 a = steep ? transposed(from) : from, b = steep ? transposed(to) : to;
  if (a.x == b.x) return 0;
  if (a.x > b.x) std::swap(a, b);
  const BitRows& costly = costly_[steep ? 1 : 0];
  const int step = b.y < a.y ? -1 : 1, last_row = b.y >> kCellShift;
  const std::int64_t slope =
      a.y == b.y ? 0 : (std::int64_t{b.x - a.x} << kFineShift) / std::abs(b.y - a.y);
  const Coord into_row = a.y & (kCell - 1);
  std::int64_t row_end =
      (std::int64_t{a.x} << kFineShift) + slope * (step > 0 ? kCell - into_row : into_row);

  std::int64_t extra = 0;
  int visited = 0;
  Coord enter = a.x;
  for (int y = a.y >> kCellShift; enter < b.x; y += step, row_end += slope * kCell, ++visited) {
    const Coord leave = y == last_row ? b.x : static_cast<Coord>(row_end >> kFineShift);
    const int high = (leave - 1) >> kCellShift;
    for (int x = costly.first_set(enter >> kCellShift, high, y); x <= high; ++x, ++visited) {
      const int here = costs_[ground_[index(steep ? Cell{y, x} : Cell{x, y})]];
      const Coord inside = std::min(leave, (x + 1) * kCell) - std::max(enter, x * kCell);
      extra += std::max(0, here - least_factor_) * inside;
    }
    enter = leave;
  }
  work += 2 + visited / kRowsPerWork;
  return extra == 0 ? 0 : extra * span / (b.x - a.x);
}

}  // namespace tickmarch::sim::grid
