#include <Recast.h>

#include <algorithm>
#include <cmath>

#include "tickmarch/maps/navmesh/baked.h"
#include "tickmarch/maps/navmesh/level.h"
#include "tickmarch/maps/navmesh/recast/stages.h"

namespace tickmarch::maps {
namespace {

constexpr int kStripRows = 32;
constexpr Coord kHeightStep = kCell / 16;
constexpr Coord kBase = -kMaxHeight - kCell;
static_assert(-2 * kBase / kHeightStep <= RC_SPAN_MAX_HEIGHT);

using Point = std::array<float, 3>;  // x, height, y, in cells

// Recast fills every column that a triangle touches, so a wall on the line between two columns
// would narrow a doorway. To avoid that, shrink each triangle slightly, and move walls slightly
// backward.
std::array<Point, 3> pulled_in(const Level& level, const Triangle& triangle) {
  constexpr float kHair = 2.F / kCell;
  std::array<Point, 3> points{};
  for (int i = 0; i < 3; ++i) {
    const Place& vertex = level.vertices[triangle.corners[i]];
    points[i] = {static_cast<float>(vertex.at.x) / kCell, static_cast<float>(vertex.height) / kCell,
                 static_cast<float>(vertex.at.y) / kCell};
  }
  Point first{}, second{}, normal{};
  rcVsub(first.data(), points[1].data(), points[0].data());
  rcVsub(second.data(), points[2].data(), points[0].data());
  rcVcross(normal.data(), first.data(), second.data());
  for (const int axis : {0, 2}) {
    const auto [low, high] = std::minmax({points[0][axis], points[1][axis], points[2][axis]});
    for (Point& point : points) {
      point[axis] = high - low > 2 * kHair ? std::clamp(point[axis], low + kHair, high - kHair)
                                           : point[axis] - std::copysign(kHair, normal[axis]);
    }
  }
  return points;
}

unsigned char area_of(const Level& level, const Triangle& triangle) {
  if (!is_walkable(level, triangle)) return RC_NULL_AREA;
  return static_cast<unsigned char>(rank_of(triangle.ground) + 1);
}

Result<FloorData> voxelise_strip(const Level& level, std::span<const std::uint32_t> triangles,
                                 int shift, CellRect columns) {
  const float side = static_cast<float>(1 << shift) / kCell;
  const int width = columns.high.x + 1, rows = columns.high.y - columns.low.y + 1;
  const Point low = {0, float{kBase} / kCell, static_cast<float>(columns.low.y) * side};
  const Point high = {static_cast<float>(width) * side, -low[1],
                      static_cast<float>(columns.high.y + 1) * side};
  rcContext context(false);
  rcHeightfield field;
  bool ok = rcCreateHeightfield(&context, field, width, rows, low.data(), high.data(), side,
                                float{kHeightStep} / kCell);
  const int climb = climb_for(shift) / kHeightStep;
  for (const std::uint32_t index : triangles) {
    const Triangle& triangle = level.triangles[index];
    const auto [a, b, c] = pulled_in(level, triangle);
    ok = ok && rcRasterizeTriangle(&context, a.data(), b.data(), c.data(), area_of(level, triangle),
                                   field, 1);
  }
  if (!ok) return fail("not enough memory to bake the level");
  rcFilterLowHangingWalkableObstacles(&context, climb, field);
  rcFilterWalkableLowHeightSpans(&context, kHeadroom / kHeightStep, field);

  FloorData floor_data;
  for (int column = 0; column < width * rows; ++column) {
    std::uint8_t& count = floor_data.counts.emplace_back();
    for (const rcSpan* span = field.spans[column]; span != nullptr; span = span->next) {
      const Coord height = std::min(kBase + (span->smax - 1) * kHeightStep, kMaxHeight);
      const bool too_close = count > 0 && height - floor_data.heights.back() <= kHeadroom;
      if (span->area == RC_NULL_AREA || too_close) continue;
      if (++count > kMaxFloorsInColumn) {
        const Cell cell =
            cell_of({column % width << shift, (columns.low.y + column / width) << shift});
        return fail("the level has more than " + std::to_string(kMaxFloorsInColumn) +
                    " floors above each other at cell " + std::to_string(cell.x) + "," +
                    std::to_string(cell.y));
      }
      floor_data.heights.push_back(height);
      floor_data.grounds.push_back(kRankedGrounds[span->area - 1]);
    }
  }
  return floor_data;
}

// Where a ramp's side grows from a step into a wall, the two ways around a column's corner end on
// different floors. Removing the floor there makes the floor reached independent of the order of
// the steps.
bool ends_a_crack(const Floors& floors, Column column, FloorId floor) {
  const auto step = [&](FloorId from, int x, int y) {
    return floors.step_to({column.x + x, column.y + y}, floors.height_of(from));
  };
  for (const auto [x, y] : {Cell{1, 1}, Cell{1, -1}, Cell{-1, 1}, Cell{-1, -1}}) {
    const FloorId across = step(floor, x, 0), down = step(floor, 0, y);
    if (across != kNoFloor && down != kNoFloor && step(across, x, y) != step(down, x, y)) {
      return true;
    }
  }
  return false;
}

FloorData without_crack_ends(const Floors& floors) {
  FloorData kept{.column_shift = floors.shift()};
  for (int y = 0; y < floors.height(); ++y) {
    for (int x = 0; x < floors.width(); ++x) {
      std::uint8_t& count = kept.counts.emplace_back();
      for (FloorId floor = floors.first({x, y}); floor < floors.end({x, y}); ++floor) {
        if (ends_a_crack(floors, {x, y}, floor)) continue;
        ++count;
        kept.heights.push_back(floors.height_of(floor));
        kept.grounds.push_back(floors.ground_of(floor));
      }
    }
  }
  return kept;
}

bool is_within_limits(const Level& level, const Terrain& terrain) {
  const auto on_map = [&](const Place& vertex) {
    return vertex.at.x >= 0 && vertex.at.x <= terrain.width() * kCell && vertex.at.y >= 0 &&
           vertex.at.y <= terrain.height() * kCell && vertex.height >= -kMaxHeight &&
           vertex.height <= kMaxHeight;
  };
  return std::ranges::all_of(level.triangles, [&](const Triangle& triangle) {
    return std::ranges::all_of(triangle.corners, [&](std::uint32_t index) {
      return index < level.vertices.size() && on_map(level.vertices[index]);
    });
  });
}

}  // namespace

Result<FloorData> voxelise(const Level& level, const Terrain& terrain, int threads) {
  if (!is_within_limits(level, terrain)) return fail("a triangle of the level is off its terrain");
  const int shift = column_shift_for(terrain);
  const int width = terrain.width() << (kCellShift - shift);
  const int rows = terrain.height() << (kCellShift - shift);
  const int strip_count = (rows + kStripRows - 1) / kStripRows;

  std::vector<std::vector<std::uint32_t>> triangles(strip_count);
  for (std::uint32_t index = 0; index < level.triangles.size(); ++index) {
    const auto y = [&](int i) { return level.vertices[level.triangles[index].corners[i]].at.y; };
    const auto [top, bottom] = std::minmax({y(0), y(1), y(2)});
    const int last = std::min(((bottom + 2) >> shift) / kStripRows, strip_count - 1);
    for (int strip = ((top - 2) >> shift) / kStripRows; strip <= last; ++strip) {
      triangles[strip].push_back(index);
    }
  }
  std::vector<Result<FloorData>> strips(strip_count);
  in_parallel(strip_count, threads, [&](int strip) {
    const int top = strip * kStripRows, bottom = std::min(top + kStripRows, rows) - 1;
    strips[strip] = voxelise_strip(level, triangles[strip], shift, {{0, top}, {width - 1, bottom}});
  });

  FloorData all{.column_shift = shift};
  const auto append = [](auto& to, const auto& from) {
    to.insert(to.end(), from.begin(), from.end());
  };
  for (const Result<FloorData>& strip : strips) {
    if (!strip) return strip;
    append(all.counts, strip->counts);
    append(all.heights, strip->heights);
    append(all.grounds, strip->grounds);
    if (all.heights.size() > kMaxFloors) {
      return fail("the level has more than " + std::to_string(kMaxFloors) + " floor samples");
    }
  }
  if (all.heights.empty()) {
    return fail("the level has nothing to walk on: y must point up, and floors must face up");
  }
  return without_crack_ends(Floors(terrain, std::move(all)));
}

}  // namespace tickmarch::maps
