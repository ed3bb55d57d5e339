#include "tickmarch/maps/navmesh/level.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <string>

#include "tickmarch/maps/bounds.h"
#include "tickmarch/maps/navmesh/tile_polygons.h"

namespace tickmarch::maps {
namespace {

// Bounds the time that baking takes: the cells in every triangle's bounding box, added up.
constexpr std::int64_t kMaxCoveredCells = std::int64_t{1} << 28;

// The place seen along the x axis, the y axis or from above.
Vec2 seen_along(int axis, Place place) {
  if (axis == 0) return {place.at.y, place.height};
  return axis == 1 ? Vec2{place.height, place.at.x} : place.at;
}

// Projects the face along the axis that gives it the largest area, mirrored if need be so that it
// runs clockwise.
std::vector<Vec2> flattened(const Level& level, std::span<const std::uint32_t> corners) {
  std::vector<Vec2> best;
  std::int64_t best_area = -1;
  for (int axis = 0; axis < 3; ++axis) {
    std::vector<Vec2> flat;
    for (const std::uint32_t corner : corners) {
      flat.push_back(seen_along(axis, level.vertices[corner]));
    }
    const std::int64_t area = double_area(flat);
    if (std::abs(area) <= best_area) continue;
    for (Vec2& point : flat) point.x = area < 0 ? -point.x : point.x;
    best = std::move(flat);
    best_area = std::abs(area);
  }
  return best;
}

bool is_ear(std::span<const Vec2> flat, std::size_t tip) {
  const Vec2 a = flat[(tip + flat.size() - 1) % flat.size()], b = flat[tip],
             c = flat[(tip + 1) % flat.size()];
  return cross(b - a, c - b) >= 0 && std::ranges::none_of(flat, [&](Vec2 p) {
           return p != a && p != b && p != c && cross(b - a, p - a) >= 0 &&
                  cross(c - b, p - b) >= 0 && cross(a - c, p - c) >= 0;
         });
}

Box box_of(const Level& level, const Triangle& triangle) {
  const Vec2 first = level.vertices[triangle.corners[0]].at;
  Box box{first, first};
  for (const std::uint32_t corner : triangle.corners) box.include(level.vertices[corner].at);
  return box;
}

// Rasterises a triangle from above, with `tops` as the depth buffer.
void paint(const Level& level, const Triangle& triangle, Terrain& terrain,
           std::vector<Coord>& tops) {
  const Place &a = level.vertices[triangle.corners[0]], &b = level.vertices[triangle.corners[1]],
              &c = level.vertices[triangle.corners[2]];
  const auto area = static_cast<double>(cross(c.at - a.at, b.at - a.at));
  if (area <= 0) return;  // a wall, or facing down
  const Ground ground = is_walkable(level, triangle) ? triangle.ground : kCliff;
  const Box box = box_of(level, triangle);
  for (int y = cell_of(box.low).y; y <= std::min(cell_of(box.high).y, terrain.height() - 1); ++y) {
    for (int x = cell_of(box.low).x; x <= std::min(cell_of(box.high).x, terrain.width() - 1); ++x) {
      const Vec2 centre = centre_of({x, y});
      const auto share = [&](const Place& from, const Place& to) {
        return static_cast<double>(cross(centre - from.at, to.at - from.at));
      };
      const double of_a = share(b, c), of_b = share(c, a), of_c = share(a, b);
      if (of_a < 0 || of_b < 0 || of_c < 0) continue;
      const auto height = static_cast<Coord>(
          std::lround((of_a * a.height + of_b * b.height + of_c * c.height) / area));
      Coord& top = tops[y * terrain.width() + x];
      if (height > top || (height == top && rank_of(ground) > rank_of(terrain.at({x, y})))) {
        top = height;
        terrain.set({x, y}, ground);
      }
    }
  }
}

}  // namespace

bool is_walkable(const Level& level, const Triangle& triangle) {
  constexpr double kMaxGradient = 1.01;  // 45 degrees, and a little for rounding
  std::array<double, 3> normal{};
  for (int axis = 0; axis < 3; ++axis) {
    const auto corner = [&](int i) {
      return seen_along(axis, level.vertices[triangle.corners[i]]);
    };
    normal[axis] = static_cast<double>(cross(corner(2) - corner(0), corner(1) - corner(0)));
  }
  return std::hypot(normal[0], normal[1]) < normal[2] * kMaxGradient;
}

void add_face(Level& level, std::span<const std::uint32_t> corners, Ground ground) {
  if (corners.size() == 3) {
    return level.triangles.push_back({{corners[0], corners[1], corners[2]}, ground});
  }
  std::vector<std::uint32_t> left(corners.begin(), corners.end());
  std::vector<Vec2> flat = flattened(level, corners);
  // A face that crosses itself may run out of ears; then any corner will do.
  bool has_ears = true;
  for (std::size_t tip = 1; left.size() > 3; tip %= left.size()) {
    const std::size_t count = left.size();
    for (std::size_t tried = 1; has_ears && !is_ear(flat, tip); tip = (tip + 1) % count) {
      has_ears = ++tried <= count;
    }
    level.triangles.push_back(
        {{left[(tip + count - 1) % count], left[tip], left[(tip + 1) % count]}, ground});
    left.erase(left.begin() + static_cast<std::ptrdiff_t>(tip));
    flat.erase(flat.begin() + static_cast<std::ptrdiff_t>(tip));
  }
  level.triangles.push_back({{left[0], left[1], left[2]}, ground});
}

Result<void> lay_on_terrain(Map& map) {
  Box whole;
  std::int64_t covered = 0;
  for (const Triangle& triangle : map.level.triangles) {
    const Box box = box_of(map.level, triangle);
    whole.include(box.low);
    whole.include(box.high);
    const Cell size = cell_of(box.high - box.low);
    covered += std::int64_t{size.x + 1} * (size.y + 1);
  }
  const Vec2 origin{cell_of(whole.low).x * kCell, cell_of(whole.low).y * kCell};
  const Cell size = cell_of(whole.high - origin + Vec2{kCell - 1, kCell - 1});
  if (std::min(size.x, size.y) < 1 || std::max(size.x, size.y) > kMaxMapSide) {
    return fail("the level covers " + std::to_string(size.x) + "x" + std::to_string(size.y) +
                " cells, but each side must be from 1 to " + std::to_string(kMaxMapSide));
  }
  if (covered > kMaxCoveredCells) {
    return fail("the boxes round the level's triangles add up to more than " +
                std::to_string(kMaxCoveredCells) + " cells");
  }
  for (Place& vertex : map.level.vertices) vertex.at = vertex.at - origin;
  map.terrain = Terrain(size.x, size.y, kCliff);
  for (Link& link : map.links) {
    for (Place* end : {&link.from, &link.to}) {
      end->at = end->at - origin;
      if (!map.terrain.contains(cell_of(end->at))) return fail("a link ends outside the level");
    }
  }
  std::vector<Coord> tops(map.terrain.cells().size(), std::numeric_limits<Coord>::min());
  for (const Triangle& triangle : map.level.triangles)
    paint(map.level, triangle, map.terrain, tops);
  return {};
}

}  // namespace tickmarch::maps
