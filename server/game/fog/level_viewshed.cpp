#include "tickmarch/server/game/fog/level_viewshed.h"

#include <algorithm>
#include <bit>

#include "tickmarch/server/game/fog/viewshed.h"

namespace tickmarch::server {
namespace {

constexpr int kRangeTileShift = 3;
constexpr std::size_t kMostCachedViews = 16'384;
// A viewer's height is rounded up to this, so that those in one cell share a view.
constexpr Coord kViewerHeightStep = kCell / 4;

Cell range_tile_of(Cell cell) { return {cell.x >> kRangeTileShift, cell.y >> kRangeTileShift}; }

// The index of the highest solid that a unit at `height` could not walk beneath, or else of the
// lowest. There must be some.
std::size_t solid_met_from(std::span<const maps::Solid> solids, Coord height) {
  std::size_t index = solids.size() - 1;
  while (index > 0 && solids[index].bottom() >= height + maps::kHeadroom) --index;
  return index;
}

// In fixed point.
int slope_of(Coord rise, int half_steps) { return rise * 256 / half_steps; }

}  // namespace

// The solid fills its cell from the near side to the far one, so a thin deck has no cracks.
void LevelViewshed::Shadows::add(Coord bottom_rise, Coord top_rise, int step) {
  const int near = 2 * step - 1, far = 2 * step + 1;
  const Slopes added{slope_of(bottom_rise, bottom_rise < 0 ? near : far),
                     slope_of(top_rise, top_rise > 0 ? near : far)};
  for (Slopes& slopes : std::span(slopes_).first(count_)) {
    if (added.low > slopes.high || added.high < slopes.low) continue;
    slopes = {std::min(slopes.low, added.low), std::max(slopes.high, added.high)};
    return;
  }
  slopes_[count_++] = added;
}

bool LevelViewshed::Shadows::hide(Coord rise, int step) const {
  return std::ranges::any_of(std::span(slopes_).first(count_), [&](Slopes slopes) {
    const int slope = slope_of(rise, 2 * step);
    return slopes.low <= slope && slope <= slopes.high;
  });
}

LevelViewshed::LevelViewshed(const maps::CellSolids& solids)
    : solids_(solids),
      tiles_{range_tile_of(solids.area().low), range_tile_of(solids.area().high)},
      ranges_(maps::width_of(tiles_) * maps::height_of(tiles_)) {
  const CellRect area = solids.area();
  for (Cell cell = area.low; cell.y <= area.high.y; ++cell.y) {
    for (cell.x = area.low.x; cell.x <= area.high.x; ++cell.x) {
      const std::span<const maps::Solid> own = solids.at(cell);
      if (own.empty()) continue;
      Range& range = ranges_[maps::index_in(tiles_, range_tile_of(cell))];
      range = {std::min(range.lowest, own.front().top()),
               std::max(range.highest, own.back().top())};
    }
  }
  const std::size_t cells = maps::width_of(area) * maps::height_of(area);
  cache_.resize(std::min(std::bit_ceil(cells), kMostCachedViews));
}

bool LevelViewshed::is_open(Cell cell, Coord height) const {
  const std::span<const maps::Solid> own = solids_.at(cell);
  return !own.empty() && own[solid_met_from(own, height)].top() < height + kEyeHeight;
}

Cell LevelViewshed::standing_cell(Place place) const {
  const Cell own = cell_of(place.at);
  if (is_open(own, place.height)) return own;
  Cell best = own;
  std::int64_t least = INT64_MAX;
  for (Cell cell{own.x - 1, own.y - 1}; cell.y <= own.y + 1; ++cell.y) {
    for (cell.x = own.x - 1; cell.x <= own.x + 1; ++cell.x) {
      const std::int64_t apart = length_squared(centre_of(cell) - place.at);
      if (apart < least && is_open(cell, place.height)) best = cell, least = apart;
    }
  }
  return best;
}

// Whether nothing in range is high enough to hide anything.
bool LevelViewshed::is_even_around(const Viewpoint& viewer) const {
  const auto [low, high] = maps::grown({viewer.cell, viewer.cell}, viewer.radius);
  const Cell first = range_tile_of(low), last = range_tile_of(high);
  Range all{.lowest = viewer.height};
  for (int y = std::max(first.y, tiles_.low.y); y <= std::min(last.y, tiles_.high.y); ++y) {
    for (int x = std::max(first.x, tiles_.low.x); x <= std::min(last.x, tiles_.high.x); ++x) {
      const Range range = ranges_[maps::index_in(tiles_, {x, y})];
      all = {std::min(all.lowest, range.lowest), std::max(all.highest, range.highest)};
    }
  }
  return all.highest < all.lowest + kEyeHeight;
}

// The ray goes `radius` cells along `major` for `slant` along `minor`. Slopes are kept as a rise
// over a number of steps, since every step of one ray is equally long.
void LevelViewshed::cast_ray(const Viewpoint& viewer, Cell major, Cell minor, int slant,
                             BitWindow& seen) const {
  const int radius = viewer.radius;
  const BitWindow& disc = Viewshed::disc(radius);
  const Coord eye = viewer.height + kEyeHeight;
  Coord ground = viewer.height, target = ground, horizon_rise = -1;
  int horizon_steps = 0;  // straight down
  Cell offset;
  Shadows shadows;
  for (int step = 1, error = radius; step <= radius; ++step) {
    offset = {offset.x + major.x, offset.y + major.y};
    error += 2 * slant;
    if (error >= 2 * radius) {
      error -= 2 * radius;
      offset = {offset.x + minor.x, offset.y + minor.y};
    }
    const std::uint64_t bit = disc[radius + offset.y] & std::uint64_t{1} << (radius + offset.x);
    if (bit == 0) return;
    const auto clears = [&](Coord height) {
      return (height - eye) * horizon_steps > horizon_rise * step;
    };
    const auto solids = solids_.at({viewer.cell.x + offset.x, viewer.cell.y + offset.y});
    bool is_wall = false;
    if (!solids.empty()) {
      // From a cliff, a bridge across the valley is in sight though the valley's floor may not be.
      const maps::Solid met = solids[solid_met_from(solids, std::max(target, viewer.height))];
      target = met.top();
      is_wall = met.bottom() <= eye && eye <= target;
    }
    // A wall is seen by its face, though a roof may hide its top.
    const bool shaded =
        shadows.hide(target + kEyeHeight - eye, step) && (!is_wall || shadows.hide(0, step));
    if (step <= kAlwaysSeen || (clears(target + kEyeHeight) && !shaded))
      seen[radius + offset.y] |= bit;
    if (solids.empty()) continue;
    const std::size_t under = solid_met_from(solids, ground);
    ground = solids[under].top();
    if (clears(ground)) horizon_rise = ground - eye, horizon_steps = step;
    for (const maps::Solid solid : solids.subspan(under + 1))
      shadows.add(solid.bottom() - eye, solid.top() - eye, step);
  }
}

BitWindow LevelViewshed::visible_from(Cell from, Coord height, int radius) const {
  height = std::clamp(height, -maps::kMaxHeight, maps::kMaxHeight);
  const Viewpoint viewer{from, (height + kViewerHeightStep - 1) & -kViewerHeightStep, radius};
  if (is_even_around(viewer)) return Viewshed::disc(radius);
  // Viewers that are near each other get different entries.
  const std::size_t key =
      from.y * 131 + from.x + (viewer.height / kViewerHeightStep * 32 + radius) * 1237;
  const std::size_t index = key & (cache_.size() - 1);
  const std::lock_guard lock(locks_[index % locks_.size()]);
  Cached& entry = cache_[index];
  if (entry.viewer == viewer) return entry.seen;

  entry = {viewer};
  entry.seen[radius] = std::uint64_t{1} << radius;
  for (const Cell major : {Cell{1, 0}, Cell{-1, 0}, Cell{0, 1}, Cell{0, -1}}) {
    for (int slant = -radius; slant <= radius; ++slant) {
      const int side = slant < 0 ? -1 : 1;
      cast_ray(viewer, major, {side * major.y, side * major.x}, side * slant, entry.seen);
    }
  }
  return entry.seen;
}

}  // namespace tickmarch::server
