#include "tickmarch/maps/generate/generate.h"

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <string>

#include "tickmarch/maps/generate/placement.h"
#include "tickmarch/maps/random.h"

namespace tickmarch::maps {
namespace {

constexpr int kOne = 1 << 14;  // the length of a direction
constexpr int kNoiseRange = 1024;

// sin(angle / quarter * 90 degrees) * kOne, by a Taylor series in fixed point. Angles that mirror
// each other agree exactly.
Coord sine(int angle, int quarter) {
  angle %= 4 * quarter;
  if (angle >= 2 * quarter) return -sine(angle - 2 * quarter, quarter);
  constexpr std::int64_t kUnit = 1 << 28, kHalfPi = 421'657'428;
  const std::int64_t x = kHalfPi * std::min(angle, 2 * quarter - angle) / quarter;
  std::int64_t sum = 0, term = x;
  for (int power = 1; term != 0; power += 2) {
    sum += term;
    term = -(term * x / kUnit) * x / kUnit / ((power + 1) * (power + 2));
  }
  return static_cast<Coord>((sum * kOne + kUnit / 2) / kUnit);
}

// From the middle of the map to each start.
std::vector<Vec2> directions_for(int players) {
  // The first start's angle, in sixteenths of a turn. 2 or 4 starts go into the corners, and 8
  // where the square's own symmetries swap them.
  const int first = players == 2 || players == 4 ? 10 : players == 8 ? 9 : 12;
  const int quarter = 4 * players;
  std::vector<Vec2> directions(players);
  for (int i = 0; i < players; ++i) {
    const int angle = first * players + 16 * i;
    directions[i] = {sine(angle + quarter, quarter), sine(angle, quarter)};
  }
  return directions;
}

// Three octaves of value noise, from 0 to kNoiseRange, for points with no negative coordinate.
class Noise {
 public:
  Noise(Random& random, Coord wavelength) : seed_(random.next()), wavelength_(wavelength) {}

  int at(Vec2 point) const {
    return (9 * octave(point, 1) + 5 * octave(point, 2) + 2 * octave(point, 5)) / 16;
  }

 private:
  int octave(Vec2 point, int frequency) const {
    // The shear keeps the noise's grid from lining up with the mirror axes.
    const int x = (point.x + point.y / 3) * frequency / (wavelength_ >> 8) + 100 * frequency;
    const int y = (point.y + point.x / 4) * frequency / (wavelength_ >> 8) + 100 * frequency;
    const auto corner = [&](std::uint64_t dx, std::uint64_t dy) {
      const std::uint64_t place = ((x >> 8) + dx) << 32 | ((y >> 8) + dy) << 4 | frequency;
      return Random(seed_ ^ place).below(kNoiseRange);
    };
    // Smoothstep, with 8 bits of fraction.
    const auto blend = [](int from, int to, int position) {
      const int t = position & 255;
      return from + (to - from) * (t * t * (768 - 2 * t) >> 16) / 256;
    };
    return blend(blend(corner(0, 0), corner(1, 0), x), blend(corner(0, 1), corner(1, 1), x), y);
  }

  std::uint64_t seed_;
  Coord wavelength_;
};

// Folds a point into the half wedge of the nearest start: x along that start's direction, and y the
// distance to either side.
Vec2 folded(Vec2 from_middle, const std::vector<Vec2>& directions) {
  const Vec2 nearest =
      *std::ranges::max_element(directions, {}, [&](Vec2 way) { return dot(way, from_middle); });
  return {static_cast<Coord>(dot(nearest, from_middle) / kOne),
          static_cast<Coord>(std::abs(cross(nearest, from_middle)) / kOne)};
}

// The terrain of half a wedge, in the coordinates that folded() gives.
class Wedge {
 public:
  Wedge(const MapRecipe& recipe, const std::vector<Vec2>& directions, Random random)
      : side_(recipe.size * kCell),
        fills_square_(recipe.players == 2 || recipe.players == 4),
        reach_(side_ / 100 * (fills_square_ ? 46 : 34)),
        base_radius_(side_ / 10),
        wavelength_(std::clamp(side_ / 7, 10 * kCell, 72 * kCell)),
        half_road_(std::min(2 * kCell + side_ / 128, 8 * kCell)),
        wall_(std::min(3 * kCell / 2 + side_ / 128, 6 * kCell)),
        elevation_(random, wavelength_),
        ridges_(random, wavelength_ * 3 / 2),
        gaps_(random, wavelength_ * 2 / 3),
        wobble_(random, wavelength_) {
    // The levels are quantiles of a sample, so every seed gives about as much of each ground.
    std::vector<int> sample;
    while (sample.size() < 1000) {
      const Vec2 anywhere{random.below(side_) - side_ / 2, random.below(side_) - side_ / 2};
      const Vec2 point = folded(anywhere, directions);
      if (!planned_at(point)) sample.push_back(elevation_.at(point));
    }
    std::ranges::sort(sample);
    water_level_ = sample[150];
    hill_level_ = sample[730];
    cliff_level_ = sample[950];
  }

  Coord reach() const { return reach_; }  // from the middle to a start

  Ground at(Vec2 point) const {
    if (const std::optional<Ground> planned = planned_at(point)) return *planned;
    const int elevation = elevation_.at(point);
    if (elevation < water_level_) return kWater;
    const bool on_ridge = std::abs(ridges_.at(point) - kNoiseRange / 2) < 20;
    if (elevation > cliff_level_ || (on_ridge && gaps_.at(point) > 540)) return kCliff;
    return elevation > hill_level_ ? kHill : kPlain;
  }

