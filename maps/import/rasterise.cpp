#include "tickmarch/maps/import/rasterise.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace tickmarch::maps {
namespace {

int clamped(double value, int side) {
  return static_cast<int>(std::clamp<double>(value, -1, side));
}

// Paints row y from `first` to `last`, clipped to the map.
int fill_row(Terrain& terrain, int y, double first, double last, Ground ground) {
  const int from = std::max(0, clamped(first, terrain.width()));
  const int to = std::min(terrain.width() - 1, clamped(last, terrain.width()));
  if (from > to) return 1;
  terrain.fill({{from, y}, {to, y}}, ground);
  return 1 + (to - from) / 16;
}

double x_at(Point a, Point b, double y) { return a.x + (b.x - a.x) * (y - a.y) / (b.y - a.y); }

}  // namespace

std::int64_t fill_polygon(Terrain& terrain, std::span<const Point> corners, Ground ground) {
  if (corners.empty()) return 0;
  const auto [top, bottom] = std::ranges::minmax(corners, {}, &Point::y);
  const int last_row = std::min(terrain.height() - 1, clamped(bottom.y, terrain.height()));
  std::int64_t steps = 0;
  std::vector<double> crossings;
  for (int y = std::max(0, clamped(top.y, terrain.height())); y <= last_row; ++y) {
    crossings.clear();
    for (std::size_t i = 0; i < corners.size(); ++i, ++steps) {
      const Point a = corners[i], b = corners[(i + 1) % corners.size()];
      if ((a.y <= y + 0.5) != (b.y <= y + 0.5)) crossings.push_back(x_at(a, b, y + 0.5));
    }
    std::ranges::sort(crossings);
    for (std::size_t i = 0; i + 1 < crossings.size(); i += 2) {
      steps += fill_row(terrain, y, std::ceil(crossings[i] - 0.5),
                        std::ceil(crossings[i + 1] - 0.5) - 1, ground);
    }
  }
  return steps;
}

std::int64_t draw_line(Terrain& terrain, Point from, Point to, Ground ground) {
  if (from.y > to.y) std::swap(from, to);
  const int last_row = std::min(terrain.height() - 1, clamped(std::floor(to.y), terrain.height()));
  std::int64_t steps = 1;
  for (int y = std::max(0, clamped(from.y, terrain.height())); y <= last_row; ++y) {
    const double enters = y <= from.y ? from.x : x_at(from, to, y);
    const double leaves = y + 1 >= to.y ? to.x : x_at(from, to, y + 1);
    steps += fill_row(terrain, y, std::floor(std::min(enters, leaves)),
                      std::floor(std::max(enters, leaves)), ground);
  }
  return steps;
}

}  // namespace tickmarch::maps
