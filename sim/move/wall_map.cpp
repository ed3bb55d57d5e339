#include "tickmarch/sim/move/wall_map.h"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <utility>

#include "tickmarch/sim/path/wall_tolerance.h"

namespace tickmarch::sim {

WallMap::WallMap(const maps::Terrain& terrain, const maps::Costs& costs)
    : costs_(costs),
      solid_(terrain.width(), terrain.height()),
      rough_(solid_),
      beside_rough_(solid_) {
  update(terrain, {{0, 0}, {terrain.width() - 1, terrain.height() - 1}});
}

void WallMap::update(const maps::Terrain& terrain, CellRect cells,
                     const std::function<bool(Cell)>& is_passage) {
  for (int y = cells.low.y; y <= cells.high.y; ++y) {
    for (int x = cells.low.x; x <= cells.high.x; ++x) {
      const maps::Ground ground = terrain.at({x, y});
      const bool passes = (ground & maps::kBuiltOn) != 0 && is_passage && is_passage({x, y});
      const int factor = costs_[passes ? ground & ~maps::kBuiltOn : ground];
      solid_.set({x, y}, factor == 0);
      rough_.set({x, y}, factor != 1);
    }
  }
  for (int y = cells.low.y - 1; y <= cells.high.y + 1; ++y) {
    for (int x = cells.low.x - 1; x <= cells.high.x + 1; ++x)
      beside_rough_.set({x, y}, rough_.any_near(centre_of({x, y}), kCell));
  }
}

std::optional<Vec2> WallMap::nearest_wall(Vec2 point, Coord closer_than) const {
  const Cell low = cell_of(point - Vec2{closer_than, closer_than});
  const Cell high = cell_of(point + Vec2{closer_than, closer_than});

  std::optional<Vec2> nearest;
  std::int64_t least = squared(closer_than);
  for (int y = low.y; y <= high.y; ++y) {
    for (std::uint64_t bits = solid_.span(low.x, high.x, y); bits != 0; bits &= bits - 1) {
      const int x = low.x + std::countr_zero(bits);
      const Vec2 wall{std::clamp(point.x, x * kCell, (x + 1) * kCell),
                      std::clamp(point.y, y * kCell, (y + 1) * kCell)};
      if (const std::int64_t apart = length_squared(point - wall); apart < least) {
        least = apart;
        nearest = wall;
      }
    }
  }
  return nearest;
}

bool WallMap::fits(Vec2 centre, Coord radius) const {
  return !nearest_wall(centre, radius - movement_tolerance(radius));
}

std::optional<Vec2> WallMap::push_out(Vec2 from, Coord full_radius) const {
  Vec2 centre = from, last_away;
  Coord radius = full_radius;
  constexpr int kRounds = 4;
  constexpr Coord kRounding = 2;
  // The nearest wall goes first, so that the seams of a straight wall catch nothing.
  for (int round = 0; round < kRounds; ++round) {
    const std::optional<Vec2> wall = nearest_wall(centre, radius - kRounding);
    if (!wall) return centre;
    const Vec2 away = centre - *wall;
    if (away == Vec2{}) return std::nullopt;
    // Between walls that face each other it uses its tolerance, or they would push it back out.
    if (dot(away, std::exchange(last_away, away)) < 0 && radius == full_radius) {
      radius -= movement_tolerance(radius) - kRounding;
      centre = from;
      round = -1;
    } else if (away.x == 0) {
      centre.y = wall->y + (away.y > 0 ? radius : -radius);
    } else if (away.y == 0) {
      centre.x = wall->x + (away.x > 0 ? radius : -radius);
    } else {
      centre = *wall + with_length(away, radius);
    }
  }
  if (!fits(centre, full_radius)) return std::nullopt;
  return centre;
}

Vec2 WallMap::slide(Vec2 from, Vec2 step, Coord radius) const {
  // Pieces shorter than the radius cannot carry the centre into a wall, or through it.
  const Coord span = std::abs(step.x) + std::abs(step.y);
  if (span < radius) return push_out(from + step, radius).value_or(from) - from;
  const int pieces = span / radius + 1;
  Vec2 at = from;
  for (int i = 0; i < pieces; ++i) {
    const Vec2 piece = scaled(step, i + 1, pieces) - scaled(step, i, pieces);
    at = push_out(at + piece, radius).value_or(at);
  }
  return at - from;
}

}  // namespace tickmarch::sim