 private:
  // The ground of bases, roads and shores; nothing where the noise decides.
  std::optional<Ground> planned_at(Vec2 point) const {
    const Coord from_middle = length(point), from_start = distance(point, {reach_, 0});
    if (from_start <= base_radius_) return kPlain;
    const int wobble = wobble_.at(point);
    const Coord shore = side_ / 2 - side_ / 20 / kNoiseRange * wobble;
    if (!fills_square_ && from_middle > shore) return kWater;

    // A road leads from each base round a lake in the middle, and a ring road to the neighbours.
    const Coord ring = std::min(reach_, side_ / 100 * 41);
    const Coord bend = (wobble - kNoiseRange / 2) * (half_road_ / 16) / 48;
    const Coord lake = base_radius_ / 2 + bend;
    if (from_middle < lake) return kWater;
    const bool on_road = (point.y < half_road_ && point.x < reach_) ||
                         std::abs(from_middle - ring + bend) < half_road_ ||
                         from_middle < lake + 2 * half_road_;
    if (on_road) return kPlain;
    if (from_start < base_radius_ + wall_ + wall_ * (wobble / 8) / 128) return kCliff;

    return std::nullopt;
  }

  Coord side_;
  bool fills_square_;  // else a round island, since the corners would be unfair
  Coord reach_, base_radius_, wavelength_, half_road_, wall_;
  Noise elevation_, ridges_, gaps_, wobble_;
  int water_level_ = 0, hill_level_ = 0, cliff_level_ = 0;
};

// The land whose four neighbours are land too.
Terrain inland_of(const Terrain& terrain) {
  const Costs land = land_costs();
  Terrain inland = terrain;
  for (int y = 0; y < terrain.height(); ++y) {
    for (int x = 0; x < terrain.width(); ++x) {
      for (const Cell side : {Cell{x - 1, y}, Cell{x + 1, y}, Cell{x, y - 1}, Cell{x, y + 1}}) {
        if (terrain.factor(land, side) == 0) inland.set({x, y}, kCliff);
      }
    }
  }
  return inland;
}

// Rounding to cells may leave a narrow gap open in one wedge and shut in another. So the first
// wedge decides for all: land that no broad path leads to there becomes cliff in every wedge.
void fill_behind_cracks(Map& map, const std::vector<Vec2>& directions, Vec2 middle) {
  const Costs land = land_costs();
  Terrain& terrain = map.terrain;
  const std::vector<std::int32_t> steps =
      bfs_distances(inland_of(terrain), land, map.starts.front());
  const auto near_a_broad_way = [&](Cell cell) {
    for (const int dy : {0, -1, 1, -2, 2}) {
      for (const int dx : {0, -1, 1, -2, 2}) {
        const Cell near{cell.x + dx, cell.y + dy};
        if (terrain.contains(near) && steps[near.y * terrain.width() + near.x] >= 0) return true;
      }
    }
    return false;
  };
  const Vec2 along = directions.front(), across{-along.y, along.x};
  for (int y = 0; y < terrain.height(); ++y) {
    for (int x = 0; x < terrain.width(); ++x) {
      if (terrain.factor(land, {x, y}) == 0) continue;
      const Vec2 point = folded(centre_of({x, y}) - middle, directions);
      const Vec2 twin = middle + scaled(along, point.x, kOne) + scaled(across, point.y, kOne);
      if (!near_a_broad_way(cell_of(twin))) terrain.set({x, y}, kCliff);
    }
  }
}

// Turns the land that the starts cannot reach into cliff.
void fill_pockets(Map& map) {
  const Costs land = land_costs();
  const std::vector<std::int32_t> steps = bfs_distances(map.terrain, land, map.starts.front());
  const std::span<Ground> cells = map.terrain.cells();
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (land[cells[i]] != 0 && steps[i] == kUnreached) cells[i] = kCliff;
  }
}

}  // namespace

Result<Map> generate_map(const MapRecipe& recipe) {
  const int size = recipe.size;
  if (size < kMinGeneratedSide || size > kMaxMapSide) {
    return fail("a generated map's size must be from " + std::to_string(kMinGeneratedSide) +
                " to " + std::to_string(kMaxMapSide));
  }
  if (recipe.players < kMinGeneratedPlayers || recipe.players > kMaxGeneratedPlayers) {
    return fail("a generated map is for " + std::to_string(kMinGeneratedPlayers) + " to " +
                std::to_string(kMaxGeneratedPlayers) + " players");
  }
  const std::vector<Vec2> directions = directions_for(recipe.players);
  const Wedge wedge(recipe, directions, Random(recipe.seed));
  const Vec2 middle{size * kCell / 2, size * kCell / 2};

  Map map;
  map.terrain = Terrain(size, size);
  for (int y = 0; y < size; ++y) {
    for (int x = 0; x < size; ++x) {
      map.terrain.set({x, y}, wedge.at(folded(centre_of({x, y}) - middle, directions)));
    }
  }
  const auto cell_at = [&](Coord offset) {
    return offset < 0 ? (size - 1) / 2 + offset / kCell : size / 2 + offset / kCell;
  };
  for (const Vec2 direction : directions) {
    const Vec2 offset = scaled(direction, wedge.reach(), kOne);
    map.starts.push_back({cell_at(offset.x), cell_at(offset.y)});
  }
  fill_behind_cracks(map, directions, middle);
  fill_pockets(map);
  map.resources = choose_resources(map.terrain, map.starts);
  return map;
}

}  // namespace tickmarch::maps
